"""What a run publishes. All of it but the decisions is derived, and can be rebuilt from the answers."""

from django.db import models

from labeling.models import Project, StoredFile, User
from labeling.models.items import Start


class Run(models.Model):
    """One aggregation and training. Its rows are staged first, and nothing reads them until it is published."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    # From 1 within the project, given when it is published.
    version = models.PositiveIntegerField(null=True)
    # What it saw: the number of workers' answers, and the project's revision.
    answers = models.PositiveIntegerField()
    revision = models.PositiveIntegerField()
    summary = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    published_at = models.DateTimeField(null=True)
    # An earlier run whose rows of entities this one took over, since it changed only a few of them.
    holder = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="one_run_per_version")]

    def __str__(self) -> str:
        return f"Run {self.version}"

    @property
    def entities(self) -> "models.Manager[Entity]":
        return (Run(pk=self.holder_id) if self.holder_id else self).held_entities


class RunTable(models.Model):
    """A result table, as Parquet: pairs, entities, rankings or workers."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=20)
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.name


class Entity(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="held_entities", db_index=False)
    # The id in entities.csv. It stays the same between runs where the entity does.
    key = models.CharField(max_length=40)
    # Item numbers, with the canonical record first.
    items = models.JSONField()
    # For each item, the votes that it is the same as another member, and that it is not: [[for, against], …]
    votes = models.JSONField(null=True)
    size = models.PositiveIntegerField()
    confidence = models.FloatField()
    name = models.TextField()
    # The members' ids and the start of their text, in lower case.
    search_text = models.TextField()

    class Meta:
        verbose_name_plural = "entities"
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="one_entity_per_key")]
        indexes = [
            # Without the id, PostgreSQL sorts all the ties to find one page.
            models.Index(fields=["run", "confidence", "id"], name="entities_by_confidence"),
            models.Index(fields=["run", "size", "id"], name="entities_by_size"),
        ]

    def __str__(self) -> str:
        return self.name


class DoubtfulPair(models.Model):
    """One of the pairs that a run is least sure of."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="doubtful_pairs")
    # Item numbers.
    left = models.PositiveIntegerField()
    right = models.PositiveIntegerField()
    probability = models.FloatField()
    # [[worker, said same], …]
    votes = models.JSONField()
    # How the requester's rules and decisions contradict each other about these two, if they do.
    contradiction = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return f"Items {self.left} and {self.right}"


class QueryRanking(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="rankings", db_index=False)
    query = models.TextField()
    # Item numbers, best first, and their scores.
    items = models.JSONField()
    scores = models.JSONField()
    # Some of the answers: [[worker, [their rank for each item, or null]], …]
    votes = models.JSONField(null=True)
    confidence = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["run", "confidence", "id"], name="rankings_by_confidence"),
            models.Index(models.F("run"), Start("query"), name="rankings_by_query"),
        ]

    def __str__(self) -> str:
        return self.query


class Decision(models.Model):
    """A requester's own ruling. It binds every later run, and a later ruling on a pair or query replaces it."""

    class Action(models.TextChoices):
        MERGE = "merge"
        SPLIT = "split"
        CONFIRM = "confirm"
        RANK = "rank"

    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    # Lists of item numbers: the same thing within a list, and different things across lists.
    # To rank, one list: a query's candidates, best first.
    groups = models.JSONField()
    # The project's revision once this was decided. A run that saw an earlier one knew nothing of it.
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Decision {self.pk}"
