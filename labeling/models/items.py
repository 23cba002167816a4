from collections.abc import Iterable

from django.db import models

from labeling.models.projects import Project


class Item(models.Model):
    """A record or a page. In a ranking project it is one candidate, and its block is its query."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    # From 0 within the project, in the order of import. HITs, answers and results name items by it.
    number = models.PositiveIntegerField()
    # Its key, which `labeling.tables.roster` explains. Blank once it is erased.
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

    def __str__(self) -> str:
        return self.external_id

    @classmethod
    def visible(cls, project: Project) -> "models.QuerySet[Item]":
        """The project's items, without those that are gone, or of an import that is still being staged."""
        return cls.objects.filter(project=project, number__lt=project.item_count, gone=False)

    @classmethod
    def numbered(cls, project: Project, numbers: Iterable[int]) -> "models.QuerySet[Item]":
        """Also those that are gone. Given `visible`'s range as well, SQLite would walk it instead of seeking."""
        return cls.objects.filter(project=project, number__in={n for n in numbers if n < project.item_count})
