"""Reading what the latest run published."""

import polars as pl
from django.db.models import QuerySet

from aggregation.maths.lineage import RETIRED, Lineage
from aggregation.models import Run
from labeling.errors import ConflictError
from labeling.models import Item, Job, Project
from labeling.runtime import storage

COMPARE_JOB = "compare"


def published_runs(project: Project) -> QuerySet[Run]:
    """Newest first."""
    return project.runs.exclude(version=None).order_by("-version")


def latest_run(project: Project) -> Run | None:
    return published_runs(project).defer("report").first()


def required_run(project: Project) -> Run:
    if run := latest_run(project):
        return run
    raise ConflictError("There are no results yet. They appear once enough answers are in, or after you start a run.")


def is_being_compared(run: Run) -> bool:
    """Whether its report and the models of the papers' methods are still to come."""
    return run.project.jobs.filter(kind=COMPARE_JOB, state__in=Job.UNFINISHED, params__run=run.pk).exists()


def result_table(run: Run, name: str) -> pl.DataFrame:
    """The table pairs, entities, rankings or workers, with the requester's ids."""
    table = run.tables.filter(name=name).select_related("file").first()
    if table is None:
        raise ConflictError(f"This kind of project has no table of {name}.")
    return storage.read_frame(table.file)


def lineage_of(run: Run | None) -> Lineage:
    if run is None:
        return Lineage()
    return Lineage(
        result_table(run, "entities").select("id", "entity"), retired_ids(run), run.summary["last_entity_key"]
    )


def changes_since(project: Project, before: Run | None, now: Lineage, then: Lineage | None = None) -> pl.DataFrame:
    """What became of the entities of an earlier run. `then` is its lineage, if that has been read."""
    edited = pl.Series(dtype=pl.String)
    if before and not before.tables.filter(name="entities").exists():
        raise ConflictError("That run's entities are no longer kept. Take the whole table of entities.")
    if before and (seen := before.summary.get("edition", 0)) < project.edition:
        keys = Item.visible(project).filter(edition__gt=seen).values_list("external_id", flat=True)
        edited = pl.Series(list(keys), dtype=pl.String)
    return now.changes_since(then or lineage_of(before), edited)


def retired_ids(run: Run) -> pl.DataFrame:
    """A run of the first release has none."""
    return result_table(run, "retired") if run.tables.filter(name="retired").exists() else RETIRED.to_frame()


def worker_qualities(run: Run | None) -> pl.DataFrame:
    """`worker, quality`, with no rows before the first run."""
    table = run and run.tables.filter(name="workers").select_related("file").first()
    frame = storage.read_frame(table.file) if table else pl.DataFrame({"worker": [], "quality": []})
    return frame.select(pl.col("worker").cast(pl.String), pl.col("quality").cast(pl.Float64))


def qualities_of(project: Project, names: list[str]) -> dict[str, float | None]:
    """The quality of those of these workers whom the latest run saw."""
    return dict(worker_qualities(latest_run(project)).filter(pl.col("worker").is_in(names)).fill_nan(None).iter_rows())
