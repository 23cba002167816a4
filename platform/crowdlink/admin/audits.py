"""Checking the result: starting an audit, following it, and its one page to print."""

from datetime import datetime
from math import ceil

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from aggregation.maths.ranges import Range
from aggregation.results import latest_run
from crowdlink.admin.item_cards import items_by_number, short_name
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.admin.paging import whole_number
from crowdlink.auditing import results
from crowdlink.auditing.requests import MOST_HITS, USUAL_HITS, request_audit
from crowdlink.pipeline.status import progress_of
from labeling.crowd.pay.earnings import money
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.models import Assignment, Audit, Project
from labeling.projects.links import absolute_url, is_local
from labeling.runtime.protocol import Json

MOST_LISTED = 50
FIGURES = {
    "precision": ("Precision", "Of the pairs that were merged, the share that are the same."),
    "recall": ("Recall", "Of the pairs that are the same, the share that were merged."),
    "f1": ("F1", "The two in one figure, where 1 is perfect."),
}
ERRORS = {
    "false_merges": ("False merges", "These were merged, and the check found them different."),
    "missed_matches": ("Missed matches", "These were kept apart, and the check found them the same."),
}


@project_page("audits/", "audits")
def audits(request: PageRequest, project: Project) -> HttpResponse:
    require_goal(project, ENTITIES)
    if request.method == "POST":
        return to_page("audit", project, request_audit(project, whole_number(request.POST.get("hits", ""))).number)
    listed = project.audits.defer("sample").order_by("-number")[:MOST_LISTED]
    return render_page(
        request,
        project,
        "admin/audits/list.html",
        "Check the result",
        run=latest_run(project),
        progress=progress_of(project),
        audits=[(audit, _figures(audit)) for audit in listed],
        usual=USUAL_HITS,
        most=MOST_HITS,
    )


@project_page("audits/<int:audit_number>/", "audit")
def audit_page(request: PageRequest, project: Project, audit_number: int) -> HttpResponse:
    audit = get_object_or_404(project.audits.defer("sample"), number=audit_number)
    if request.method == "POST":
        results.close_audit(audit)
        return to_page("audit", project, audit_number)
    link = absolute_url(request, audit.worker_path)
    shown = _report(audit) if audit.result else {"answered": results.answered(audit)}
    template = "admin/audits/one.html"
    return render_page(
        request, project, template, str(audit), tab="audits", audit=audit, link=link, local=is_local(link), **shown
    )


def _figures(audit: Audit) -> list[tuple[str, str, Range]]:
    return [(*words, Range(**audit.result[name])) for name, words in FIGURES.items() if name in audit.result]


def _report(audit: Audit) -> Json:
    project, about = audit.project, audit.about
    turns = audit.turns.filter(status=Assignment.Status.COUNTED)
    return {
        "figures": _figures(audit),
        "published_at": datetime.fromisoformat(about["published_at"]),
        "pay": money(project, about["cents"]) if about["cents"] else "",
        "minutes": ceil(audit.result["seconds"] / 60),
        "auditors": turns.values_list("worker__name", "worker__simulated")
        .annotate(Count("pk"))
        .order_by("worker__name"),
        "errors": [(*words, _examples(project, audit.result[name])) for name, words in ERRORS.items()],
    }


def _examples(project: Project, errors: Json) -> Json:
    items = items_by_number(project, [number for pair in errors["examples"] for number in pair])
    pairs = [[items[number] for number in pair] for pair in errors["examples"] if set(pair) <= set(items)]
    return errors | {"examples": [[(item.external_id, short_name(project, item)) for item in pair] for pair in pairs]}
