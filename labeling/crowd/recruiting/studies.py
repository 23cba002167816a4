"""A Prolific study's life: drafting it, publishing it, and keeping it in step with the project."""

from contextlib import suppress
from datetime import timedelta
from secrets import token_hex

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from labeling.crowd.pay.earnings import money, reward
from labeling.crowd.recruiting import prolific
from labeling.crowd.recruiting.arrivals import PROLIFIC_PARAMETERS
from labeling.crowd.recruiting.prolific import Prolific, status_of
from labeling.errors import ConflictError, InputError
from labeling.hits import budget, supply
from labeling.models import Job, Project, Recruiter, Study
from labeling.projects import life
from labeling.projects.links import is_local
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue

State = Study.State
LIVE = (State.RECRUITING, State.PAUSED)
STEER_JOB = "steer-study"
MOST_PLACES, MOST_MINUTES = 10_000, 24 * 60
BETWEEN_CALLS, AFTER_A_FAULT = timedelta(seconds=10), timedelta(minutes=2)
# From the state that we want and Prolific's status, to the action that leads there.
ACTIONS = {
    (State.STOPPED.value, "ACTIVE"): "STOP",
    (State.STOPPED.value, "PAUSED"): "STOP",
    (State.PAUSED.value, "ACTIVE"): "PAUSE",
    (State.RECRUITING.value, "PAUSED"): "START",
}


def current_study(project: Project) -> Study | None:
    return project.studies.order_by("pk").last()


def live_studies(project: Project) -> QuerySet[Study]:
    return project.studies.filter(state__in=LIVE)


def create_study(
    project: Project, *, token: str, worker_url: str, places: int, minutes: int, description: str
) -> Study:
    """A draft on Prolific, which costs nothing. From here on the project takes Prolific's workers only."""
    # Only a stand-in for Prolific on this machine could follow such a link.
    if is_local(worker_url) and not is_local(settings.PROLIFIC_API):
        raise ConflictError("Prolific's workers could not reach this server. Set CROWDLINK_PUBLIC_URL first.")
    _notice_published_drafts(project)
    if live_studies(project).exists():
        raise ConflictError("This project has a study under way. Stop it before you create another.")
    if not reward(project):
        raise ConflictError(
            "Set the pay per HIT, and how many HITs Prolific's reward covers, before you create a study."
        )
    if not (1 <= places <= MOST_PLACES and 1 <= minutes <= MOST_MINUTES and description.strip()):
        raise InputError(f"A study needs a description, 1 to {MOST_PLACES:,} places and 1 to {MOST_MINUTES:,} minutes.")
    sealed, code = prolific.seal(token.strip()), token_hex(4).upper()
    api = Prolific(sealed)
    total = api.cost(reward(project), places)
    draft = api.create_study(_draft(project, worker_url, code, places, minutes, description))
    if (currency := draft.get("currency_code") or project.currency) != project.currency:
        raise ConflictError(f"Your Prolific account pays in {currency}. Make that the project's currency first.")
    with transaction.atomic():
        life.update_project(project, recruiter=Recruiter.PROLIFIC)
        project.studies.filter(state=State.DRAFT).update(state=State.STOPPED)
        terms = {"places": places, "reward": reward(project), "total": total}
        return project.studies.create(external_id=draft["id"], sealed_token=sealed, completion_code=code, **terms)


def publish_study(study: Study, total: int) -> None:
    """Start recruiting, which locks `total` in the Prolific account. It is safe to call again after any fault."""
    project, api = study.project, Prolific.of(study)
    if study.state != State.DRAFT:
        raise ConflictError("This study is no longer a draft.")
    if _wanted(project) != State.RECRUITING:
        raise ConflictError("Workers would find nothing to do. Launch the project, for Prolific's workers, first.")
    there = api.study(study.external_id)
    if status_of(there) == "UNPUBLISHED":
        if not round(there["reward"]) == study.reward == reward(project):
            raise ConflictError("The reward has changed since the study was created. Create the study again.")
        # The draft can be edited on Prolific's site.
        study.places = round(there["total_available_places"])
        study.total = api.cost(study.reward, study.places)
        study.save(update_fields=["places", "total"])
        _check_affordable(study, total)
        api.move_study(study.external_id, "PUBLISH")
    _record(study, State.RECRUITING)


