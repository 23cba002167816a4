"""Who has earned what, and what is still owed."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

import polars as pl
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from labeling.crowd.joining import completion_code
from labeling.crowd.pay.earnings import cents, units
from labeling.crowd.recruiting.studies import LIVE
from labeling.hits import budget
from labeling.models import Payment, Project, Recruiter, Worker

AWAITING, APPROVED, TIMED_OUT = "AWAITING REVIEW", "APPROVED", "TIMED-OUT"
# Statuses on Prolific in which the reward has been settled there, and those in which none is paid.
REWARDED = (APPROVED, "PARTIALLY APPROVED")
GAVE_UP = ("RETURNED", TIMED_OUT, "SCREENED OUT")
WALKED_AWAY_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class Line:
    worker: Worker
    # What they should get in all: their HITs at the rate, or their service's fixed reward if that is more.
    due: int
    # The part that their service pays without us.
    covered: int
    paid: int
    # Whether Prolific has been told by us to pay the fixed reward.
    approved: bool

    @property
    def owed(self) -> int:
        refused = self.worker.withheld or self.worker.submission_status == "REJECTED"
        return 0 if refused else max(0, self.due - self.covered - self.paid)

    @property
    def held_back(self) -> int:
        """The part of what is owed that the reward would pay again, if someone who timed out handed in after all."""
        worker, study = self.worker, self.worker.study
        if worker.submission_status != TIMED_OUT or study is None:
            return 0
        return min(self.owed, worker.reward) if study.state in LIVE or not _walked_away(worker) else 0

    @property
    def overpaid(self) -> int:
        """Counting a reward that Prolific will pay by itself unless the requester steps in there."""
        coming = self.worker.reward if self.worker.submission_status == AWAITING and not self.approved else 0
        return max(0, self.paid + self.covered + coming - self.due) if self.paid else 0


def ledger(project: Project, *, leaving_out: QuerySet[Payment] | None = None) -> list[Line]:
    """A line for each worker who has earned anything. A payment whose fate is unknown counts as made."""
    payments = Payment.objects.filter(payout__project=project, state__in=Payment.COMMITTED)
    if leaving_out is not None:
        payments = payments.exclude(pk__in=leaving_out)
    paid: Counter[int] = Counter()
    approved: Counter[int] = Counter()
    for worker_id, kind, amount in payments.values_list("worker", "kind").annotate(Sum("amount")):
        paid[worker_id] += amount
        if kind == Payment.Kind.REWARD:
            approved[worker_id] += amount
    workers = project.workers.filter(Q(earned__gt=0) | Q(reward__gt=0)).prefetch_related("study").order_by("name")
    return [_line(worker, paid[worker.pk], approved[worker.pk]) for worker in workers]


def total_owed(project: Project) -> int:
    return sum(line.owed for line in ledger(project))


def ledger_frame(project: Project) -> pl.DataFrame:
    """The ledger as a table to download, in units of the currency."""
    lines = ledger(project)
    texts = {"worker": "name", "recruiter": "recruiter", "submission": "submission", "status": "submission_status"}
    columns = {name: [getattr(line.worker, field) for line in lines] for name, field in texts.items()}
    for name in ("due", "covered", "paid", "owed"):
        columns[name] = [str(units(getattr(line, name))) for line in lines]
    columns["currency"] = [project.currency] * len(lines)
    columns["completion_code"] = [completion_code(line.worker) for line in lines]
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def money_left(project: Project) -> int | None:
    """What the rest of the budget would cost, less the HITs that are held. None without a budget or a rate."""
    answers = budget.remaining(project)
    return answers * cents(project.rate) if answers is not None and project.rate else None


def _line(worker: Worker, paid: int, approved: int) -> Line:
    reward = 0 if _forfeits_reward(worker) else worker.reward
    by_service = worker.recruiter == Recruiter.GENERIC or worker.submission_status in REWARDED
    # Prolific makes up a reward that was raised after we had approved it.
    covered = max(0, reward - approved) if by_service else 0
    return Line(worker, max(worker.earned, reward), covered, paid, approved > 0)


def _forfeits_reward(worker: Worker) -> bool:
    if worker.recruiter == Recruiter.PROLIFIC:
        return worker.submission_status in GAVE_UP
    # Other services tell us nothing. Someone who never saw the code cannot have claimed the reward.
    return worker.finished_at is None and worker.earned < worker.reward and _walked_away(worker)


def _walked_away(worker: Worker) -> bool:
    return (worker.answered_at or worker.joined_at) < timezone.now() - WALKED_AWAY_AFTER
