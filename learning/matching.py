"""Asking a project's latest model about what it has not seen: new records, or pairs of names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import polars as pl

from aggregation.results import published_runs
from labeling.contents.items import ItemTable
from labeling.contents.joins import JOINED, joined_row, parts_of, target_of
from labeling.contents.roles import column_with, columns_with
from labeling.contents.roster import own_id
from labeling.errors import ConflictError, InputError, listed, quoted
from labeling.hits.kinds import RANKINGS, goal_of
from labeling.maths.late import IMPORTING
from labeling.models import Project, StoredFile
from labeling.projects.frames.items import roles_of
from labeling.runtime import storage
from labeling.tables.table import column_key
from learning.indexes import Index, index_of
from learning.models import TrainedModel

if TYPE_CHECKING:
    from learning.maths.names.matchers import Matcher

MOST_RECORDS, MOST_CANDIDATES, MOST_NAME_PAIRS = 100, 20, 1000
MOST_PAGES_SCORED = 5000
TRAINED = "trained"

Record = Mapping[str, str | None]


@dataclass(frozen=True)
class Matches:
    version: int
    candidates: list[list[dict[str, Any]]]
    """For each record, the likeliest entity first: `entity`, `match`, `probability`, `same` and `reasons`."""


def match_records(project: Project, records: Sequence[Record], limit: int = 5) -> Matches:
    """A column that a record lacks, or has as None, is left out of its comparisons."""
    index = index_of(project)
    roles = {column_key(name): _keyed(role) for name, role in roles_of(project).items()}
    rows = [_checked(record, number, roles, index) for number, record in enumerate(records, 1)]
    blocks = {row.get(column_with(roles, "block"), "").strip() for row in rows}
    if sum(index.pages_by_block.get(block, 0) for block in blocks) > MOST_PAGES_SCORED:
        raise InputError(f"These pages would be compared with over {MOST_PAGES_SCORED:,} others. Send fewer blocks.")
    # Records that have the same columns go together, so that one's gaps do not change another's scores.
    alike: defaultdict[frozenset[str], list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        alike[frozenset(row)].append(place)
    candidates: list[list[dict[str, Any]]] = [[] for _ in rows]
    for names, places in alike.items():
        cells = pl.DataFrame({name: [rows[place][name] for place in places] for name in names})
        told = {name: "model" if name in index.columns else roles[name] for name in names}
        new = ItemTable(pl.Series([str(place) for place in places]), cells, told).guided(
            index.known.guide.within(names)
        )
        for link in index.known.link(new.items(), limit=limit, partial=True).iter_rows(named=True):
            link |= {"match": own_id(link["match"]), "match_source": index.source_of(link["match"])}
            candidates[int(link.pop("id"))].append(link)
    return Matches(index.version, candidates)


def _keyed(role: str) -> str:
    return JOINED + column_key(target_of(role)) if target_of(role) else role


def _checked(record: Record, number: int, roles: dict[str, str], index: Index) -> dict[str, str]:
    if unknown := [name for name in record if column_key(name) not in roles]:
        known = listed(list(roles))
        raise InputError(f"Record {number}: the project has no column {quoted(unknown[0])}. It has {known}.")
    if len({column_key(name) for name in record}) < len(record):
        raise InputError(f"Record {number} names a column twice.")
    used = {*index.columns, *index.known.guide.ruled, *columns_with(roles, "block", "source")}
    given = {column_key(name): cell for name, cell in record.items() if cell is not None}
    parts = parts_of(roles)
    row = {name: cell for name, cell in joined_row(given, roles).items() if name in used and given.keys() & parts[name]}
    if not row.keys() & index.columns:
        raise InputError(f"Record {number} has none of the columns that the model compares: {listed(index.columns)}.")
    return row


def name_matcher(project: Project, name: str = "") -> tuple[str, "str | Matcher"]:
    """The matcher's name and the matcher. By default it is the project's own, or `auto` until there is one."""
    if goal_of(project) is not RANKINGS:
        raise ConflictError("Names are scored by ranking projects. This one matches records instead.")
    if name not in ("", TRAINED):
        return name, name
    models = TrainedModel.objects.filter(run__in=published_runs(project)).select_related("file")
    if model := models.order_by("-run__version").first():
        return TRAINED, _loaded(model.file, model.file.created_at)
    if name:
        raise ConflictError("There is no trained matcher yet. It comes with the first run that has answers.")
    return "auto", "auto"


def score_name_pairs(project: Project, pairs: Sequence[tuple[str, str]], matcher: str = "") -> tuple[str, list[float]]:
    """The matcher's name, and a score from 0 to 1 for each query and candidate."""
    # Imported here, since it brings SciPy, which slows the web server's start.
    with IMPORTING:
        from learning.maths.names import score_names

    name, chosen = name_matcher(project, matcher)
    return name, score_names([query for query, _ in pairs], [candidate for _, candidate in pairs], chosen).tolist()


@lru_cache(maxsize=8)
def _loaded(file: StoredFile, written_at: datetime) -> "Matcher":
    """The time is part of the key, since a restored database may use a file's id again."""
    # Imported here for the same reason as above.
    with IMPORTING:
        from learning.maths.names import load_name_model

    return load_name_model(storage.read(file))
