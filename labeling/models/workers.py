from django.db import models

from labeling.models.crowd import Recruiter
from labeling.models.projects import Project
from labeling.models.recruiting import Study
from labeling.models.users import User


class Worker(models.Model):
    """A person or a language model in one project. An outside id opens nothing: that takes the token we issued."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="workers", db_index=False)
    name = models.CharField("id", max_length=200)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    simulated = models.BooleanField(default=False)
    # A language model. It keeps the mark where its `ModelWorker` has stayed behind, as in an archive.
    is_model = models.BooleanField(default=False, editable=False)
    # One of the project's own people, who chose "Label it myself". Their answers say what "the same" means here.
    requester = models.BooleanField(default=False, editable=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", editable=False)
    # Every answer stored; those to the tutorial and the qualification test; and those that hold a slot.
    answers = models.PositiveIntegerField(default=0, editable=False)
    warm_ups = models.PositiveIntegerField(default=0, editable=False)
    counted = models.PositiveIntegerField(default=0, editable=False)
    # Of the warm-ups, those to the qualification test, which is paid.
    tests = models.PositiveIntegerField(default=0, editable=False)
    skips = models.PositiveIntegerField(default=0, editable=False)
    # The last HIT that they dealt with. The search for the next starts there, whatever lies behind it.
    cursor = models.PositiveBigIntegerField(default=0, editable=False)
    joined_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True, editable=False)
    # When they last asked for a HIT and there was none for them.
    idle_at = models.DateTimeField(null=True, editable=False)
    # When they were first told to wait (paid workers only) or that they had finished, since their last answer.
    waiting_since = models.DateTimeField(null=True, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)

    # How they came.
    recruiter = models.CharField(max_length=10, choices=Recruiter, default=Recruiter.OPEN, editable=False)
    # The number of the audit whose link they came by. They get its HITs and no others.
    audit = models.PositiveIntegerField(null=True, editable=False)
    consented = models.BooleanField(default=False, editable=False)
    # A keyed hash of the network that they joined from. Blank if an invitation or Prolific vouches for them.
    address = models.CharField(max_length=16, blank=True, editable=False)
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="workers", editable=False)
    # Their submission on Prolific and its last known status there, which is not the same as finishing here.
    submission = models.CharField(max_length=64, blank=True, editable=False)
    submission_status = models.CharField(max_length=30, blank=True, editable=False)
    # When they should hand in, so that Prolific does not time them out.
    leave_by = models.DateTimeField(null=True, editable=False)

    qualified = models.BooleanField(default=False, editable=False)
    paused = models.BooleanField(default=False, editable=False)
    # Screening paused them, and the project still waits for others to do their HITs.
    auto_paused = models.BooleanField(default=False, editable=False)
    pause_reason = models.TextField(blank=True, editable=False)
    # The requester reversed a pause, so only the requester may pause them again.
    trusted = models.BooleanField(default=False, editable=False)
    # Others' answers tell much more, so this worker gets a HIT only while those are away.
    in_reserve = models.BooleanField(default=False, editable=False)
    # Sentences on what looks odd in their answers.
    flags = models.JSONField(default=list, editable=False)
    # Screening looks at them again when they have this many answers.
    screen_at = models.PositiveIntegerField(default=3, editable=False)

    # In cents: what `priced` of their answers have earned, and the fixed reward of the service that sent them.
    earned = models.PositiveBigIntegerField(default=0, editable=False)
    priced = models.PositiveIntegerField(default=0, editable=False)
    reward = models.PositiveIntegerField(default=0, editable=False)
    withheld = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_worker_per_id")]
        indexes = [models.Index(fields=["project", "address"], name="workers_by_address")]

    def __str__(self) -> str:
        return self.name

    @property
    def hits_done(self) -> int:
        """Work and gold."""
        return self.answers - self.warm_ups

    @property
    def tasks_done(self) -> int:
        """As the worker sees it: all but the practice."""
        return self.hits_done + self.tests