def stop_study(study: Study) -> None:
    """Take no more workers. Those at work can finish, and everyone can still be paid."""
    _steer(study, State.STOPPED)


def replace_api_token(project: Project, token: str) -> None:
    sealed = prolific.seal(token.strip())
    if study := current_study(project):
        Prolific(sealed).study(study.external_id)
    project.studies.update(sealed_token=sealed, not_before=timezone.now())


def steer_studies() -> None:
    """For the sweep: a study recruits only while its project has work, since each arrival must be paid."""
    due = Study.objects.filter(state__in=LIVE, not_before__lte=timezone.now())
    for study in due.select_related("project"):
        if _wanted(study.project) != study.state:
            with transaction.atomic():
                if due.filter(pk=study.pk).update(not_before=timezone.now() + AFTER_A_FAULT):
                    enqueue(STEER_JOB, study.project, {"study": study.pk}, lane=Job.Lane.NETWORK, serial=False)


@job_handler(STEER_JOB)
def steer(attempt: Attempt) -> None:
    for study in live_studies(attempt.project).filter(pk=attempt.params["study"]):
        try:
            _steer(study, _wanted(attempt.project))
        except ConflictError as error:
            Study.objects.filter(pk=study.pk).update(error=str(error))
            raise


def _notice_published_drafts(project: Project) -> None:
    """A draft may be live without our knowing: published on Prolific's site, or by a call whose reply was lost."""
    for draft in project.studies.filter(state=State.DRAFT):
        # It may have been deleted there.
        with suppress(prolific.RefusedError):
            if status_of(Prolific.of(draft).study(draft.external_id)) != "UNPUBLISHED":
                _record(draft, State.RECRUITING)


def _steer(study: Study, wanted: str) -> None:
    api = Prolific.of(study)
    status = status_of(api.study(study.external_id))
    if status in ("PUBLISHING", "SCHEDULED"):
        raise ConflictError("Prolific has not started the study yet, so it cannot be paused or stopped.")
    if action := ACTIONS.get((wanted, status)):
        api.move_study(study.external_id, action)
    _record(study, wanted)


def _record(study: Study, state: str) -> None:
    # Stopping is for good, whatever a job that began before it goes on to report.
    row = Study.objects.filter(pk=study.pk).exclude(state=State.STOPPED)
    row.update(state=state, error="", not_before=timezone.now() + BETWEEN_CALLS * (state == State.PAUSED))
    study.refresh_from_db()


def _wanted(project: Project) -> str:
    if project.state == Project.State.FINISHED or project.closed or project.deleted:
        return State.STOPPED
    has_work = budget.remaining(project) != 0 and (not project.planning_done or supply.any_open(project))
    takes_them = project.state == Project.State.OPEN and project.recruiter == Recruiter.PROLIFIC
    return State.RECRUITING if has_work and takes_them else State.PAUSED


def _check_affordable(study: Study, confirmed: int) -> None:
    project = study.project
    if confirmed != study.total:
        raise ConflictError(f"The total is {money(project, study.total)}. Confirm that amount to publish the study.")
    covered, left = study.places * project.covered_hits, budget.remaining(project)
    if left is not None and covered > left:
        raise ConflictError(f"The rewards pay for {covered:,} answers, and the budget has {left:,} left.")


def _draft(project: Project, worker_url: str, code: str, places: int, minutes: int, description: str) -> prolific.Json:
    query = "&".join(f"{name}={{{{%{name}%}}}}" for name in PROLIFIC_PARAMETERS)
    return {
        "name": project.name,
        "description": description,
        "external_study_url": f"{worker_url}?{query}",
        "prolific_id_option": "url_parameters",
        # Not approved automatically: money moves only when the requester confirms it.
        "completion_codes": [{"code": code, "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}],
        "total_available_places": places,
        "estimated_completion_time": minutes,
        "reward": reward(project),
        "filters": [],
    }
