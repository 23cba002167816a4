"""What a project offers for reconciliation: a clustering project's entities, or a ranking project's names."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from django.db.models import QuerySet
from django.db.models.fields.json import KT

from aggregation.browsing import CurrentEntities
from aggregation.models import Entity
from aggregation.results import required_run
from labeling.errors import ConflictError, InputError, listed, quoted
from labeling.hits.kinds import ENTITIES, RANKINGS, Goal, goal_of
from labeling.maths.late import IMPORTING
from labeling.models import Item, Project
from labeling.projects.naming import cells_of
from labeling.tables.table import column_key
from learning.indexes import start_index
from learning.matching import MOST_CANDIDATES, match_records, name_matcher

# A client takes a match without asking its user, so it must be likely and have no rival.
SURE, RIVAL = 0.9, 0.5
NAME_COLUMNS = ("name", "full_name", "title", "label")
MOST_NAMES = 50_000


@dataclass(frozen=True)
class Question:
    text: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Listing:
    id: str
    name: str
    cells: dict[str, str]


@dataclass(frozen=True)
class Candidate:
    id: str
    score: float
    sure: bool = False
    reasons: list[dict[str, Any]] = field(default_factory=list)


class Directory(Protocol):
    type: str
    columns: list[str]

    def prepare(self) -> None:
        """Questions are about to come."""

    def candidates(self, questions: Sequence[Question]) -> list[list[Candidate]]:
        """For each question, the best first."""

    def search(self, text: str, start: int, count: int) -> list[str]:
        """The ids of those that hold the text."""

    def listings(self, ids: Sequence[str]) -> dict[str, Listing]:
        """For the ids that exist."""


def directory_of(project: Project) -> Directory:
    directories: dict[Goal, Callable[[Project], Directory]] = {ENTITIES: Entities, RANKINGS: Names}
    return directories[goal_of(project)](project)


class Entities:
    """Each is listed by its canonical record, without the columns that are truth or ignored."""

    type = "entity"

    def __init__(self, project: Project) -> None:
        self.project = project
        self.columns = project.columns_with("id", "block", "source", "shown", "image", "model")
        content = project.columns_with("shown", "model")
        self.name_column = max(content, key=_likeness_to_a_name, default="")

    def prepare(self) -> None:
        with suppress(ConflictError):
            start_index(self.project)

    def candidates(self, questions: Sequence[Question]) -> list[list[Candidate]]:
        records = {place: record for place, asked in enumerate(questions) if (record := self._record(asked))}
        links = match_records(self.project, list(records.values()), MOST_CANDIDATES).candidates if records else []
        found = dict(zip(records, map(_judged, links), strict=True))
        return [found[place] if place in found else self._by_words(asked) for place, asked in enumerate(questions)]

    def search(self, text: str, start: int, count: int) -> list[str]:
        return [entity.key for entity in self._current().search(text, start, count)]

    def listings(self, ids: Sequence[str]) -> dict[str, Listing]:
        current, wanted = self._current(), set(ids)
        stored = current.stored.filter(key__in=wanted).only("key", "items", "name")
        entities: list[Entity] = [*stored, *(entity for entity in current.fresh if entity.key in wanted)]
        canonical = Item.numbered(self.project, [entity.items[0] for entity in entities])
        rows = dict(canonical.values_list("number", "data"))
        return {entity.key: self._listing(entity, rows.get(entity.items[0], {})) for entity in entities}

    def _current(self) -> CurrentEntities:
        return CurrentEntities(required_run(self.project))

    def _listing(self, entity: Entity, row: dict[str, str]) -> Listing:
        row = cells_of(self.project, row)
        cells = {column: row[column] for column in self.columns if row.get(column)}
        return Listing(entity.key, cells.get(self.name_column, entity.name), cells)

    def _record(self, asked: Question) -> dict[str, str] | None:
        """None unless the question gives the model something to compare, and a block where it needs one."""
        columns = {column_key(column): column for column in self.columns}
        if unknown := [name for name in asked.cells if column_key(name) not in columns]:
            raise InputError(f"There is no property {quoted(unknown[0])}. Choose from {listed(self.columns)}.")
        given = {self.name_column: asked.text} | {columns[column_key(name)]: v for name, v in asked.cells.items()}
        record = {column: cell for column, cell in given.items() if cell.strip()}
        has_blocks = record.keys() >= set(self.project.columns_with("block"))
        return record if has_blocks and record.keys() & self.project.columns_with("shown", "model") else None

    def _by_words(self, asked: Question) -> list[Candidate]:
        """Holding the words is no evidence, so these get an even chance shared among them."""
        keys = self.search(asked.text, 0, MOST_CANDIDATES) if asked.text.strip() else []
        return [Candidate(key, RIVAL / len(keys)) for key in keys]


def _likeness_to_a_name(column: str) -> tuple[bool, bool]:
    key = column_key(column)
    return key in NAME_COLUMNS, any(word in key for word in NAME_COLUMNS)


def _judged(links: list[dict[str, Any]]) -> list[Candidate]:
    unrivalled = sum(link["probability"] >= RIVAL for link in links) == 1
    return [
        Candidate(link["entity"], link["probability"], unrivalled and link["probability"] >= SURE, link["reasons"])
        for link in links
    ]


class Names:
    """The candidates, scored by the project's matcher. A name alone is never a sure match: namesakes abound."""

    type = "name"
    columns: list[str] = []

    def __init__(self, project: Project) -> None:
        self.project = project

    def prepare(self) -> None:
        """Names need no index."""

    def candidates(self, questions: Sequence[Question]) -> list[list[Candidate]]:
        # Imported here, since it brings SciPy, which slows the web server's start.
        with IMPORTING:
            from learning.maths.names import likeliest_candidates

        names = list(self._names()[: MOST_NAMES + 1])
        if len(names) > MOST_NAMES:
            raise ConflictError(f"The service searches at most {MOST_NAMES:,} names, and the project has more.")
        texts, (_, matcher) = [asked.text for asked in questions], name_matcher(self.project)
        best = likeliest_candidates(texts, [name for _, name in names], MOST_CANDIDATES, matcher)
        found: list[list[Candidate]] = [[] for _ in questions]
        for query, name, score in best.iter_rows():
            found[query].append(Candidate(names[name][0], score))
        return found

    def search(self, text: str, start: int, count: int) -> list[str]:
        keys = Item.visible(self.project).filter(external_id__icontains=text).values_list("external_id", flat=True)
        return list(keys.order_by("external_id").distinct()[start : start + count])

    def listings(self, ids: Sequence[str]) -> dict[str, Listing]:
        return {key: Listing(key, name, {}) for key, name in self._names().filter(external_id__in=ids)}

    def _names(self) -> QuerySet[Item, tuple[str, str]]:
        return Item.visible(self.project).values_list("external_id", KT("data__candidate")).distinct()
