"""Giving the present rate to work that is already done: work that had no rate, or a wrong one and is not yet paid."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, Count, F, Max, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from labeling.crowd.pay.earnings import cents, reward
from labeling.crowd.pay.payouts import cancel_unconfirmed
from labeling.models import Assignment, Payment, Project, Recruiter, Worker

NONE, UNPRICED, UNPAID = EARLIER_WORK = ("none", "unpriced", "unpaid")


@dataclass(frozen=True)
class Offer:
    """What repricing would do: so many answers, which stand at `before` cents, would earn `after`."""

    answers: int
    before: int
    after: int


def pricing_offer(project: Project) -> Offer | None:
    answers = _unpriced(project).aggregate(answers_=Sum(_credited() - F("priced")))["answers_"]
    return Offer(answers, 0, answers * cents(project.rate)) if answers else None


def correction_offer(project: Project) -> Offer | None:
    unpaid = {"answers_": F("priced") - _settled("priced"), "before": F("earned") - _settled("earned")}
    found = _mispriced(project).aggregate(**{name: Sum(part) for name, part in unpaid.items()})
    answers = found["answers_"]
    return Offer(answers, found["before"], answers * cents(project.rate)) if answers else None


def reprice(project: Project, earlier_work: str) -> None:
    rate = cents(project.rate)
    if earlier_work == NONE or not rate:
        return
    served = project.workers.filter(recruiter=Recruiter.GENERIC)
    with transaction.atomic():
        if earlier_work == UNPRICED:
            earned = F("earned") + (_credited() - F("priced")) * rate
            _unpriced(project).update(earned=earned, priced=_credited())
            served.filter(reward=0).update(reward=reward(project))
        else:
            # With the workers locked first, as everywhere, and then the project, no payout is confirmed meanwhile.
            list(project.workers.filter(priced__gt=0).select_for_update(no_key=True).values("pk"))
            cancel_unconfirmed(project)
            _mispriced(project).update(earned=_corrected(rate))
            served.exclude(payments__state__in=Payment.COMMITTED).update(reward=reward(project))


def _unpriced(project: Project) -> QuerySet[Worker]:
    """The counters rule out nearly everyone before any answers are counted."""
    paid = Q() if project.pay_open_link else ~Q(recruiter=Recruiter.OPEN)
    behind = project.workers.filter(paid, requester=False, priced__lt=F("answers") - F("warm_ups") + F("tests"))
    return behind.filter(priced__lt=_credited()) if project.rate else behind.none()


def _mispriced(project: Project) -> QuerySet[Worker]:
    unpaid = project.workers.filter(priced__gt=_settled("priced")).exclude(earned=_corrected(cents(project.rate)))
    return unpaid if project.rate else unpaid.none()


def _corrected(rate: int) -> Any:
    return _settled("earned") + (F("priced") - _settled("priced")) * rate


def _credited() -> Subquery:
    answers = Assignment.objects.filter(worker=OuterRef("pk"), credited=True).values("worker")
    return Subquery(answers.annotate(count=Count("pk")).values("count"))


def _settled(counter: str) -> Coalesce:
    payments = Payment.objects.filter(worker=OuterRef("pk"), state__in=Payment.COMMITTED).values("worker")
    return Coalesce(Subquery(payments.annotate(most=Max(counter)).values("most")), 0, output_field=BigIntegerField())
