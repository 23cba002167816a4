"""The review queues, one case at a time, and the decisions with their history."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404

from aggregation import queues, review
from aggregation.browsing import CurrentEntities
from aggregation.merging import merge_entities
from aggregation.models import Run
from aggregation.results import latest_run
from crowdlink.admin import cases
from crowdlink.admin.item_cards import items_by_number, short_name
from crowdlink.admin.pages import PageRequest, back, project_page, render_page, to_page
from crowdlink.admin.paging import page_of, whole_number
from labeling.errors import InputError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.models import Project
from labeling.projects.access import Role

CASES: dict[str, Any] = {"entities": cases.entity_case, "pairs": cases.pair_case, "rankings": cases.ranking_case}
DONE = {"merge": "Merged.", "split": "Kept apart.", "confirm": "Confirmed.", "rank": "The order is saved."}
NAMED_PER_GROUP = 3


@project_page("review/", "review", read=Role.REVIEWER, change=None)
def queue(request: PageRequest, project: Project) -> HttpResponse:
    run = latest_run(project)
    waiting = _queues(run) if run else {}
    fullest = max(waiting, key=lambda name: bool(waiting[name]), default="")
    name = asked if (asked := request.GET.get("queue")) in waiting else fullest
    # A decided case leaves the queue, so the same place then holds the next one.
    place = whole_number(request.GET.get("at", "")) % len(waiting[name]) if waiting.get(name) else None
    return render_page(
        request,
        project,
        "admin/review.html",
        "Review",
        run=run,
        counts={name: len(listed) for name, listed in waiting.items()},
        queue=name,
        place=place,
        length=len(waiting.get(name, ())),
        last=cases.last_decision(project, request.user),
        **({} if place is None else CASES[name](project, waiting[name][place])),
    )


@project_page("review/decide/", "decide", read=None, change=Role.REVIEWER)
def decide(request: PageRequest, project: Project) -> HttpResponse:
    groups = _groups(request.POST)
    action = request.POST.get("action") or (review.Action.SPLIT if len(groups) > 1 else review.Action.CONFIRM)
    if action == review.Action.SPLIT and len(groups) == 1:
        groups = [[number] for number in groups[0]]
    review.decide(project, request.user, action, groups)
    messages.success(request, DONE[action])
    return back(request)


@project_page("review/merge/", "merge", read=None, change=Role.REVIEWER)
def merge(request: PageRequest, project: Project) -> HttpResponse:
    decision = merge_entities(project, request.user, request.POST.getlist("entity"))
    messages.success(request, DONE["merge"])
    return to_page("entity", project, decision.groups[0][0])


@project_page("review/history/", "history", change=None)
def history(request: PageRequest, project: Project) -> HttpResponse:
    page = page_of(request, lambda start, count: list(review.history(project)[start : start + count]))
    named = [number for decision in page.rows for group in decision.groups for number in group[:NAMED_PER_GROUP]]
    names = {number: short_name(project, item) for number, item in items_by_number(project, named).items()}
    rows = [
        (
            decision,
            [([names[n] for n in group[:NAMED_PER_GROUP]], len(group[NAMED_PER_GROUP:])) for group in decision.groups],
        )
        for decision in page.rows
    ]
    return render_page(request, project, "admin/history.html", "Decisions", tab="review", page=page, rows=rows)


@project_page("review/history/<int:decision_id>/undo/", "undo", read=None, change=Role.REVIEWER)
def undo(request: PageRequest, project: Project, decision_id: int) -> HttpResponse:
    decision, run = get_object_or_404(project.decisions, pk=decision_id), latest_run(project)
    review.undo(decision)
    built_in = run is not None and run.revision >= decision.revision
    messages.success(request, "Undone. The results will change with the next run." if built_in else "Undone.")
    return back(request)


def _queues(run: Run) -> dict[str, Sequence[object]]:
    return {ENTITIES: _entity_queues, RANKINGS: _ranking_queues}[goal_of(run.project)](run)


def _ranking_queues(run: Run) -> dict[str, Sequence[object]]:
    return {"rankings": queues.doubtful_rankings(run)}


def _entity_queues(run: Run) -> dict[str, Sequence[object]]:
    return {"entities": queues.doubtful_entities(CurrentEntities(run)), "pairs": queues.doubtful_pairs(run)}


def _groups(form: QueryDict) -> list[list[int]]:
    """The form lists item numbers, and may give each a group. A ranking's come best first."""
    groups = defaultdict(list)
    for number in form.getlist("item"):
        if number != str(whole_number(number)):
            raise InputError("The decision names an item that the project does not have.")
        groups[form.get(f"group:{number}")].append(int(number))
    return list(groups.values())
