"""The rate, the ledger and payouts."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from crowdlink.admin.crowd_forms import chosen, number_in, saved, settings_form
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.exports.downloads import frame_response
from labeling.crowd.pay import payouts, rates, repricing
from labeling.crowd.pay.earnings import cents, money, rate_for
from labeling.crowd.pay.ledger import ledger, ledger_frame, money_left
from labeling.errors import ConflictError
from labeling.models import Payment, Payout, Project, Recruiter
from labeling.projects.access import Role
from labeling.runtime.jobs.recovery import waiting_reason

LINES_A_PAGE, PAYOUTS_LISTED = 50, 20
AMOUNTS = ("due", "covered", "paid", "owed")


@project_page("pay/", "pay", read=Role.OWNER)
def pay(request: HttpRequest, project: Project) -> HttpResponse:
    form = settings_form(request, project, rates.PAY_FIELDS)
    form.fields["rate"].label = f"Pay per HIT, in {project.currency}"
    # Work that is already done is priced by a step of its own, which shows the total.
    if saved(request, project, form, partial(rates.update_pay, earlier_work=repricing.NONE)):
        return to_page("pay", project)
    lines, seconds, left = ledger(project), rates.seconds_per_hit(project), money_left(project)
    page = Paginator(lines, LINES_A_PAGE).get_page(request.GET.get("page"))
    latest = project.payouts.exclude(state=Payout.State.CANCELLED).order_by("-pk")[:PAYOUTS_LISTED]
    return render_page(
        request,
        project,
        "admin/crowd/pay.html",
        "Pay",
        form=form,
        rate=money(project, cents(project.rate)),
        pricing=_offered(project, repricing.pricing_offer(project)),
        correction=_offered(project, repricing.correction_offer(project)),
        seconds=seconds,
        hourly=money(project, rates.hourly_rate(project, seconds or 60)),
        link_unpaid=project.rate and not rate_for(project, project.recruiter),
        left="" if left is None else money(project, left),
        totals={name: money(project, sum(getattr(line, name) for line in lines)) for name in AMOUNTS},
        page=page,
        lines=[
            {"worker": line.worker, "open": line.owed > 0}
            | {name: money(project, getattr(line, name)) for name in AMOUNTS}
            | {name: money(project, amount) for name in ("held_back", "overpaid") if (amount := getattr(line, name))}
            for line in page
        ],
        owed_by_file=any(line.owed and line.worker.recruiter != Recruiter.PROLIFIC for line in lines),
        owed_by_prolific=any(line.owed and line.worker.recruiter == Recruiter.PROLIFIC for line in lines),
        payouts=[_described(payout) for payout in latest],
    )


@project_page("pay/reprice/", "reprice", read=None)
def reprice(request: HttpRequest, project: Project) -> HttpResponse:
    if number_in(request.POST, "rate") != cents(project.rate):
        raise ConflictError("The rate has changed since the page was loaded. Check the new total.")
    repricing.reprice(project, repricing.UNPAID if "correct" in request.POST else repricing.UNPRICED)
    messages.success(request, f"That work now earns {money(project, cents(project.rate))} a HIT.")
    return to_page("pay", project)


@project_page("pay/payout/", "payout", read=None)
def payout_step(request: PageRequest, project: Project) -> HttpResponse:
    action = request.POST.get("action", "")
    if action == "cancel":
        payouts.cancel_unconfirmed(project)
    elif action == "confirm":
        payout = chosen(project.payouts.all(), request.POST, "payout")
        payouts.confirm_payout(payout, number_in(request.POST, "total"), request.user)
        messages.success(request, f"The payout of {money(project, payout.total)} is confirmed.")
    elif action in ("was-paid", "was-not-paid"):
        payouts.settle(chosen(project.payouts.all(), request.POST, "payout"), paid=action == "was-paid")
    else:
        payouts.prepare_payout(project, action)
    return to_page("pay", project)


@project_page("pay/withhold/", "withhold", read=None)
def withhold(request: HttpRequest, project: Project) -> HttpResponse:
    payouts.withhold(chosen(project.workers.all(), request.POST, "worker"), "withheld" in request.POST)
    return to_page("pay", project)


@project_page("pay/file/", "pay-file", read=Role.OWNER, change=None)
def pay_file(request: HttpRequest, project: Project) -> HttpResponseBase:
    """A payout's file, or else the ledger."""
    if "payout" in request.GET:
        payout = chosen(project.payouts.all(), request.GET, "payout")
        return frame_response(project, payouts.payout_frame(payout), f"payout-{payout.pk}")
    return frame_response(project, ledger_frame(project), "ledger")


def _offered(project: Project, offer: repricing.Offer | None) -> dict[str, Any]:
    if offer is None:
        return {}
    amounts = {"before": money(project, offer.before), "after": money(project, offer.after)}
    return {"answers": offer.answers, "rate": cents(project.rate), **amounts}


def _described(payout: Payout) -> dict[str, Any]:
    project, payments = payout.project, payout.payments
    by_state = payments.values_list("state").annotate(Sum("amount"))
    by_kind = payments.values_list("kind").annotate(Sum("amount"))
    sums = {name: money(project, amount) for name, amount in (*by_state, *by_kind)}
    job = payouts.job_of(payout) if payout.state == Payout.State.PREPARING or Payment.State.QUEUED in sums else None
    return {
        "payout": payout,
        "total": money(project, payout.total),
        "fees": money(project, payout.fees),
        "workers": payments.values("worker").distinct().count(),
        "sums": sums,
        "errors": payments.exclude(error="").values_list("error", flat=True).distinct()[:3],
        "job": job,
        "waiting": job and waiting_reason(job),
    }
