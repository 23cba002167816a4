"""The latest run's entities and rankings, with the decisions that were made since already applied."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from functools import lru_cache
from typing import TypeVar

import polars as pl
from django.db.models import Q, QuerySet

from aggregation import review
from aggregation.models import Entity, QueryRanking, Run
from aggregation.results import result_table, retired_ids
from labeling.models import Item
from labeling.models.items import one_of
from labeling.projects.searching import likely_holders, search_words, searchable, typed_words

MOST_MERGE_CANDIDATES = 2000
Row = TypeVar("Row", Entity, QueryRanking)


class CurrentEntities:
    """Entities that a fresh decision touches are regrouped in memory. They have no `pk`, and no confidence."""

    def __init__(self, run: Run) -> None:
        self.run = run
        unseen = review.standing(run.project).filter(revision__gt=run.revision).values_list("groups", flat=True)
        touched = _stored_holding(run, {number for groups in unseen for group in groups for number in group})
        self.fresh = _regrouped(run, touched) if touched else []
        self._touched = {entity.key: entity for entity in touched}
        self.stored = run.entities.exclude(pk__in=[entity.pk for entity in touched])

    def get(self, key: str) -> Entity | None:
        fresh = (entity for entity in self.fresh if entity.key == key)
        return next(fresh, None) or self.stored.filter(key=key).first()

    def successor(self, key: str) -> Entity | None:
        """The entity with this id or, if that is retired, the one that took its place."""
        if not (entity := self.get(key)) and key not in self._touched and self.once_was(key):
            key = str(retired_ids(self.run).filter(entity=int(key))["successor"].first())
            entity = self.get(key)
        return entity or (self.holding(self._touched[key].items[0]) if key in self._touched else None)

    def once_was(self, key: str) -> bool:
        return key.isdecimal() and len(key) < 19 and 0 < int(key) <= self.run.summary["last_entity_key"]

    def holding(self, number: int) -> Entity | None:
        """None for an item that was added after the run."""
        fresh = (entity for entity in self.fresh if number in entity.items)
        return next(fresh, None) or next(iter(_stored_holding(self.run, [number])), None)

    def search(self, text: str, start: int, count: int, *, doubtful_first: bool = False) -> list[Entity]:
        """Those whose members have all of these words: first the freshly decided, then the largest."""
        # A run of the first release kept the accents.
        words = list(zip(typed_words(text), search_words(text), strict=True))
        fresh = [
            entity for entity in self.fresh if all(any(form in entity.search_text for form in word) for word in words)
        ]
        stored = self.stored
        if (holders := likely_holders(self.run.project, [plain for _, plain in words])) is not None:
            stored = _among(stored, self.run.entities.filter(key__in=_keys_holding(self.run, holders)))
        for typed, plain in words:
            having = Q(search_text__contains=plain)
            stored = stored.filter(having if typed == plain else having | Q(search_text__contains=typed))
        stored = stored.order_by(*(("confidence", "pk") if doubtful_first else ("-size", "-pk")))
        end = start + count
        return [*fresh[start:end], *stored[max(start - len(fresh), 0) : max(end - len(fresh), 0)]]

    def mergeable_with(self, entity: Entity, text: str) -> list[Entity]:
        """Other entities that have these words and are in its block."""
        found = [other for other in self.search(text, 0, MOST_MERGE_CANDIDATES) if other.key != entity.key]
        firsts = Item.numbered(self.run.project, [each.items[0] for each in (entity, *found)])
        blocks = dict(firsts.values_list("number", "block"))
        return [other for other in found if blocks[other.items[0]] == blocks[entity.items[0]]]


def search_rankings(run: Run, text: str, start: int, count: int) -> list[QueryRanking]:
    """The queries that have all of these words, the most doubtful first."""
    found = run.rankings.order_by("confidence", "pk")
    if not (words := search_words(text)):
        return as_decided(run, found[start : start + count])
    if (holders := likely_holders(run.project, words)) is not None:
        blocks = Item.numbered(run.project, holders).values_list("block", flat=True)
        found = _among(found, run.rankings.filter(one_of("query", blocks)))
    queries = pl.DataFrame(list(found.values_list("pk", "query")), {"pk": pl.Int64, "query": pl.String}, orient="row")
    queries = queries.with_columns(searchable(pl.col("query")))
    having = queries.filter(*(pl.col("query").str.contains(word, literal=True) for word in words))
    return as_decided(run, found.filter(pk__in=having["pk"].slice(start, count).to_list()))


def as_decided(run: Run, rankings: Iterable[QueryRanking]) -> list[QueryRanking]:
    """The rankings, each in the order that the requester gave it, if they did. Nothing is saved."""
    decided, listed = review.decided_rankings(run.project), list(rankings)
    for ranking in listed:
        if order := decided.get(ranking.query):
            places = [ranking.items.index(number) for number in order if number in ranking.items]
            ranking.items = [ranking.items[place] for place in places]
            ranking.scores = [ranking.scores[place] for place in places]
            ranking.votes = [[worker, [ranks[place] for place in places]] for worker, ranks in ranking.votes or ()]
            ranking.confidence = 1
    return listed


def _among(rows: QuerySet[Row], few: QuerySet[Row]) -> QuerySet[Row]:
    """Given both conditions and an order, the database would walk the order's index."""
    return rows.filter(pk__in=list(few.values_list("pk", flat=True)))


def _stored_holding(run: Run, numbers: Collection[int]) -> list[Entity]:
    return sorted(run.entities.filter(key__in=_keys_holding(run, numbers)), key=lambda one: (-one.size, one.pk))


def _keys_holding(run: Run, numbers: Collection[int]) -> list[str]:
    ids = pl.Series(list(Item.numbered(run.project, numbers).values_list("external_id", flat=True)), dtype=pl.String)
    if ids.is_empty() or (entities := _entities_by_id(run, run.published_at)).is_empty():
        return []
    near = entities[entities["id"].search_sorted(ids).clip(upper_bound=entities.height - 1)]
    return near.filter(pl.col("id") == ids)["entity"].cast(pl.String).unique().to_list()


@lru_cache(maxsize=4)
def _entities_by_id(run: Run, published_at: datetime | None) -> pl.DataFrame:
    """Kept in memory, since an index in the database would cost each run a row for every item."""
    return result_table(run, "entities").select("id", "entity").sort("id")


def _regrouped(run: Run, touched: list[Entity]) -> list[Entity]:
    """What the run found is the weakest ruling: it stands wherever no decision says otherwise."""
    rulings = review.rulings_of(run.project)
    for entity in touched:
        rulings.add([entity.items])
    members: defaultdict[int, list[int]] = defaultdict(list)
    origins: defaultdict[int, dict[str, Entity]] = defaultdict(dict)
    for entity in touched:
        for number in entity.items:
            members[rulings.root(number)].append(number)
            origins[rulings.root(number)][entity.key] = entity
    fresh = []
    for root, numbers in members.items():
        first = next(iter(origins[root].values()))
        # The part that holds the canonical record keeps the id. The others get theirs in the next run.
        key = first.key if numbers[0] == first.items[0] else f"{first.key}-{numbers[0]}"
        text = " ".join(origin.search_text for origin in origins[root].values())
        fresh.append(Entity(run=run, key=key, items=numbers, size=len(numbers), name=first.name, search_text=text))
    return fresh
