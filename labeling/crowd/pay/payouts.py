"""Paying in two steps: work out what is owed, then pay exactly that once the requester confirms the total.

A project has one unconfirmed payout at most, and a confirmed payment is never owed again unless it is known to
have failed. So nothing is paid twice.
"""

import polars as pl
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from labeling.crowd.pay.earnings import money, units
from labeling.crowd.pay.ledger import ledger
from labeling.errors import ConflictError, InputError
from labeling.models import Job, Payment, Payout, Project, Recruiter, User, Worker
from labeling.projects import life
from labeling.runtime.jobs.queue import enqueue

State, Channel = Payout.State, Payout.Channel
PREPARE_JOB, SEND_JOB = "prepare-payout", "send-payout"
CHANNELS = (Channel.FILE.value, Channel.PROLIFIC.value)
UNCONFIRMED = (State.PREPARING, State.READY)


def prepare_payout(project: Project, channel: str) -> Payout:
    """Moves no money. Prolific's is ready once a job has asked it for statuses and fees."""
    if channel not in CHANNELS:
        raise InputError(f"A payout goes by one of: {', '.join(CHANNELS)}.")
    with transaction.atomic():
        life.lock(project)
        cancel_unconfirmed(project)
        return _by_prolific(project) if channel == Channel.PROLIFIC else _by_file(project)


@transaction.atomic
def confirm_payout(payout: Payout, total: int, user: User | None) -> None:
    """Pay. Confirming again changes nothing."""
    project = payout.project
    life.lock(project)
    payout.refresh_from_db()
    if payout.state not in (State.READY, State.CONFIRMED):
        raise ConflictError("This payout is not ready, or a newer one has replaced it.")
    if total != payout.total:
        raise ConflictError(f"The total is {money(project, payout.total)}. Confirm that amount to pay.")
    if payout.state == State.CONFIRMED:
        return
    payout.state, payout.confirmed_at, payout.confirmed_by = State.CONFIRMED, timezone.now(), user
    payout.save()
    by_file = payout.channel == Channel.FILE
    payout.payments.update(state=Payment.State.PAID if by_file else Payment.State.QUEUED)
    if not by_file:
        enqueue(SEND_JOB, project, {"payout": payout.pk}, lane=Job.Lane.MONEY)


@transaction.atomic
def cancel_unconfirmed(project: Project) -> None:
    life.lock(project)
    project.payouts.filter(state__in=UNCONFIRMED).update(state=State.CANCELLED)
    Payment.objects.filter(payout__project=project, payout__state=State.CANCELLED).delete()


def payout_frame(payout: Payout) -> pl.DataFrame:
    """The payout file. It exists only once confirmed, so that nobody pays from a list that may be offered again."""
    if payout.channel == Channel.ARCHIVE:
        raise ConflictError("This work is paid from the server that wrote the archive, so it has no payout file here.")
    if payout.state != State.CONFIRMED:
        raise ConflictError("Confirm the total first. The payout file is then ready.")
    payments = payout.payments.order_by("worker__name", "kind").values_list("worker__name", "amount", "state")
    rows = [(name, str(units(amount)), payout.project.currency, state) for name, amount, state in payments]
    return pl.DataFrame(rows, dict.fromkeys(["worker", "amount", "currency", "state"], pl.String), orient="row")


@transaction.atomic
def withhold(worker: Worker, withheld: bool) -> None:
    """Leave a worker out of payouts, or take them back in. Nothing but this call does so: a pause does not."""
    Worker.objects.filter(pk=worker.pk).update(withheld=withheld)
    cancel_unconfirmed(worker.project)


@transaction.atomic
def settle(payout: Payout, *, paid: bool) -> None:
    """Record what the requester found in their Prolific account about bonuses that got no clear reply."""
    life.lock(payout.project)
    if _sending(payout.project).exists():
        raise ConflictError("Payments are still being sent. Wait until they are done.")
    outcome = (Payment.State.PAID, "") if paid else (Payment.State.FAILED, "The requester found it unpaid.")
    payout.payments.filter(state=Payment.State.UNKNOWN).update(state=outcome[0], error=outcome[1])


def payment_to(worker: Worker, payout: Payout, kind: str, amount: int) -> Payment:
    """Not yet saved. It settles what the worker has earned so far."""
    settles = {"earned": worker.earned, "priced": worker.priced, "submission": worker.submission}
    return Payment(payout=payout, worker=worker, kind=kind, amount=amount, **settles)


def leave_to_first_server(project: Project) -> int:
    """For an imported project: what its workers had earned is never owed here. Returns that amount."""
    workers = list(project.workers.filter(earned__gt=0))
    if total := sum(worker.earned for worker in workers):
        done = {"state": State.CONFIRMED, "confirmed_at": timezone.now()}
        payout = project.payouts.create(channel=Channel.ARCHIVE, total=total, **done)
        Payment.objects.bulk_create(payment_to(worker, payout, Payment.Kind.BONUS, worker.earned) for worker in workers)
        payout.payments.update(state=Payment.State.PAID)
    return total


def job_of(payout: Payout) -> Job | None:
    """The latest job that worked on this payout."""
    return payout.project.jobs.filter(kind__in=[PREPARE_JOB, SEND_JOB], params__payout=payout.pk).order_by("pk").last()


def _by_file(project: Project) -> Payout:
    owed = [line for line in ledger(project) if line.owed and line.worker.recruiter != Recruiter.PROLIFIC]
    if not owed:
        raise ConflictError("Nothing is owed to workers who are paid by file.")
    payout = project.payouts.create(channel=Channel.FILE, state=State.READY, total=sum(line.owed for line in owed))
    Payment.objects.bulk_create(payment_to(line.worker, payout, Payment.Kind.BONUS, line.owed) for line in owed)
    return payout


def _by_prolific(project: Project) -> Payout:
    if not project.studies.exists():
        raise ConflictError("This project has no study on Prolific.")
    if _sending(project).exists():
        raise ConflictError("The last payout is still being sent. Wait until it is done.")
    unsent = Payment.objects.filter(payout__project=project, state=Payment.State.QUEUED)
    unsent.update(state=Payment.State.FAILED, error="Its job stopped before it was sent.")
    payout = project.payouts.create(channel=Channel.PROLIFIC, state=State.PREPARING)
    enqueue(PREPARE_JOB, project, {"payout": payout.pk}, lane=Job.Lane.MONEY)
    return payout


def _sending(project: Project) -> QuerySet[Job]:
    return project.jobs.filter(kind=SEND_JOB, state__in=Job.UNFINISHED)
