"""The list of a project's workers, and a page for each."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from aggregation.results import qualities_of
from crowdlink.admin.item_cards import items_by_number, short_name
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.admin.paging import page_of, search_text
from crowdlink.lifecycle.erasure import erase_worker
from labeling.crowd.joining import completion_code, search_workers
from labeling.crowd.pay.earnings import money
from labeling.crowd.quality import pausing
from labeling.errors import InputError
from labeling.models import Assignment, Project, Worker
from labeling.projects import dashboard
from labeling.projects.access import Role

ACTIONS: dict[str, Any] = {
    "pause": (pausing.pause, "Paused. Their answers no longer count, and others will take their places."),
    "reinstate": (pausing.reinstate, "They can work again. {counting}"),
    "erase": (erase_worker, "Their personal data is erased. Their answers stay, under a new id."),
}
ANSWERS_SHOWN = 10
PARTS = {"groups": "Group", "ranks": "Rank", "ratings": "Rating"}


@project_page("workers/", "workers", change=None)
def workers(request: PageRequest, project: Project) -> HttpResponse:
    search = search_text(request)
    found = search_workers(project, search, by_code=request.role == Role.OWNER).order_by("-answers", "pk")
    page = page_of(request, lambda start, count: list(found[start : start + count]))
    quality = qualities_of(project, [worker.name for worker in page.rows])
    rows = [(worker, quality.get(worker.name), money(project, worker.earned)) for worker in page.rows]
    return render_page(request, project, "admin/workers.html", "Workers", page=page, rows=rows, search=search)


@project_page("workers/<int:worker_id>/", "worker")
def worker(request: PageRequest, project: Project, worker_id: int) -> HttpResponse:
    found = get_object_or_404(project.workers, pk=worker_id)
    if request.method == "POST":
        if (name := request.POST.get("action", "")) not in ACTIONS:
            raise InputError(f"The action is one of: {', '.join(ACTIONS)}.")
        action, done = ACTIONS[name]
        action(found)
        messages.success(request, done.format(counting=answers_counting(found)))
        return to_page("worker", project, found.pk)
    answers = list(dashboard.latest_answers(found, ANSWERS_SHOWN))
    items = items_by_number(project, [number for answer in answers for number in answer.shown])
    names = {number: short_name(project, item) for number, item in items.items()}
    return render_page(
        request,
        project,
        "admin/worker.html",
        found.name,
        tab="workers",
        worker=found,
        quality=qualities_of(project, [found.name]).get(found.name),
        pace=dashboard.pace_of(found),
        earned=money(project, found.earned),
        code=completion_code(found),
        answers=[(answer, items[answer.shown[0]], _in_words(answer, names)) for answer in answers],
    )


def answers_counting(worker: Worker) -> str:
    """After a pause is reversed: others may have filled the HITs meanwhile."""
    late = worker.assignments.filter(status=Assignment.Status.LATE).count()
    counting = f"Answers that count: {worker.counted:,}."
    return counting + (f" Answers that do not, as others have filled their HITs: {late:,}." if late else "")


def _in_words(assignment: Assignment, names: dict[int, str]) -> list[tuple[str, list[str]]]:
    """An answer as lines: each a group, a rank or a rating, with its items."""
    answer = assignment.answer or {}
    part, label = next((part, label) for part, label in PARTS.items() if part in answer)
    lines: dict[int | None, list[str]] = {}
    for number, value in sorted(zip(assignment.shown, answer[part], strict=True), key=lambda given: given[1] or 0):
        lines.setdefault(value, []).append(names[number])
    return [("Can't tell" if value is None else f"{label} {value}", listed) for value, listed in lines.items()]
