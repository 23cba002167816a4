"""Letting a person in. Every way of joining a project over HTTP ends here."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from labeling.crowd import joining
from labeling.crowd.pay import earnings
from labeling.crowd.pay.payouts import withhold
from labeling.crowd.recruiting import addresses, invitations
from labeling.crowd.recruiting.arrivals import Arrival, arrival_of, id_parameters
from labeling.errors import ConflictError, InputError
from labeling.models import Project, Recruiter, Study, Worker

SHORTEST_ATTEMPT = 16
# Of the time that Prolific allows. The rest is for reading before they join, the last HIT, and handing in.
USABLE_TIME = 0.7


@dataclass(frozen=True)
class Welcome:
    """What the page before joining shows."""

    consent: str
    # What the project's own link promises, and what a personal invitation does.
    pay: str
    invited_pay: str
    # The parts of a link that name a person, so that a browser can keep a token for each.
    id_parameters: list[str]


def welcome(project: Project) -> Welcome:
    pay, invited_pay = earnings.terms(project, project.recruiter), earnings.terms(project, Recruiter.INVITED)
    return Welcome(project.consent, pay, invited_pay, id_parameters(project))


def admit(
    project: Project,
    *,
    name: str = "",
    arrival: Mapping[str, str] | None = None,
    consent: bool = False,
    simulated: bool = False,
    address: str = "",
    attempt: str = "",
) -> tuple[Worker, str]:
    """The worker and a token. `arrival` holds the link's parameters, and an id there overrides `name`.

    `attempt` is a random text of the caller's. Sending it again, after a lost reply, gives the same worker.
    """
    came = arrival_of(project, arrival or {})
    name = came.name or joining.checked_id(name)
    invitations.check_not_shut_out(project, name)
    if came.is_vouched_for:
        return _admit_known_person(project, came, consent=consent, simulated=simulated)
    token = token_for(project, attempt, name)
    if token and (worker := joining.worker_for_token(project.key, token)):
        return worker, token
    if name and project.invitations.filter(name=name, revoked_at=None).exists():
        raise ConflictError("This id has a personal invitation. Open that link instead.")
    fields = _new_worker(project, came, consent=consent, simulated=simulated)
    key = addresses.address_key(project, address)
    addresses.check_room(project, key, paid=earnings.is_paid(project, came.recruiter))
    return joining.join(project, name, token=token, address=key, **fields)


def forget(worker: Worker) -> None:
    """Drop what recruiting knows of a person. Call it before their id is erased, after which they cannot be paid."""
    worker.project.invitations.filter(name=worker.name).delete()
    worker.item_reports.update(reason="")
    worker.payments.update(submission="")
    Worker.objects.filter(pk=worker.pk).update(address="", submission="", user=None)
    withhold(worker, True)


@transaction.atomic
def _admit_known_person(project: Project, came: Arrival, *, consent: bool, simulated: bool) -> tuple[Worker, str]:
    if came.invitation:
        invitations.use(came.invitation)
    if came.study:
        # It was published on Prolific's own site, or the reply to our call was lost.
        project.studies.filter(pk=came.study.pk, state=Study.State.DRAFT).update(state=Study.State.RECRUITING)
    worker = project.workers.filter(name=came.name).first()
    if worker is None:
        return joining.join(project, came.name, **_new_worker(project, came, consent=consent, simulated=simulated))
    if came.study and worker.submission != came.submission:
        # Prolific vouches for the participant, not for someone else who typed that id; and a second
        # submission would earn a second reward for the same work.
        raise ConflictError("You have taken part in this project before. Please return this submission on Prolific.")
    if came.invitation and worker.recruiter == Recruiter.OPEN:
        # The invitation promises an invited worker's pay. A service's worker keeps that service's terms.
        worker.recruiter = Recruiter.INVITED
        worker.save(update_fields=["recruiter"])
    return worker, joining.replace_token(worker)


def _new_worker(project: Project, came: Arrival, *, consent: bool, simulated: bool) -> dict[str, Any]:
    if project.consent and not consent:
        raise InputError("You must agree to the consent text before you join. Send `consent: true` if you do.")
    fields = {"recruiter": came.recruiter, "consented": bool(project.consent), "simulated": simulated}
    if came.study:
        study, minutes = came.study, came.study.longest_minutes
        leave_by = timezone.now() + USABLE_TIME * timedelta(minutes=minutes) if minutes else None
        return {**fields, "study": study, "submission": came.submission, "reward": study.reward, "leave_by": leave_by}
    return {**fields, "reward": earnings.reward(project) if came.recruiter == Recruiter.GENERIC else 0}


def token_for(project: Project, attempt: str, name: str) -> str:
    if not attempt:
        return ""
    if len(attempt) < SHORTEST_ATTEMPT:
        raise InputError(f"`attempt` must be a random text of at least {SHORTEST_ATTEMPT} characters.")
    return "cl_" + salted_hmac("join attempt", repr((project.key, attempt, name)), algorithm="sha256").hexdigest()
