"""A project's life: creating, changing, launching, pausing and closing it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from labeling.contents.golden_rules import golden_rules
from labeling.contents.items import checked_guide
from labeling.errors import ConflictError, InputError
from labeling.hits import budget
from labeling.hits.kinds import goal_of
from labeling.hits.overlap import apply_overlap
from labeling.maths.guide import GUIDE_FIELDS, Guide
from labeling.maths.items import check_sources
from labeling.models import Job, Membership, Project, User
from labeling.projects.frames.items import guide_of, roles_of
from labeling.projects.item_counts import MOST_SOURCES, source_names
from labeling.runtime.jobs.queue import enqueue_once

State = Project.State
LAUNCH_JOB, CHECKS_JOB = "launch", "make-checks"
FIXED_AT_LAUNCH = {"design", "first_order", "seed"}
FIXED_AT_LAUNCH_IF_RANDOM = {"hit_size", "hits_per_item"}
CHANGE_THE_PLAN = {"workers_per_hit", "budget", "target_quality", *GUIDE_FIELDS}
CHANGE_THE_RESULTS = {"columns", "prefer", "duplicate_free_sources", *GUIDE_FIELDS}


@transaction.atomic
def create_project(owner: User, **settings: Any) -> Project:
    project = Project(**settings)
    _validate(project)
    project.save()
    Membership.objects.create(project=project, user=owner, role=Membership.Role.OWNER)
    return project


@transaction.atomic
def update_project(project: Project, **settings: Any) -> None:
    """Change settings, and bring the HITs and the state into line with them."""
    lock(project)
    changed = {name for name, value in settings.items() if getattr(project, name) != value}
    _check_changeable(project, changed)
    first_budget = "budget" in changed and project.budget is None
    for name in changed:
        setattr(project, name, settings[name])
    _validate(project)
    if "duplicate_free_sources" in changed and project.item_count:
        _check_sources(project)
    if project.item_count:
        checked_guide(Guide.of({name: settings[name] for name in changed}), roles_of(project))
    if "golden_rules" in changed:
        golden_rules(project.golden_rules, roles_of(project), source_names(project))
    if first_budget:
        budget.wait_for_claims(project)
    project.save(update_fields=changed)
    if "workers_per_hit" in changed:
        # A claim that now waits for the budget may hold one of the HITs.
        apply_overlap(project, later=first_budget)
    if "budget" in changed:
        budget.recount(project)
    if changed & CHANGE_THE_RESULTS:
        outdate_results(project)
    if changed & (CHANGE_THE_PLAN - {"budget"}):
        Project.objects.filter(pk=project.pk).update(settled_items=0)
    if changed & CHANGE_THE_PLAN:
        reopen(project)
    project.refresh_from_db()


def fixed_settings(project: Project) -> set[str]:
    """Those that the project's HITs were made from."""
    if project.state == State.DRAFT:
        return set()
    return FIXED_AT_LAUNCH if project.is_adaptive else FIXED_AT_LAUNCH | FIXED_AT_LAUNCH_IF_RANDOM


def request_launch(project: Project) -> Job:
    """Queue the job that makes the HITs and opens the project, or opens it again."""
    importing = project.jobs.filter(state__in=Job.UNFINISHED).exclude(kind=LAUNCH_JOB).exclude(lane=Job.Lane.SLOW)
    if not importing.exists():
        check_launchable(project)
    job = enqueue_once(LAUNCH_JOB, project)
    Job.objects.filter(pk=job.pk).update(overruled=False)
    return job


def check_launchable(project: Project) -> None:
    if not project.present_count:
        raise ConflictError("The project has no items. Upload a file before you launch it.")
    if not goal_of(project).card_columns(project):
        raise ConflictError("Workers would see nothing. Choose at least one column to show them.")
    _check_sources(project)
    guide_of(project)


def open_(project: Project) -> None:
    """The launch job's last step. A pause or a close that was asked for since then stands."""
    if project.jobs.filter(kind=LAUNCH_JOB, state=Job.State.RUNNING, overruled=True).exists():
        return
    launched_at = project.launched_at or timezone.now()
    _move(project, list(State), "", state=State.OPEN, closed=False, launched_at=launched_at, finished_at=None)


@transaction.atomic
def pause(project: Project) -> None:
    _overrule_launches(project)
    _move(project, [State.OPEN, State.PAUSED], "Only an open project can be paused.", state=State.PAUSED)


def resume(project: Project) -> None:
    _move(project, [State.OPEN, State.PAUSED], "Only a paused project can be resumed.", state=State.OPEN)


@transaction.atomic
def close(project: Project) -> None:
    """Hand out no more HITs. The project finishes with the answers that it has."""
    _overrule_launches(project)
    refusal = "Only an open or paused project can be closed."
    _move(project, [State.OPEN, State.PAUSED], refusal, state=State.OPEN, closed=True)


def reopen(project: Project) -> None:
    """There may be more to ask: let the design look again, even if the project had finished."""
    row = Project.objects.filter(pk=project.pk, closed=False)
    row.update(planning_done=False)
    row.filter(state=State.FINISHED).update(state=State.OPEN, finished_at=None)


def settle_items(project: Project) -> None:
    """Call this before items change. If the design had asked all that it wanted to, that work is not bought again."""
    ran_out = project.budget is not None and project.spent >= project.budget
    if project.planning_done and not ran_out and not project.closed:
        Project.objects.filter(pk=project.pk).update(settled_items=project.planned_items)


def outdate_results(project: Project) -> None:
    """Something other than a new answer bears on the results, so the sweep will start a run."""
    Project.objects.filter(pk=project.pk).update(revision=F("revision") + 1)


def answer_count(project: Project, counter: str = "answers") -> int:
    """Workers' answers so far, or with "counted" those that hold a slot."""
    return project.workers.aggregate(total=Sum(counter))["total"] or 0


def lock(project: Project) -> None:
    """Read the project afresh and hold its row until the transaction ends. Rows that refer to it can still be added."""
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))


def _overrule_launches(project: Project) -> None:
    project.jobs.filter(kind=LAUNCH_JOB, state__in=Job.UNFINISHED).update(overruled=True)


def _move(project: Project, allowed: list[State], refusal: str, **fields: Any) -> None:
    if not Project.objects.filter(pk=project.pk, state__in=allowed).update(**fields):
        raise ConflictError(refusal)
    project.refresh_from_db()


def _check_changeable(project: Project, changed: set[str]) -> None:
    if "kind" in changed and project.item_count:
        raise ConflictError("The kind of task cannot change once there are items. Start a new project.")
    if fixed := changed & fixed_settings(project):
        raise ConflictError(f"The HITs are made, so {' and '.join(sorted(fixed))} can no longer change.")


def _check_sources(project: Project) -> None:
    if project.duplicate_free_sources and len(sources := source_names(project)) < MOST_SOURCES:
        check_sources(project.duplicate_free_sources, sources)


def _validate(project: Project) -> None:
    try:
        project.clean_fields(exclude=["launched_at", "finished_at", "columns"])
    except ValidationError as error:
        raise InputError(" ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())) from error
    if Guide.of(vars(project)) and not goal_of(project).has_column_roles:
        raise InputError("Types and rules are for the columns of clustering projects.")
    sources = project.duplicate_free_sources
    if not isinstance(sources, list) or not all(isinstance(source, str) for source in sources):
        raise InputError("duplicate_free_sources: Give a list of the sources' names.")
