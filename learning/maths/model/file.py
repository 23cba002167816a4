"""A model's file: a zip of versioned JSON and raw arrays. Nothing in it is ever run."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from labeling.errors import InputError
from learning.maths.shards import Arrays

FORMAT = "crowdlink-model"
VERSION = 2
MAX_FILE_BYTES = 512 << 20
MAX_UNPACKED_BYTES = 1024 << 20
MAX_JSON_BYTES = 16 << 20
MAX_JSON_DEPTH = 20

_MANIFEST = "model.json"
_DTYPES = {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"}
# What zipfile, json and numpy raise on broken bytes, and a loader on parts that do not fit each other.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class ModelFile:
    """`kind` tells a model of entities from a model of names."""

    kind: str
    settings: dict[str, Any]
    arrays: Arrays
    version: int = VERSION


def write_model_file(content: ModelFile) -> bytes:
    """The same content always gives the same bytes."""
    arrays = {name: a.astype(a.dtype.newbyteorder("<")) for name, a in sorted(content.arrays.items())}
    if odd := [name for name, array in arrays.items() if array.dtype.str not in _DTYPES]:
        raise TypeError(f"A model file holds only arrays of numbers, unlike {odd}.")
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "kind": content.kind,
        "settings": content.settings,
        "arrays": {name: {"dtype": a.dtype.str, "shape": a.shape} for name, a in arrays.items()},
    }
    members = {_MANIFEST: json.dumps(manifest, sort_keys=True, allow_nan=False).encode()}
    members |= {f"arrays/{name}": array.tobytes() for name, array in arrays.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            # A bare ZipInfo carries a fixed date.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
        _check_members(archive)
    _check_size("file", buffer.tell(), MAX_FILE_BYTES)
    return buffer.getvalue()


def read_model_file(source: bytes | str | Path, kind: str) -> ModelFile:
    """Read a model of the given kind from bytes or a path. Its arrays are read-only."""
    data = source if isinstance(source, bytes) else _read_path(Path(source))
    _check_size("file", len(data), MAX_FILE_BYTES)
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_members(archive)
        manifest = json.loads(_read_member(archive, _MANIFEST), parse_constant=_refuse_constant)
        _check_manifest(manifest, kind)
        arrays = {name: _read_array(archive, name, **layout) for name, layout in manifest["arrays"].items()}
        return ModelFile(kind, dict(manifest["settings"]), arrays, manifest["version"])


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Wrap the code that builds a model from a file, so that whatever does not fit is an InputError."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError("This is not a Crowdlink model file, or it is damaged.") from error


def _read_path(path: Path) -> bytes:
    try:
        _check_size("file", path.stat().st_size, MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the model file {path}: {error.strerror}.") from error


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"The model's {what} is larger than the limit of {limit >> 20} MB.")


def _check_members(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    _check_size("unpacked content", sum(member.file_size for member in members), MAX_UNPACKED_BYTES)
    _check_size("JSON", archive.getinfo(_MANIFEST).file_size, MAX_JSON_BYTES)
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise ValueError("zipfile bounds the memory of no other compression")


def _check_manifest(manifest: dict[str, Any], kind: str) -> None:
    if manifest["format"] != FORMAT:
        raise ValueError("another program's JSON")
    if manifest["version"] not in range(1, VERSION + 1):
        raise InputError(
            f"This model file has format {manifest['version']:d}, and this Crowdlink reads up to format {VERSION}. "
            "Upgrade Crowdlink to open it."
        )
    if manifest["kind"] != kind:
        raise InputError(f"This is a model of {manifest['kind']:.40s}, but a model of {kind} is needed here.")
    level: list[Any] = [manifest]
    for _ in range(MAX_JSON_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise InputError(f"The model's JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels.")


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    # Asking for the declared size bounds the memory even if the member unpacks to more than it declares.
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _read_array(archive: zipfile.ZipFile, name: str, dtype: str, shape: list[int]) -> np.ndarray:
    if dtype not in _DTYPES:
        raise ValueError(f"{dtype} is not a type of number")
    array = np.frombuffer(_read_member(archive, f"arrays/{name}"), dtype=dtype).reshape(shape)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} is not finite")
    return array
