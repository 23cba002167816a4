"""How a project's items divide into blocks and sources. The counts are cached, since pages ask every few seconds."""

from collections import Counter
from functools import lru_cache

from django.db.models import Count, QuerySet
from django.db.models.fields.json import KeyTextTransform

from labeling.hits.kinds import goal_of
from labeling.models import Item, Project

MOST_SOURCES = 100
Edition = tuple[str, int, int]


def block_sizes(project: Project) -> Counter[int]:
    """How many blocks there are of each size."""
    if goal_of(project).query_column or project.columns_with("block"):
        return _block_sizes(_edition(project))
    return Counter([project.present_count])


def source_names(project: Project) -> set[str]:
    """The names of several files, and the values of the source column: past `MOST_SOURCES`, the commonest."""
    files = {origin["name"] for origin in project.origins if len(project.origins) > 1}
    return files.union(*(_sources(_edition(project), column) for column in project.columns_with("source")))


def _edition(project: Project) -> Edition:
    """What changes when the items do. They can be replaced only in a draft."""
    return (
        project.key,
        project.item_count,
        project.revision if project.state == Project.State.DRAFT else -1 - project.edition,
    )


def _items(edition: Edition) -> QuerySet[Item]:
    key, item_count, _ = edition
    return Item.objects.filter(project__key=key, number__lt=item_count, gone=False)


@lru_cache(maxsize=100)
def _block_sizes(edition: Edition) -> Counter[int]:
    return Counter(_items(edition).values("block").annotate(size=Count("pk")).values_list("size", flat=True))


@lru_cache(maxsize=100)
def _sources(edition: Edition, column: str) -> set[str]:
    counts = _items(edition).values(source=KeyTextTransform(column, "data")).annotate(size=Count("pk"))
    names = counts.order_by("-size").values_list("source", flat=True)[:MOST_SOURCES]
    return {name.strip() for name in names if name} - {""}
