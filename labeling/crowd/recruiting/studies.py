"""Keeping a study in step: with what Prolific says of it, and with whether the project has work to give."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from labeling.crowd.recruiting import prolific
from labeling.crowd.recruiting.prolific import Prolific, RefusedError, number_in, status_of
from labeling.errors import ConflictError
from labeling.hits import budget, supply
from labeling.models import Job, Project, Recruiter, Study, Worker
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue

State = Study.State
LIVE = (State.RECRUITING, State.PAUSED)
STEER_JOB = "steer-study"
BETWEEN_CALLS, AFTER_A_FAULT = timedelta(seconds=10), timedelta(minutes=2)
OFTEN, SELDOM, DAILY = timedelta(seconds=20), timedelta(minutes=10), timedelta(days=1)
# Each status on Prolific as our state, and when to look again. A full study reopens if a submission is returned.
STATUSES = {
    "UNPUBLISHED": (State.DRAFT, OFTEN),
    "PUBLISHING": (State.RECRUITING, BETWEEN_CALLS),
    "SCHEDULED": (State.RECRUITING, OFTEN),
    "ACTIVE": (State.RECRUITING, OFTEN),
    "PAUSED": (State.PAUSED, OFTEN),
    "AWAITING REVIEW": (State.COMPLETED, OFTEN),
    "COMPLETED": (State.COMPLETED, DAILY),
    "DELETED": (State.STOPPED, DAILY),
}
# From the state that we want and Prolific's status, to the action that leads there and the status after it.
ACTIONS = {
    (State.STOPPED.value, "ACTIVE"): ("STOP", "AWAITING REVIEW"),
    (State.STOPPED.value, "PAUSED"): ("STOP", "AWAITING REVIEW"),
    (State.PAUSED.value, "ACTIVE"): ("PAUSE", "PAUSED"),
    (State.RECRUITING.value, "PAUSED"): ("START", "ACTIVE"),
}


def current_study(project: Project) -> Study | None:
    return live_studies(project).order_by("pk").last() or project.studies.order_by("pk").last()


def live_studies(project: Project) -> QuerySet[Study]:
    return project.studies.filter(state__in=LIVE)


def stop_study(study: Study) -> None:
    """Take no more workers. Those at work can finish, and everyone can still be paid."""
    _save(study, stopping=True, not_before=timezone.now())
    reconcile(study)


def replace_api_token(project: Project, token: str) -> None:
    sealed = prolific.seal(token.strip())
    if study := current_study(project):
        Prolific(sealed).study(study.external_id)
    project.studies.update(sealed_token=sealed, not_before=timezone.now())


def steer_studies() -> None:
    """For the sweep: look at each study now and then, and soon after its project has changed."""
    now = timezone.now()
    rested = Q(state__in=[State.DRAFT, *LIVE], looked_at__lt=now - BETWEEN_CALLS)
    for study in Study.objects.filter(Q(not_before__lte=now) | rested, project__deleted=False).select_related(
        "project"
    ):
        wanted = wanted_state(study)
        if study.not_before > now and wanted == study.wanted:
            continue
        with transaction.atomic():
            unchanged = Study.objects.filter(pk=study.pk, not_before=study.not_before)
            if unchanged.update(not_before=now + AFTER_A_FAULT, looked_at=now, wanted=wanted):
                study.project.jobs.filter(kind=STEER_JOB).exclude(state__in=Job.UNFINISHED).delete()
                enqueue(STEER_JOB, study.project, {"study": study.pk}, lane=Job.Lane.MONEY, serial=False)


@job_handler(STEER_JOB)
def steer(attempt: Attempt) -> None:
    for study in attempt.project.studies.filter(pk=attempt.params["study"]):
        try:
            reconcile(study)
            note_submissions(study)
        except ConflictError as error:
            _save(study, error=str(error))
            raise


def reconcile(study: Study) -> None:
    """Record what Prolific says, and let the study recruit only while there is work, since each arrival is paid."""
    status = look_at(study)
    wanted = wanted_state(study)
    if wanted != State.RECRUITING and status in ("PUBLISHING", "SCHEDULED"):
        raise ConflictError("Prolific has not started the study yet, so it cannot be paused or stopped.")
    action, after = ACTIONS.get((wanted, status), ("", status))
    # Whoever else paused it, Prolific or the requester, had a reason that we do not know.
    if action and (action != "START" or study.paused_by_us):
        _save(study, **({"stopping": True} if action == "STOP" else {"paused_by_us": True}))
        Prolific.of(study).move_study(study.external_id, action)
        _record(study, after)


def look_at(study: Study) -> str:
    """Record the study's state and terms as Prolific has them, and return its status."""
    study.refresh_from_db()
    try:
        there = Prolific.of(study).study(study.external_id)
    except RefusedError as error:
        if error.reply_status != 404 or study.state in LIVE:
            raise
        status = "DELETED"
    else:
        if (status := status_of(there)) not in STATUSES:
            raise ConflictError(f"Prolific gives the study a status that we do not know: {status[:40]!r}.")
        _note_terms(study, there)
    _record(study, status)
    return status


def notice_published_drafts(project: Project) -> None:
    """A draft may have gone live since we last looked. One that its token no longer opens is beyond our reach."""
    for draft in project.studies.filter(state=State.DRAFT):
        with suppress(prolific.LockedOutError):
            look_at(draft)


def note_submissions(study: Study) -> None:
    known = list(study.workers.exclude(submission="").values_list("pk", "submission", "submission_status"))
    found = Prolific.of(study).submissions(study.external_id) if known else ()
    statuses = {submission.get("id"): status_of(submission) for submission in found}
    for pk, submission, before in known:
        if statuses.get(submission, before) != before:
            # A payout may have approved it while we read.
            Worker.objects.filter(pk=pk, submission_status=before).update(submission_status=statuses[submission])


def wanted_state(study: Study) -> str:
    project = study.project
    if study.stopping or project.state == Project.State.FINISHED or project.closed:
        return State.STOPPED
    has_work = budget.remaining(project) != 0 and (not project.planning_done or supply.any_open(project))
    takes_them = project.state == Project.State.OPEN and project.recruiter == Recruiter.PROLIFIC
    return State.RECRUITING if has_work and takes_them else State.PAUSED


def _note_terms(study: Study, there: prolific.Json) -> None:
    """They can be edited on Prolific's site. A raised reward holds for everyone, also for those already approved."""
    reward, places = number_in(there, "reward"), number_in(there, "total_available_places")
    if (reward, places) != (study.reward, study.places):
        _save(study, reward=reward, places=places, total=Prolific.of(study).cost(reward, places))
    study.workers.exclude(reward=reward).update(reward=reward)
    if there.get("maximum_allowed_time"):
        _save(study, longest_minutes=number_in(there, "maximum_allowed_time"))


def _record(study: Study, status: str) -> None:
    state, interval = STATUSES[status]
    if study.state == State.STOPPED:
        # Stopping is for good, whatever becomes of the study on Prolific's site.
        _save(study, stopping=True)
    wanted = wanted_state(study)
    if state not in LIVE and wanted == State.STOPPED:
        state, interval = State.STOPPED if study.stopping else state, max(interval, SELDOM)
    now, ours = timezone.now(), study.paused_by_us and state == State.PAUSED
    _save(study, state=state, paused_by_us=ours, error="", wanted=wanted, looked_at=now, not_before=now + interval)


def _save(study: Study, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(study, name, value)
    study.save(update_fields=list(fields))
