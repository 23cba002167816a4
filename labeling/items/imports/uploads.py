"""Taking an upload, showing what it holds, and queueing its import."""

import io
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

from labeling.contents.candidates import keyed_names
from labeling.contents.joins import target_of
from labeling.contents.origins import check_source_name
from labeling.contents.roles import Roles
from labeling.errors import ConflictError, InputError, quoted
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.items.imports.arrival import MODES, arrival_of, items_sample
from labeling.items.imports.columns import add_guide
from labeling.items.imports.trials import drop_trials, is_trial, queue_trial
from labeling.maths.guide import Guide
from labeling.models import Job, Project, StoredFile
from labeling.projects.column_types import suggested_types
from labeling.projects.frames.items import roles_of
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt
from labeling.runtime.jobs.queue import enqueue
from labeling.tables import limits
from labeling.tables.reader import READING, File

IMPORTS = ("items", "gold", "answers", "pairs", "scores")
Upload = StoredFile | IO[bytes] | bytes


@dataclass(frozen=True)
class Preview:
    columns: list[str]
    rows: list[list[str]]
    roles: Roles
    """For the items of a clustering project, what the import would make of each column. Otherwise empty."""
    notes: list[str]
    types: dict[str, str] = field(default_factory=dict)
    """What the values suggest, for the columns that would be learnt from."""
    source: str = ""
    """The source that the items would belong to."""
    is_new_source: bool = False


def stage_upload(project: Project, upload: Upload, name: str = "") -> StoredFile:
    """Hold a file for a preview or an import. It is no part of the project, and the sweep deletes it in a day."""
    if isinstance(upload, StoredFile):
        return staged_upload(project, upload.pk)
    content = io.BytesIO(upload) if isinstance(upload, bytes) else upload
    limits.check_upload(content.seek(0, io.SEEK_END))
    content.seek(0)
    name = (name or str(getattr(upload, "name", "") or "")).replace("\0", "")
    return storage.store(project, "upload", content, name[-200:])


def staged_upload(project: Project, pk: int) -> StoredFile:
    if file := project.files.filter(holds="upload", pk=pk).first():
        return file
    raise ConflictError("The upload has been imported already, or has expired. Upload the file again.")


@contextmanager
def opened(upload: StoredFile, **reading: str) -> Iterator[File]:
    with tempfile.TemporaryFile() as copy:
        copy.writelines(storage.stream(upload))
        yield File(copy, **reading)


def preview_upload(
    project: Project,
    upload: StoredFile,
    what: str = "items",
    *,
    roles: Mapping[str, str] | None = None,
    replace: bool = False,
    source: str = "",
    mode: str = "",
    **reading: str,
) -> Preview:
    with opened(upload, **reading) as file:
        table = items_sample(file)
    rows = [[cell[:300] for cell in row] for row in table.cells.head(10).iter_rows()]
    if what == "items" and goal_of(project) is RANKINGS:
        keyed_names(table)
    if what != "items" or not goal_of(project).has_column_roles:
        return Preview(table.columns, rows, {}, list(table.notes))
    _check_arrival(project, what, source, mode, replace)
    found = Project(pk=project.pk) if replace else project
    arrival = arrival_of(found, table, upload.name, roles or {}, source=source, mode=mode)
    layout, columns = arrival.layout, arrival.layout.respelled(table).columns
    joined = [name for name, role in roles_of(found).items() if target_of(layout.roles[name]) != target_of(role)]
    chosen = {name: "id" if name == arrival.origin.id_column else layout.roles[name] for name in (*columns, *joined)}
    types = suggested_types(layout.respelled(table).cells, {name: chosen[name] for name in columns})
    return Preview(columns, rows, chosen, [*table.notes, *layout.notes], types, arrival.origin.name, arrival.is_new)


