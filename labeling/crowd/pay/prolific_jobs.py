"""The jobs that prepare a payout through Prolific, and send it once it is confirmed."""

from django.db.models import QuerySet

from labeling.crowd.pay.ledger import APPROVED, AWAITING, GAVE_UP, REWARDED, Line, ledger
from labeling.crowd.pay.payouts import PREPARE_JOB, SEND_JOB, payment_to
from labeling.crowd.recruiting.prolific import NoReplyError, Prolific, RefusedError, number_in, status_of
from labeling.crowd.recruiting.studies import look_at, note_submissions
from labeling.errors import ConflictError
from labeling.models import Payment, Payout, Project, Study, Worker
from labeling.projects import life
from labeling.runtime.bulk import batches
from labeling.runtime.jobs.attempts import Attempt, job_handler

Kind, State = Payment.Kind, Payment.State
CHANGED = "The submission or its reward changed on Prolific after the payout was prepared."
BONUSES_IN_A_BATCH = 200


@job_handler(PREPARE_JOB)
def prepare(attempt: Attempt) -> None:
    project, payout = attempt.project, Payout.objects.get(pk=attempt.params["payout"])
    attempt.progress(0.1, "Asking Prolific which submissions are complete")
    studies = _ask_prolific(project)
    lines, payments, fees = ledger(project), [], 0
    for study in studies:
        due = [payment for line in lines if line.worker.study_id == study.pk for payment in _payments(payout, line)]
        for bonuses in batches((payment for payment in due if payment.kind == Kind.BONUS), BONUSES_IN_A_BATCH):
            fees += _set_up(study, bonuses)
        payments += due
    if not payments:
        raise ConflictError(
            "Nothing can be paid now. Workers are paid once they have handed in or left on Prolific. "
            "One who timed out may still hand in, and so waits for the study to end and a day to pass."
        )
    with attempt.publishing():
        life.lock(project)
        total = fees + sum(payment.amount for payment in payments)
        preparing = Payout.objects.filter(pk=payout.pk, state=Payout.State.PREPARING)
        if preparing.update(state=Payout.State.READY, total=total, fees=fees):
            Payment.objects.bulk_create(payments)


@job_handler(SEND_JOB)
def send(attempt: Attempt) -> None:
    """One call at a time, as Prolific asks. A retry of this job finds only what was never sent."""
    queued = Payment.objects.filter(payout=attempt.params["payout"], state=State.QUEUED).order_by("pk")
    _drop_what_is_no_longer_due(attempt.project, queued)
    rewards = list(queued.filter(kind=Kind.REWARD).select_related("worker__study"))
    for done, payment in enumerate(rewards):
        attempt.progress(done / len(rewards), "Approving submissions")
        _approve(payment)
    while bonus := queued.filter(kind=Kind.BONUS).select_related("worker__study").first():
        _pay(attempt, bonus)


def _ask_prolific(project: Project) -> list[Study]:
    """The studies that have workers, brought up to date with their submissions."""
    studies = list(project.studies.filter(workers__isnull=False).distinct())
    for study in studies:
        look_at(study)
        note_submissions(study)
    return studies


def _payments(payout: Payout, line: Line) -> list[Payment]:
    """Nothing until the submission has ended there: finishing here is not handing in on Prolific."""
    worker = line.worker
    if not line.owed or worker.submission_status not in (AWAITING, *REWARDED, *GAVE_UP):
        return []
    reward = worker.reward if worker.submission_status == AWAITING and not line.approved else 0
    amounts = ((Kind.REWARD, reward), (Kind.BONUS, line.owed - line.held_back - reward))
    return [payment_to(worker, payout, kind, amount) for kind, amount in amounts if amount > 0]


def _drop_what_is_no_longer_due(project: Project, queued: QuerySet[Payment]) -> None:
    """Days may pass between preparing and confirming. Only what was confirmed is paid, and never more than is due."""
    try:
        _ask_prolific(project)
    except ConflictError as error:
        queued.update(state=State.FAILED, error=str(error))
    lines = {line.worker.pk: line for line in ledger(project, leaving_out=queued)}
    for payment in list(queued.select_related("payout")):
        line = lines.get(payment.worker_id)
        due = {each.kind: each.amount for each in _payments(payment.payout, line)} if line else {}
        if payment.kind == Kind.BONUS and payment.amount > due.get(Kind.BONUS, 0):
            queued.filter(batch=payment.batch).update(state=State.FAILED, error=CHANGED)
        elif payment.kind == Kind.REWARD and payment.amount != due.get(Kind.REWARD):
            # An earlier attempt may have approved it, and died before it could say so.
            done = line and line.worker.submission_status == APPROVED
            outcome = {"state": State.PAID} if done else {"state": State.FAILED, "error": CHANGED}
            queued.filter(pk=payment.pk).update(**outcome)


def _set_up(study: Study, bonuses: list[Payment]) -> int:
    """Give the bonuses their batch, and return its fees."""
    amounts = {bonus.submission: bonus.amount for bonus in bonuses}
    batch = Prolific.of(study).set_up_bonuses(study.external_id, amounts)
    # Bonuses go out in units and come back in cents. Were that ever to change, it would be a hundredfold error.
    if number_in(batch, "amount") != sum(amounts.values()):
        raise ConflictError("Prolific read the bonuses as another amount than we sent, so nothing is offered.")
    for bonus in bonuses:
        bonus.batch = batch["id"]
    return number_in(batch, "total_amount") - sum(amounts.values())


def _approve(payment: Payment) -> None:
    """Prolific approves a submission once, so a doubtful call can be settled by looking, or be made again."""
    state, error = State.PAID, ""
    try:
        _api_for(payment).approve(payment.submission)
    except (RefusedError, NoReplyError) as fault:
        if not _is_approved(payment):
            state, error = State.FAILED, str(fault)
    Payment.objects.filter(pk=payment.pk, state=State.QUEUED).update(state=state, error=error)
    if state == State.PAID:
        Worker.objects.filter(pk=payment.worker_id).update(submission_status=APPROVED)


def _is_approved(payment: Payment) -> bool:
    try:
        return status_of(_api_for(payment).submission(payment.submission)) == APPROVED
    except (RefusedError, NoReplyError):
        return False


def _pay(attempt: Attempt, bonus: Payment) -> None:
    """Pay this bonus's batch. The intent is on disk first, so no crash or time-out leads to a second call."""
    batch = Payment.objects.filter(payout=bonus.payout_id, batch=bonus.batch)
    with attempt.holding():
        if not batch.filter(state=State.QUEUED).update(state=State.UNKNOWN, error="No reply was recorded."):
            return
    try:
        _api_for(bonus).pay_bonuses(bonus.batch)
    except RefusedError as error:
        batch.update(state=State.FAILED, error=str(error))
    except NoReplyError as error:
        batch.update(error=str(error))
    else:
        batch.update(state=State.PAID, error="")


def _api_for(payment: Payment) -> Prolific:
    if payment.worker.study is None or not (payment.submission or payment.batch):
        raise RefusedError("The worker's submission has been erased.")
    return Prolific.of(payment.worker.study)
