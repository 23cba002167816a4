from django.db import models

from labeling.models.projects import Project
from labeling.models.workers import Worker


class ItemReport(models.Model):
    """A worker's word that an item is broken."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="item_reports")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="item_reports", db_index=False)
    # The item's number.
    item = models.PositiveIntegerField()
    reason = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "item"], name="one_report_per_item")]

    def __str__(self) -> str:
        return f"Report on item {self.item}"
