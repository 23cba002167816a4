"""The rate, the ledger and payouts. Apart from the rate, amounts are in cents."""

from typing import Any

from django.db.models import Sum
from django.http import HttpResponseBase
from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, Download, one, project_call
from crowdlink.api.paging import PageQuery, page_by_key, page_from, page_of
from crowdlink.api.recruiting import TotalSerializer
from crowdlink.exports.downloads import frame_response
from labeling.crowd.pay import payouts, rates, repricing
from labeling.crowd.pay.ledger import ledger, ledger_frame, money_left
from labeling.models import Payout, Project
from labeling.projects.access import Role
from labeling.runtime.protocol import Json

PAYOUT = "payouts/<int:payout_id>/"


class PaySerializer(s.ModelSerializer):
    hourly = s.SerializerMethodField(help_text="Cents an hour, at the workers' median pace.")
    left = s.SerializerMethodField(help_text="Cents that the rest of the budget would cost.")
    earlier_work = s.ChoiceField(
        repricing.EARLIER_WORK,
        write_only=True,
        required=False,
        help_text="Which earlier work gets the rate too. The default, unpriced, is work that had no rate.",
    )

    class Meta:
        model = Project
        fields = (*rates.PAY_FIELDS, "hourly", "left", "earlier_work")

    def get_hourly(self, project: Project) -> int | None:
        seconds = rates.seconds_per_hit(project)
        return rates.hourly_rate(project, seconds) if seconds else None

    def get_left(self, project: Project) -> int | None:
        return money_left(project)


class LedgerLineSerializer(s.Serializer):
    worker_id = s.IntegerField(source="worker.pk")
    worker = s.CharField(source="worker.name")
    recruiter = s.CharField(source="worker.recruiter")
    withheld = s.BooleanField(source="worker.withheld")
    due = s.IntegerField()
    covered = s.IntegerField(help_text="What their service pays by itself.")
    paid = s.IntegerField()
    owed = s.IntegerField()
    held_back = s.IntegerField(help_text="Of what is owed, the part that waits as they may still hand in on Prolific.")
    overpaid = s.IntegerField()


class PayoutSerializer(s.ModelSerializer):
    class Meta:
        model = Payout
        fields: tuple[str, ...] = ("id", "channel", "state", "total", "fees", "created_at", "confirmed_at")


class PayoutDetailSerializer(PayoutSerializer):
    amounts = s.SerializerMethodField(help_text="By the payments' state: proposed, queued, paid, failed or unknown.")
    errors_seen = s.SerializerMethodField()
    job = s.SerializerMethodField(help_text="The latest job that worked on it.")

    class Meta(PayoutSerializer.Meta):
        fields = (*PayoutSerializer.Meta.fields, "amounts", "errors_seen", "job")

    def get_amounts(self, payout: Payout) -> dict[str, int]:
        return dict(payout.payments.values_list("state").annotate(Sum("amount")))

    def get_errors_seen(self, payout: Payout) -> list[str]:
        return list(payout.payments.exclude(error="").values_list("error", flat=True).distinct()[:10])

    def get_job(self, payout: Payout) -> int | None:
        job = payouts.job_of(payout)
        return job.pk if job else None


class ChannelSerializer(s.Serializer):
    channel = s.ChoiceField(payouts.CHANNELS)


class SettlementSerializer(s.Serializer):
    paid = s.BooleanField()


class WithholdingSerializer(s.Serializer):
    withheld = s.BooleanField()


@project_call("GET pay/", Role.OWNER, gives=PaySerializer)
def get_pay(request: CallRequest, project: Project) -> Project:
    """The pay for each HIT, and what it comes to."""
    return project


@project_call("PATCH pay/", takes=PaySerializer, gives=PaySerializer)
def update_pay(request: CallRequest, project: Project, **settings: Any) -> Project:
    """Change the pay, or correct it for work that is not yet paid."""
    rates.update_pay(project, **settings)
    return project


@project_call("GET ledger/", Role.OWNER, takes=PageQuery, gives=page_of(LedgerLineSerializer))
def list_ledger(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """Who has earned what, and what is still owed."""
    return page_from(request, ledger(project), limit, cursor)


@project_call("GET ledger.csv", Role.OWNER, gives=Download)
def download_ledger(request: CallRequest, project: Project) -> HttpResponseBase:
    """The ledger as a file, in units of the currency."""
    return frame_response(project, ledger_frame(project), "ledger")


@project_call("POST workers/<int:worker_id>/withhold/", takes=WithholdingSerializer)
def withhold_pay(request: CallRequest, project: Project, worker_id: int, withheld: bool) -> None:
    """Leave a worker out of payouts, or take them back in."""
    payouts.withhold(one(project.workers.all(), pk=worker_id), withheld)


@project_call("GET payouts/", Role.OWNER, takes=PageQuery, gives=page_of(PayoutSerializer))
def list_payouts(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The payouts, newest first."""
    return page_by_key(request, project.payouts.all(), limit, cursor)


@project_call("POST payouts/", takes=ChannelSerializer, gives=PayoutDetailSerializer, status=201)
def prepare_payout(request: CallRequest, project: Project, channel: str) -> Payout:
    """Work out what is owed. No money moves yet."""
    return payouts.prepare_payout(project, channel)


@project_call("POST payouts/cancel/")
def cancel_payout(request: CallRequest, project: Project) -> None:
    """Drop the payout that is not confirmed, if there is one."""
    payouts.cancel_unconfirmed(project)


@project_call(f"GET {PAYOUT}", Role.OWNER, gives=PayoutDetailSerializer)
def get_payout(request: CallRequest, project: Project, payout_id: int) -> Payout:
    """A payout, and how far its payments have got."""
    return one(project.payouts.all(), pk=payout_id)


@project_call(f"POST {PAYOUT}confirm/", takes=TotalSerializer, gives=PayoutDetailSerializer)
def confirm_payout(request: CallRequest, project: Project, payout_id: int, total: int) -> Payout:
    """Pay, by confirming the total. Confirming again pays nothing more."""
    payout = get_payout(request, project, payout_id)
    payouts.confirm_payout(payout, total, request.user)
    return payout


@project_call(f"POST {PAYOUT}settle/", takes=SettlementSerializer, gives=PayoutDetailSerializer)
def settle_payout(request: CallRequest, project: Project, payout_id: int, paid: bool) -> Payout:
    """Say what your Prolific account shows of the payments whose state is unknown."""
    payout = get_payout(request, project, payout_id)
    payouts.settle(payout, paid=paid)
    return payout


@project_call(f"GET {PAYOUT}payments.csv", Role.OWNER, gives=Download)
def download_payout(request: CallRequest, project: Project, payout_id: int) -> HttpResponseBase:
    """A confirmed payout as a file, in units of the currency."""
    table = payouts.payout_frame(get_payout(request, project, payout_id))
    return frame_response(project, table, f"payout-{payout_id}")
