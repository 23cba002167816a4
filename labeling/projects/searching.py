"""Finding items by their words.

A job indexes a large project's items once they are imported, so that the import does not wait for it. Those that it
has not reached are read.
"""

from collections.abc import Collection, Iterator
from itertools import islice

import polars as pl
from django.db.models import QuerySet

from labeling.models import Item, Job, Project
from labeling.projects import life
from labeling.runtime import text_index
from labeling.runtime.bulk import batches, giving_way
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue

INDEX_JOB = "index-items"
SEARCHED_LENGTH = 300
MOST_WORDS = 8
# So few items are read sooner than the page is drawn.
FEW = 1000
# A word that more items hold is soon met by reading.
MOST_HOLDERS = 5000


def searchable(text: pl.Expr) -> pl.Expr:
    """In small letters and without accents, so that "jose" finds "José"."""
    return text.str.normalize("NFKD").str.replace_all("[\u0300-\u036f]", "").str.to_lowercase()


def typed_words(text: str) -> list[str]:
    return text.replace("\0", " ").lower().split()[:MOST_WORDS]


def search_words(text: str) -> list[str]:
    return pl.select(searchable(pl.lit(pl.Series(typed_words(text), dtype=pl.String)))).to_series().to_list()


def search_items(project: Project, items: QuerySet[Item], text: str, start: int = 0) -> Iterator[Item]:
    """Those of these items, from this number up, that have all of the words in their id or at the start of a cell."""
    for numbers in _matches(project, search_words(text), start):
        yield from items.filter(number__in=numbers).order_by("number")


def likely_holders(project: Project, words: list[str]) -> list[int] | None:
    """The numbers of the items that hold the rarest of the words. None where reading is as quick as the index."""
    telling = [word for word in words if len(word) >= text_index.SHORTEST_WORD]
    if not telling or project.item_count < FEW or _is_behind(project):
        return None
    found = (list(islice(_numbers(project, word), MOST_HOLDERS + 1)) for word in telling)
    return min((numbers for numbers in found if len(numbers) <= MOST_HOLDERS), key=len, default=None)


def _numbers(project: Project, word: str) -> Iterator[int]:
    return (number for numbers in _matches(project, [word], 0, MOST_HOLDERS + 1) for number in numbers)


def _matches(project: Project, words: list[str], start: int, at_once: int = 200) -> Iterator[list[int]]:
    indexed = text_index.count(project.pk)
    while start < indexed:
        yield (numbers := text_index.find(project.pk, words, range(start, indexed), at_once))
        start = numbers[-1] + 1 if len(numbers) == at_once else indexed
    for first in range(start, project.item_count, FEW):
        texts = _texts(_stretch(project, first))
        yield texts.filter(True, *(pl.col("text").str.contains(word, literal=True) for word in words))[
            "number"
        ].to_list()


def _stretch(project: Project, first: int) -> QuerySet[Item]:
    return Item.objects.filter(project=project, number__range=(first, min(first + FEW, project.item_count) - 1))


def _texts(items: QuerySet[Item]) -> pl.DataFrame:
    """Of every column, since the roles can change."""
    rows = [
        (number, "\n".join([key, block, *(cell[:SEARCHED_LENGTH] for cell in data.values())]))
        for number, key, block, data in items.order_by("number").values_list("number", "external_id", "block", "data")
    ]
    frame = pl.DataFrame(rows, {"number": pl.Int64, "text": pl.String}, orient="row")
    return frame.with_columns(searchable(pl.col("text")))


def _is_behind(project: Project) -> bool:
    return project.item_count - text_index.count(project.pk) >= FEW


def queue_indexing(projects: QuerySet[Project]) -> None:
    """For the sweep. It waits until a project has no other job, and so holds up neither its launch nor its run."""
    for project in projects.filter(deleted=False, item_count__gte=FEW).exclude(jobs__state__in=Job.UNFINISHED):
        if _is_behind(project):
            last = project.jobs.order_by("pk").last()
            if not last or (last.kind, last.state) != (INDEX_JOB, Job.State.FAILED):
                enqueue(INDEX_JOB, project, lane=Job.Lane.SLOW, serial=False)


@job_handler(INDEX_JOB)
def index_items(attempt: Attempt) -> None:
    project = attempt.project
    while not attempt.should_give_way():
        with attempt.holding(), giving_way():
            life.lock(project)
            texts = _texts(_stretch(project, text_index.count(project.pk)))
            text_index.add(project.pk, texts.iter_rows())
        if texts.is_empty():
            return text_index.settle()
    return attempt.hand_back()


def reindex(project: Project, numbers: Collection[int], *, erased: bool = False) -> None:
    """Call this in the transaction that changed these items. It must hold the project's lock, as the job does."""
    indexed = text_index.count(project.pk)
    if changed := [number for number in numbers if number < indexed]:
        text_index.remove(project.pk, changed)
        text_index.add(project.pk, _texts(Item.objects.filter(project=project, number__in=changed)).iter_rows())
        if erased:
            text_index.scrub()


def unindex(project: Project, first: int = 0) -> None:
    """Forget the items from this number up, the last first, so that an interruption leaves no gap."""
    for numbers in batches(reversed(range(first, text_index.count(project.pk))), FEW):
        with giving_way():
            text_index.remove(project.pk, numbers)
