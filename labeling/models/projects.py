from typing import Any

from django.db import models
from django.utils import timezone

from labeling.models.crowd import CrowdSettings, between
from labeling.models.users import User
from labeling.secrets import new_link_key


class Projects(models.QuerySet["Project"]):
    def update(self, **fields: Any) -> int:
        return super().update(**{"changed_at": timezone.now()} | fields)


class Project(CrowdSettings):
    """Jobs and workers write to this row too, so change it through `labeling.projects.life`, never by a whole save."""

    class Kind(models.TextChoices):
        CLUSTERING = "clustering", "Group records or pages that are the same thing"
        RANK5 = "rank5", "Rank up to 5 candidates for each query"
        RANK10 = "rank10", "Rate and rank up to 10 candidates for each query"

    class Design(models.TextChoices):
        ADAPTIVE = "adaptive", "Adaptive: ask only what is in doubt"
        RANDOM = "random", "Random: ask about everything equally"

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        FINISHED = "finished"

    class FirstOrder(models.TextChoices):
        OWN = "own", "The worker's own ratings, in one sitting"
        CROWD = "crowd", "The crowd's ratings, in a second HIT"

    class Prefer(models.TextChoices):
        BALANCE = "balance", "Neither: they are equally bad"
        PRECISION = "precision", "A false merge: merge only what is nearly sure"
        RECALL = "recall", "A missed match: merge what is plausible"

    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.CLUSTERING)
    design = models.CharField(max_length=20, choices=Design, default=Design.ADAPTIVE)
    question = models.CharField(
        max_length=300, blank=True, help_text="Stands above each HIT. Leave it blank for the usual wording."
    )
    instructions = models.TextField(
        max_length=20_000, blank=True, help_text="Plain text that workers read before their first HIT."
    )
    hit_size = models.PositiveSmallIntegerField("items per HIT (n)", default=10, validators=between(2, 50))
    hits_per_item = models.PositiveSmallIntegerField(
        "HITs per item (V)", default=5, validators=between(1, 100), help_text="For the random design only."
    )
    workers_per_hit = models.PositiveSmallIntegerField(
        "workers per HIT (R)",
        default=5,
        validators=between(1, 1000),
        help_text="The adaptive design asks at most this many.",
    )
    first_order = models.CharField(
        "Rank-10's order to correct", max_length=10, choices=FirstOrder, default=FirstOrder.OWN
    )
    budget = models.PositiveIntegerField(
        null=True, blank=True, validators=between(1, 10**9), help_text="The most answers to pay for."
    )
    target_quality = models.FloatField(
        null=True,
        blank=True,
        validators=between(0.5, 1),
        help_text="The adaptive design stops once its estimate of quality reaches this, such as 0.95.",
    )
    train_after = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=between(1, 10**9),
        help_text="Answers before the first results. Blank means a fifth of those planned.",
    )
    duplicate_free_sources = models.JSONField(
        default=list, blank=True, help_text="Sources in which no two items are the same thing."
    )
    prefer = models.CharField("which mistake is worse", max_length=10, choices=Prefer, default=Prefer.BALANCE)
    golden_rules = models.JSONField(
        default=dict, blank=True, help_text="For columns of the golden records, how their value is chosen."
    )
    column_types = models.JSONField(
        default=dict, blank=True, help_text="The types of those columns whose values suggest the wrong one."
    )
    apart_if_different = models.JSONField(
        default=list, blank=True, help_text="Items with different values in one of these columns are never one entity."
    )
    same_if_equal = models.JSONField(
        default=list, blank=True, help_text="Items with the same value in one of these columns are always one entity."
    )
    seed = models.PositiveIntegerField(default=0)

    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, editable=False)
    key = models.CharField(max_length=32, unique=True, default=new_link_key, editable=False)
    # [{"name": …, "role": …}] in the file's order; `labeling.tables` names the roles.
    columns = models.JSONField(default=list, editable=False)
    # The requester's rulings that models and workers are shown: [item number, item number, whether they are the same].
    examples = models.JSONField(default=list, editable=False)
    # Items numbered from here up are still being imported, and nothing may look at them.
    item_count = models.PositiveIntegerField(default=0, editable=False)
    gone_count = models.PositiveIntegerField(default=0, editable=False)
    # Grows when items change or go.
    edition = models.PositiveIntegerField(default=0, editable=False)
    # The sources that came as files: [{"name": …, "id_column": …, "columns": […]}]
    origins = models.JSONField(default=list, blank=True, editable=False)
    # The items that the design has taken into account.
    planned_items = models.PositiveIntegerField(default=0, editable=False)
    # The items that it had finished with when more arrived. It asks nothing more about those alone.
    settled_items = models.PositiveIntegerField(default=0, editable=False)
    planned_answers = models.PositiveBigIntegerField(default=0, editable=False)
    # True once the design will make no more HITs.
    planning_done = models.BooleanField(default=False, editable=False)
    # True once the requester has ended the labeling early.
    closed = models.BooleanField(default=False, editable=False)
    # True while a job removes its rows. Nobody can see it any more.
    deleted = models.BooleanField(default=False, editable=False)
    # Leases and paid answers, kept up only while there is a budget.
    spent = models.PositiveIntegerField(default=0, editable=False)
    # Grows when anything but a worker's new answer changes what the results should be.
    revision = models.PositiveIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    launched_at = models.DateTimeField(null=True, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)
    # Set by every write, so that the sweep can tell which projects to look at.
    changed_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = Projects.as_manager()

    def __str__(self) -> str:
        return self.name

    def save(self, *, update_fields: Any = None, **options: Any) -> None:
        self.changed_at = timezone.now()
        super().save(update_fields=update_fields and [*update_fields, "changed_at"], **options)

    @property
    def is_adaptive(self) -> bool:
        return self.design == self.Design.ADAPTIVE

    @property
    def present_count(self) -> int:
        """How many items there are now. `item_count` also numbers those that are gone."""
        return self.item_count - self.gone_count

    @property
    def worker_path(self) -> str:
        return f"/w/{self.key}/"

    def columns_with(self, *roles: str) -> list[str]:
        return [column["name"] for column in self.columns if column["role"] in roles]


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        REVIEWER = "reviewer"
        VIEWER = "viewer"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"
