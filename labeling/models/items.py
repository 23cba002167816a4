from collections.abc import Iterable

from django.db import models
from django.db.models.lookups import In, LessThan

from labeling.models.projects import Project

START_LENGTH = 200


class Start(models.Func):
    """What an index holds of a text, since PostgreSQL refuses long entries. SQLite needs the length as a literal."""

    template = f"SUBSTR(%(expressions)s, 1, {START_LENGTH})"


def one_of(field: str, texts: Iterable[str]) -> models.Q:
    """As `field__in`, but by the index of the field's `Start`."""
    wanted = set(texts)
    starts = models.Q(In(Start(field), [text[:START_LENGTH] for text in wanted]))
    # SQLite drops the index if it is also told the whole text.
    is_whole = all(len(text) < START_LENGTH for text in wanted)
    return starts if is_whole else starts & models.Q(**{f"{field}__in": wanted})


class Item(models.Model):
    """A record or a page. In a ranking project it is one candidate, and its block is its query."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    # From 0 within the project, in the order of import. HITs, answers and results name items by it.
    number = models.PositiveIntegerField()
    # Its key, which `labeling.contents.roster` explains. Blank once it is erased.
    external_id = models.TextField()
    block = models.TextField(blank=True)
    # Column name to text, for every column of the file. A ranking item has "query" and "candidate".
    data = models.JSONField()
    # Its file's place in `Project.origins`.
    origin = models.PositiveSmallIntegerField(default=0, db_default=0)
    # True once it was removed, erased, or changed so much that a new item took its key. Answers about it lapse.
    gone = models.BooleanField(default=False, db_default=False)
    # The project's edition when its content last changed.
    edition = models.PositiveIntegerField(default=0, db_default=0)
    # Column name to the value that a reviewer chose for its entity's golden record.
    overrules = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_item_per_number")]
        # With the project first, PostgreSQL takes it to look up numbers too, until it has statistics.
        indexes = [models.Index(Start("external_id"), models.F("project"), name="items_by_id")]

    def __str__(self) -> str:
        return self.external_id

    @classmethod
    def imported(cls, project: Project) -> "models.QuerySet[Item]":
        """Without those of an import that is still being staged. Without `+ 0`, SQLite walks them and never seeks."""
        return cls.objects.filter(LessThan(models.F("number") + 0, project.item_count), project=project)

    @classmethod
    def visible(cls, project: Project) -> "models.QuerySet[Item]":
        return cls.imported(project).filter(gone=False)

    @classmethod
    def numbered(cls, project: Project, numbers: Iterable[int]) -> "models.QuerySet[Item]":
        """Also those that are gone."""
        return cls.objects.filter(project=project, number__in={n for n in numbers if n < project.item_count})

    @classmethod
    def has_key(cls, project: Project, keys: Iterable[str]) -> models.Q:
        """A subquery, so that the order in which the items are wanted does not lead the database to another index."""
        return models.Q(number__in=cls.objects.filter(one_of("external_id", keys), project=project).values("number"))
