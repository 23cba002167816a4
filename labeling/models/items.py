from collections.abc import Iterable

from django.db import models

from labeling.models.projects import Project


class Item(models.Model):
    """A record or a page. In a ranking project it is one candidate, and its block is its query."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    # From 0 within the project, in the order of import. HITs, answers and results name items by it.
    number = models.PositiveIntegerField()
    external_id = models.TextField()
    block = models.TextField(blank=True)
    # Column name to text, for every column of the file. A ranking item has "query" and "candidate".
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_item_per_number")]

    def __str__(self) -> str:
        return self.external_id

    @classmethod
    def visible(cls, project: Project) -> "models.QuerySet[Item]":
        """The project's items, without those of an import that is still being staged."""
        return cls.objects.filter(project=project, number__lt=project.item_count)

    @classmethod
    def numbered(cls, project: Project, numbers: Iterable[int]) -> "models.QuerySet[Item]":
        """Those of the visible items. Given `visible`'s range as well, SQLite would walk it instead of seeking."""
        return cls.objects.filter(project=project, number__in={n for n in numbers if n < project.item_count})
