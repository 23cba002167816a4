"""Who has earned what, and what is still owed."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

import polars as pl
from django.db.models import Q, Sum
from django.utils import timezone

from labeling.crowd.pay.earnings import cents, units
from labeling.hits import budget
from labeling.models import Payment, Project, Recruiter, Worker

# Statuses on Prolific in which no reward will be paid, so that the work done is owed as a bonus.
GAVE_UP = ("RETURNED", "TIMED-OUT")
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


def ledger(project: Project) -> list[Line]:
    """A line for each worker who has earned anything. A payment whose fate is unknown counts as made."""
    payments = Payment.objects.filter(payout__project=project, state__in=Payment.COMMITTED)
    paid: Counter[int] = Counter()
    approved = set()
    for worker_id, kind, amount in payments.values_list("worker", "kind").annotate(Sum("amount")):
        paid[worker_id] += amount
        if kind == Payment.Kind.REWARD:
            approved.add(worker_id)
    workers = project.workers.filter(Q(earned__gt=0) | Q(reward__gt=0)).order_by("name")
    return [_line(worker, paid[worker.pk], worker.pk in approved) for worker in workers]


def ledger_frame(project: Project) -> pl.DataFrame:
    """The ledger as a table to download, in units of the currency."""
    lines = ledger(project)
    texts = {"worker": "name", "recruiter": "recruiter", "submission": "submission", "status": "submission_status"}
    columns = {name: [getattr(line.worker, field) for line in lines] for name, field in texts.items()}
    for name in ("due", "covered", "paid", "owed"):
        columns[name] = [str(units(getattr(line, name))) for line in lines]
    columns["currency"] = [project.currency] * len(lines)
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))


def money_left(project: Project) -> int | None:
    """What the rest of the budget would cost, less the HITs that are held. None without a budget or a rate."""
    answers = budget.remaining(project)
    return answers * cents(project.rate) if answers is not None and project.rate else None


def _line(worker: Worker, paid: int, approved: bool) -> Line:
    reward = 0 if _forfeits_reward(worker) else worker.reward
    by_service = worker.recruiter == Recruiter.GENERIC or (worker.submission_status == "APPROVED" and not approved)
    return Line(worker, max(worker.earned, reward), reward if by_service else 0, paid, approved)


def _forfeits_reward(worker: Worker) -> bool:
    if worker.recruiter == Recruiter.PROLIFIC:
        return worker.submission_status in GAVE_UP
    # Other services tell us nothing. Someone who never saw the code cannot have claimed the reward.
    last_seen = worker.answered_at or worker.joined_at
    never_saw_code = worker.finished_at is None and worker.earned < worker.reward
    return never_saw_code and last_seen < timezone.now() - WALKED_AWAY_AFTER
