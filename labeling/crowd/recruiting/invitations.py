"""Personal links. One makes its worker on first use, and lets them back in on any device afterwards."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from labeling.crowd import joining
from labeling.crowd.recruiting.refusals import TurnedAwayError
from labeling.errors import InputError
from labeling.hits import leases
from labeling.models import Invitation, Project
from labeling.runtime.protocol import is_number

PARAMETER = "invite"
MOST_AT_ONCE = 1000
WITHDRAWN = "This invitation was withdrawn. Ask the requester for a new one."


def invite(project: Project, names: Iterable[str]) -> list[Invitation]:
    """An invitation for each worker id. Someone who has one keeps it."""
    ids = list(dict.fromkeys(filter(None, map(joining.checked_id, names))))
    if not 1 <= len(ids) <= MOST_AT_ONCE:
        raise InputError(f"Give between 1 and {MOST_AT_ONCE:,} names to invite.")
    Invitation.objects.bulk_create([Invitation(project=project, name=name) for name in ids], ignore_conflicts=True)
    return list(project.invitations.filter(name__in=ids, revoked_at=None).order_by("pk"))


def invitation_path(invitation: Invitation) -> str:
    """The secret is in the fragment, which browsers keep out of requests, and so out of every log."""
    return f"{invitation.project.worker_path}#{PARAMETER}={secret_of(invitation)}"


def secret_of(invitation: Invitation) -> str:
    signed = f"{invitation.project.key} {invitation.pk} {invitation.created_at.timestamp()}"
    return f"{invitation.pk}-{salted_hmac('invitation', signed, algorithm='sha256').hexdigest()[:32]}"


def invitation_for(project: Project, secret: str) -> Invitation:
    pk = secret.partition("-")[0]
    found = project.invitations.filter(pk=pk).first() if is_number(pk) else None
    if found is None or not constant_time_compare(secret, secret_of(found)):
        raise TurnedAwayError("This invitation is not valid. Check that you copied all of the link.")
    if found.revoked_at:
        raise TurnedAwayError(WITHDRAWN)
    return found


def check_not_shut_out(project: Project, name: str) -> None:
    """An id whose invitation was revoked gets in by no other link, until it is invited again."""
    revoked = list(project.invitations.filter(name=name).values_list("revoked_at", flat=True)) if name else []
    if revoked and all(revoked):
        raise TurnedAwayError(WITHDRAWN)


def use(invitation: Invitation) -> None:
    """Call this in the transaction that issues the token, so that a revocation cannot slip between them."""
    if not Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(used_at=timezone.now()):
        raise TurnedAwayError(WITHDRAWN)


@transaction.atomic
def revoke(invitation: Invitation) -> None:
    """Close the link, and shut out the worker with its id, however they came in. Their answers and earnings stay."""
    revoked = Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=timezone.now())
    invitation.refresh_from_db()
    if revoked:
        for worker in invitation.project.workers.filter(name=invitation.name):
            joining.replace_token(worker)
            leases.give_back(worker)
