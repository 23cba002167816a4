"""The indexes of known entities that a web process keeps, so that matching a record is bounded work.

A small one is built on the spot. A large one is built beside the requests, one at a time. A request waits for
it a little, and then makes do with the index of the project's previous run.
"""

import threading
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

import polars as pl
from django.db import connection

from aggregation.results import result_table
from labeling.contents.roster import Roster
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.maths.late import IMPORTING
from labeling.models import Project
from labeling.projects.frames.items import items_of
from labeling.runtime.protocol import Refusal
from learning.models import TrainedModel
from learning.trained import loaded_model, trained_model

if TYPE_CHECKING:
    from learning.engine.linking import KnownEntities

BUILT_AT_ONCE = 2_000
# In all the indexes that one process keeps.
MOST_ITEMS, MOST_INDEXES = 1_500_000, 20
WAIT_SECONDS, RETRY_SECONDS = 20, 5


@dataclass(frozen=True)
class Index:
    version: int
    known: "KnownEntities"
    columns: tuple[str, ...]
    pages_by_block: dict[str, int]
    """Empty for records. Web pages have no index: a new one is scored with all of its block."""
    roster: Roster
    """In the order of the keys."""

    def source_of(self, key: str) -> str:
        return str(self.roster.sources[self.roster.keys.search_sorted(key)])


@dataclass
class _Kept:
    published_at: datetime | None
    items: int
    latest: Future[Index]
    earlier: Index | None

    @property
    def failed(self) -> bool:
        return self.latest.done() and self.latest.exception() is not None

    @property
    def best(self) -> Index | None:
        return self.latest.result() if self.latest.done() and not self.failed else self.earlier


_kept: OrderedDict[str, _Kept] = OrderedDict()
_lock = threading.Lock()
_builder = ThreadPoolExecutor(1, "index")
# The web server has few threads, and workers need them more.
_waiters = threading.Semaphore(2)


def index_of(project: Project) -> Index:
    kept = start_index(project)
    if not kept.latest.done() and _waiters.acquire(blocking=False):
        wait([kept.latest], WAIT_SECONDS / 10 if kept.earlier else WAIT_SECONDS)
        _waiters.release()
    if kept.latest.done():
        kept.earlier = None
        return kept.latest.result()
    if index := kept.best:
        return index
    raise Refusal(503, "warming_up", "The project's entities are being indexed. Try again shortly.", RETRY_SECONDS)


def start_index(project: Project) -> _Kept:
    """See to it that the latest run's index is built or on its way."""
    if goal_of(project) is not ENTITIES:
        raise ConflictError("A ranking project has no entities. It scores names instead.")
    if project.item_count > MOST_ITEMS:
        raise ConflictError(f"A server matches against at most {MOST_ITEMS:,} items. Use `crowdlink resolve`.")
    trained = trained_model(project)
    with _lock:
        kept = _kept.pop(project.key, None)
        if kept is None or kept.failed or kept.published_at != trained.run.published_at:
            earlier = kept.best if kept else None
            kept = _Kept(trained.run.published_at, project.item_count, _start(project, trained), earlier)
        _kept[project.key] = kept
        while len(_kept) > MOST_INDEXES or sum(each.items for each in _kept.values()) > MOST_ITEMS:
            _kept.popitem(last=False)
    return kept


def _start(project: Project, trained: TrainedModel) -> Future[Index]:
    if project.item_count > BUILT_AT_ONCE:
        return _builder.submit(_build_in_thread, project, trained)
    built: Future[Index] = Future()
    built.set_result(_build(project, trained))
    return built


def _build_in_thread(project: Project, trained: TrainedModel) -> Index:
    try:
        return _build(project, trained)
    finally:
        connection.close()


def _build(project: Project, trained: TrainedModel) -> Index:
    # Imported here, since they bring scikit-learn and SciPy, which slow the web server's start.
    with IMPORTING:
        from learning.engine.linking import KnownEntities
        from learning.maths.records.scorer import RecordScorer

    table = result_table(trained.run, "entities").select("id", pl.col("entity").cast(pl.String))
    # Read after the run was, so that it counts every item that the run saw.
    items, _ = items_of(Project.objects.get(pk=project.pk))
    entities = items.ids.to_frame().join(table, "id", "left", maintain_order="left")["entity"]
    if entities.has_nulls():
        items = items.take(entities.is_not_null().arg_true().to_numpy())
    model = loaded_model(trained)
    pages = {} if isinstance(model.scorer, RecordScorer) else dict(items.blocks.value_counts().iter_rows())
    return Index(
        trained.run.version or 0,
        KnownEntities(model, items, entities.drop_nulls()),
        model.columns,
        pages,
        Roster(items.ids, items.sources),
    )
