"""Work cut into shards: functions from plain arrays to plain arrays, which any machine can run by name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from labeling.maths.threads import on_every_core

Arrays = dict[str, NDArray[Any]]
"""Numeric arrays by name, which `numpy.savez` stores without pickling."""

ShardFunction = Callable[[Arrays, Arrays], Arrays]
"""From the input that all shards share, and one shard's own, to that shard's result."""

Shards = Callable[[str, Arrays, Iterable[Arrays]], Iterable[Arrays]]
"""Runs the named shard function on the shared input and each part, and yields the results in order."""

SHARD_FUNCTIONS: dict[str, ShardFunction] = {}
"""Complete once `learning.maths.model` is imported."""


def shard_function(function: ShardFunction) -> ShardFunction:
    """Enter a function in the table under its own name."""
    SHARD_FUNCTIONS[function.__name__] = function
    return function


def in_process(name: str, shared: Arrays, parts: Iterable[Arrays]) -> Iterator[Arrays]:
    """The `Shards` of a single process."""
    return on_every_core(partial(SHARD_FUNCTIONS[name], shared), parts)


def slices(count: int, size: int) -> list[slice]:
    """Cut a range into the fewest even parts of at most `size`. An empty range is one empty part."""
    bounds = np.linspace(0, count, max(1, -(-count // size)) + 1).astype(int).tolist()
    return [slice(start, stop) for start, stop in pairwise(bounds)]


def pack_matrix(name: str, matrix: sparse.csr_matrix) -> Arrays:
    return {
        f"{name}.data": matrix.data,
        f"{name}.indices": matrix.indices,
        f"{name}.indptr": matrix.indptr,
        f"{name}.shape": np.array(matrix.shape, dtype=np.int64),
    }


def unpack_matrix(name: str, arrays: Arrays) -> sparse.csr_matrix:
    """The packed matrix. If the arrays came from a user's file, call its `check_format` before any use."""
    parts = tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_matrix(parts, shape=tuple(arrays[f"{name}.shape"].tolist()))


def pack_texts(name: str, texts: pl.Series) -> Arrays:
    return {
        f"{name}.bytes": np.frombuffer(texts.str.join("").item().encode(), dtype=np.uint8),
        f"{name}.lengths": texts.str.len_bytes().to_numpy(),
    }


def unpack_texts(name: str, arrays: Arrays) -> pl.Series:
    lengths = pl.Series(arrays[f"{name}.lengths"].astype(np.int64))
    texts = pl.lit(arrays[f"{name}.bytes"].tobytes()).bin.slice(lengths.cum_sum() - lengths, lengths)
    try:
        return pl.select(texts.cast(pl.String).alias(name)).to_series()
    except pl.exceptions.PolarsError as error:
        raise ValueError(f"{name} does not hold texts") from error
