"""A project's jobs, in words."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from crowdlink.applying import APPLY_JOB
from labeling.items.imports.trials import TRIAL_JOB
from labeling.models import Job, Project
from labeling.runtime.jobs.recovery import NO_WORKER, job_workers_alive, waiting_reason

LABELS = {
    "import-items": "Import of items",
    "import-queries": "Import of queries and names",
    "import-gold": "Import of gold",
    "import-answers": "Import of answers",
    "import-pairs": "Import of candidate pairs",
    "import-scores": "Import of a matcher's scores",
    "import-archive": "Import of the archive",
    "correct-item": "Correcting an item",
    "copy-items": "Copying the items",
    "fetch-pages": "Fetching pages",
    "launch": "Making the HITs",
    "change-overlap": "Changing the workers per HIT",
    "make-checks": "Making HITs with known answers",
    APPLY_JOB: "Applying the model",
    "run": "Working out the results",
    "compare": "Comparing the methods",
}
# These come and go by themselves, and are news only when they go wrong.
ROUTINE = {
    "plan": "Planning the next HITs",
    "screen": "Checking the workers",
    "steer-study": "Asking Prolific about the study",
    "model-work": "A language model at work",
}
# How long an import that has ended is mentioned.
GOOD_NEWS, BAD_NEWS = timedelta(minutes=1), timedelta(hours=1)


@dataclass(frozen=True)
class JobLine:
    job: Job
    waiting: str = ""

    @property
    def label(self) -> str:
        return (LABELS | ROUTINE).get(self.job.kind) or self.job.kind.replace("-", " ").capitalize()


@dataclass(frozen=True)
class Notices:
    trouble: str
    lines: list[JobLine]


def latest_jobs(project: Project) -> list[JobLine]:
    """The latest of each kind, newest first."""
    return [JobLine(job, waiting_reason(job)) for job in _latest_by_kind(project)]


def job_notices(project: Project, *, with_imports: bool = False, applying: bool = False) -> Notices:
    """The jobs that are under way or have failed, and `with_imports` the imports that have just ended."""
    latest = [job for job in _latest_by_kind(project) if applying or job.kind != APPLY_JOB]
    # An import is news only until the requester takes their next step.
    last_step = next((job for job in latest if job.kind == "launch" or job.kind.startswith("import-")), None)
    jobs = [job for job in latest if _worth_telling(job, with_imports, job == last_step)]
    lines = [JobLine(job, waiting_reason(job)) for job in reversed(jobs)]
    told = any(line.waiting == NO_WORKER for line in lines)
    needs_jobs = project.state in (Project.State.OPEN, Project.State.PAUSED)
    return Notices(NO_WORKER if needs_jobs and not told and not job_workers_alive() else "", lines)


def _latest_by_kind(project: Project) -> list[Job]:
    last = project.jobs.exclude(kind__in=["shard", TRIAL_JOB]).values("kind").annotate(last=Max("pk")).values("last")
    latest: dict[str, Job] = {}
    for job in Job.objects.filter(pk__in=last).defer("params").order_by("-pk"):
        # Items come by either of two jobs, and one that succeeds mends the other's failure.
        latest.setdefault("import-items" if job.kind == "import-queries" else job.kind, job)
    return list(latest.values())


def _worth_telling(job: Job, with_imports: bool, is_last_step: bool) -> bool:
    age = timezone.now() - (job.finished_at or job.created_at)
    if job.state == Job.State.DONE:
        return with_imports and is_last_step and age < GOOD_NEWS and "rows" in job.result
    if job.state == Job.State.FAILED and job.kind.startswith("import-"):
        # A refused file changed nothing, so it is not held against the project for ever.
        return with_imports and age < BAD_NEWS
    return job.kind in LABELS or (job.kind in ROUTINE and bool(job.error))
