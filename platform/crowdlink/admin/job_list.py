"""A project's jobs, in words."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby

from django.db.models import QuerySet
from django.utils import timezone

from labeling.jobs.recovery import NO_WORKER, job_workers_alive, waiting_reason
from labeling.models import Job, Project

LABELS = {
    "import-items": "Import of items",
    "import-queries": "Import of queries and names",
    "import-gold": "Import of gold",
    "import-answers": "Import of answers",
    "import-pairs": "Import of candidate pairs",
    "import-scores": "Import of a matcher's scores",
    "import-archive": "Import of the archive",
    "copy-items": "Copying the items",
    "fetch-pages": "Fetching pages",
    "launch": "Making the HITs",
    "plan": "Planning the next HITs",
    "run": "Working out the results",
}
LOOKED_AT = 30
# An import that went well is mentioned for this long.
NEWS = timedelta(minutes=2)


@dataclass(frozen=True)
class JobLine:
    job: Job
    waiting: str = ""

    @property
    def label(self) -> str:
        return LABELS.get(self.job.kind) or self.job.kind.replace("-", " ").capitalize()


@dataclass(frozen=True)
class Notices:
    trouble: str
    lines: list[JobLine]


def latest_jobs(project: Project, count: int = 10) -> list[JobLine]:
    """Of a string of like jobs that went well, such as the planner's rounds, only the last."""
    alike = groupby(_newest(project)[:LOOKED_AT], lambda job: job.kind if job.state == Job.State.DONE else job.pk)
    jobs = [next(string) for _, string in alike]
    return [JobLine(job, waiting_reason(job)) for job in jobs[:count]]


def job_notices(project: Project, *, with_imports: bool = False) -> Notices:
    """The latest job of each kind, if it is under way or has failed, or `with_imports` has just imported a file."""
    latest: dict[str, Job] = {}
    for job in _newest(project).filter(kind__in=LABELS)[:LOOKED_AT]:
        # Items come by either of two jobs, and one that succeeds mends the other's failure.
        latest.setdefault("import-items" if job.kind == "import-queries" else job.kind, job)
    jobs = (job for job in reversed(latest.values()) if with_imports or job.state != Job.State.DONE)
    lines = [JobLine(job, waiting_reason(job)) for job in jobs if _worth_telling(job)]
    told = any(line.waiting == NO_WORKER for line in lines)
    needs_jobs = project.state in (Project.State.OPEN, Project.State.PAUSED)
    return Notices(NO_WORKER if needs_jobs and not told and not job_workers_alive() else "", lines)


def _newest(project: Project) -> QuerySet[Job]:
    return project.jobs.exclude(kind="shard").defer("params").order_by("-pk")


def _worth_telling(job: Job) -> bool:
    if job.state == Job.State.DONE:
        return "rows" in job.result and (job.finished_at or job.created_at) > timezone.now() - NEWS
    # Planning comes and goes every few seconds, and is news only when it goes wrong.
    return job.kind != "plan" or bool(job.error)
