from django.db import models

from labeling.models.projects import Project


class StoredFile(models.Model):
    """An upload, a table or a model. It lives in the database, so that processes need share no disk."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="files", null=True)
    # Such as "upload", "gold" or "run 7".
    holds = models.CharField(max_length=50, db_column="role")
    name = models.TextField(blank=True)
    size = models.PositiveBigIntegerField(default=0)
    # A file that is not kept is being written or awaits its job. The sweep deletes it after a day.
    kept = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or self.holds


class Chunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk}"