def request_import(
    project: Project, what: str, upload: Upload, *, guide: Guide | None = None, trial: bool = False, **options: Any
) -> Job:
    """Queue the import of one of `IMPORTS`, with the options of `import_job`. The result has `rows` and `notes`.

    Items may bring a `guide`. A `trial` stores nothing.
    """
    kind, params = import_job(project, what, upload, **options)
    # A second press of the button finds the job of the first.
    for job in project.jobs.filter(kind=kind, state__in=Job.UNFINISHED, params__upload=params["upload"]):
        return job
    if trial:
        return queue_trial(project, kind, params)
    if guide:
        reading = {name: params[name] for name in ("roles", "replace", "source", "mode", *READING) if name in params}
        add_guide(project, guide, preview_upload(project, staged_upload(project, params["upload"]), **reading).roles)
    drop_trials(project, params["upload"])
    return enqueue(kind, project, params)


def import_job(
    project: Project,
    what: str,
    upload: Upload,
    *,
    roles: Mapping[str, str] | None = None,
    names: Upload | None = None,
    mapping: Mapping[str, str] | None = None,
    matcher: str = "",
    replace: bool = False,
    source: str = "",
    mode: str = "",
    **reading: str,
) -> tuple[str, dict[str, Any]]:
    """The kind and the parameters of an import's job.

    Items take `roles`, their `source` and a `mode`, or in a ranking project `names`: a list in which to find
    candidates for the upload's queries. Answers take a `mapping`, and scores the name of their `matcher`. With
    `replace`, the file takes the place of what was imported before. `reading` takes the options of `File`,
    and `names_header`.
    """
    _check_fits(project, what, matcher, with_names=names is not None)
    _check_arrival(project, what, source, mode, replace)
    params: dict[str, Any] = {"roles": dict(roles or {}), "mapping": dict(mapping or {}), "matcher": matcher.strip()}
    params |= {"replace": replace, "source": source, "mode": mode, **reading}
    params["upload"] = stage_upload(project, upload).pk
    if names is not None:
        return "import-queries", params | {"names": stage_upload(project, names).pk}
    return f"import-{what}", params


def reading_of(options: Mapping[str, Any], key: str = "upload") -> dict[str, str]:
    """A list of names has a header of its own, since the number of the queries' could cost it a row."""
    reading = {name: options.get(name, "") for name in READING}
    if key == "names":
        reading["header"] = options.get("names_header") or ("none" if reading["header"] == "none" else "")
    return reading


@contextmanager
def job_file(attempt: Attempt, key: str = "upload") -> Iterator[File]:
    """The file of an import job. It is deleted once it has been imported or refused, but not by a trial."""
    upload = staged_upload(attempt.project, attempt.params[key])
    attempt.progress(0, "Reading the file")
    try:
        with opened(upload, **reading_of(attempt.params, key)) as file:
            yield file
    except InputError:
        if not is_trial(attempt):
            upload.delete()
        raise
    upload.delete()


def _check_fits(project: Project, what: str, matcher: str, with_names: bool) -> None:
    if what not in IMPORTS:
        raise InputError(f"{quoted(what)} cannot be imported. Choose from {', '.join(IMPORTS)}.")
    if what == "pairs" and goal_of(project) is not ENTITIES:
        raise ConflictError("Candidate pairs are for clustering projects.")
    if (what == "scores" or with_names) and goal_of(project) is not RANKINGS:
        raise ConflictError("Lists of names and matchers' scores are for ranking projects.")
    if with_names and what != "items":
        raise InputError("A list of names goes with the queries, which are uploaded as items.")
    if what == "scores" and not (0 < len(matcher.strip()) <= 60 and matcher.isprintable()):
        raise InputError("Give the matcher a name, of at most 60 characters.")


def _check_arrival(project: Project, what: str, source: str, mode: str, replace: bool) -> None:
    if mode and mode not in MODES:
        raise InputError(f"There is no mode {quoted(mode)}. Choose from {', '.join(MODES)}.")
    if (source or mode not in ("", "add")) and not (what == "items" and goal_of(project).has_column_roles):
        raise InputError("A source and a mode go with the items of a clustering project.")
    if replace and mode not in ("", "add"):
        raise InputError(f"Either replace the items, or {mode} them.")
    if source:
        check_source_name(source)
