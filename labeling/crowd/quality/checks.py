"""A project's HITs with known answers: asking for them, storing them, and saying which items they use."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from labeling.crowd.quality.examples import example_items
from labeling.crowd.quality.marks import places_of
from labeling.errors import InputError
from labeling.hits.kinds import KINDS
from labeling.models import Hit, Job, Project
from labeling.projects import life
from labeling.runtime.jobs.queue import enqueue

Purpose = Hit.Purpose
CHECKS_JOB = life.CHECKS_JOB
PURPOSES = (Purpose.TUTORIAL.value, Purpose.QUALIFICATION.value, Purpose.GOLD.value)
MOST = dict(zip(PURPOSES, (10, 20, 200), strict=True))
SOURCES = {"truth": "Uploaded gold, or the truth column", "review": "Decisions made in review"}
QUALITY_FIELDS = ("auto_pause", "pass_mark", "gold_every")


@dataclass(frozen=True)
class Check:
    purpose: str
    items: list[int]
    truth: list[list[int]]


def update_quality(project: Project, **settings: Any) -> None:
    life.update_project(project, **settings)


def request_checks(
    project: Project, *, source: str = "truth", tutorial: int = 0, qualification: int = 0, gold: int = 0
) -> Job:
    """Queue the job that replaces the project's tutorial, qualification and gold HITs with this many of each."""
    wanted = dict(zip(PURPOSES, (tutorial, qualification, gold), strict=True))
    if source not in SOURCES:
        raise InputError(f"Known answers come from one of: {', '.join(SOURCES)}.")
    for purpose, count in wanted.items():
        if not 0 <= count <= MOST[purpose]:
            raise InputError(f"A project has between 0 and {MOST[purpose]} {purpose} HITs.")
    return enqueue(CHECKS_JOB, project, {"source": source, "wanted": wanted})


def checks_of(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(purpose__in=PURPOSES, truth__isnull=False)


def replace_checks(project: Project, checks: list[Check]) -> None:
    """Call this in a transaction. A HIT that is unchanged stays, so that nobody answers it a second time."""
    life.lock(project)
    used_before, kept = items_used(project), []
    existing = list(checks_of(project))
    step = KINDS[project.kind].first_step(project)
    for check in checks:
        same = (hit for hit in existing if (hit.purpose, hit.truth, hit.step) == (check.purpose, check.truth, step))
        hit = next(same, None) or project.hits.create(
            step=step, purpose=check.purpose, items=check.items, truth=check.truth, slots=0
        )
        kept.append(hit.pk)
    checks_of(project).exclude(pk__in=kept).update(truth=None)
    counts = Counter(check.purpose for check in checks)
    Project.objects.filter(pk=project.pk).update(**{f"{purpose}_hits": counts[purpose] for purpose in PURPOSES})
    if items_used(project) != used_before:
        life.outdate_results(project)


def items_used(project: Project) -> set[int]:
    """The numbers of the items whose truth has taught or screened workers, and which scores must leave out."""
    retired = project.hits.filter(purpose__in=PURPOSES, truth__isnull=True, assignments__isnull=False).distinct()
    known = {item for hit in checks_of(project) for item in places_of(hit)} | example_items(project)
    return known | {item for items in retired.values_list("items", flat=True) for item in items}
