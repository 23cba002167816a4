"""The live view of a project: progress, what is left, the crowd, and the jobs."""

from datetime import datetime, timedelta
from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from aggregation.models import Run
from aggregation.results import latest_run, worker_qualities
from crowdlink import charts
from crowdlink.admin.job_list import job_notices, latest_jobs
from crowdlink.admin.pages import PageRequest, project_page, render_page
from crowdlink.pipeline.estimates import estimate
from crowdlink.pipeline.status import Progress, progress_of
from labeling import budget, dashboard
from labeling.models import Project
from labeling.pay.earnings import cents, money
from labeling.pay.ledger import money_left

TIME_UNITS = (("Days", 86400), ("Hours", 3600), ("Minutes", 60), ("Seconds", 1))
MOST_ROUNDS = 200
QUALITY_STEPS = 10


@project_page("dashboard/", "dashboard", change=None)
def live_view(request: PageRequest, project: Project) -> HttpResponse:
    run, progress, crowd = latest_run(project), progress_of(project), dashboard.crowd_of(project)
    pace = dashboard.pace_of(project)
    return render_page(
        request,
        project,
        "admin/dashboard.html",
        "Dashboard",
        run=run,
        progress=progress,
        crowd=crowd,
        pace=pace,
        notices=job_notices(project),
        jobs=latest_jobs(project),
        answers_chart=_answers_chart(dashboard.answers_over_time(project, crowd.answers)),
        quality_chart=quality_chart(project),
        workers_chart=_workers_chart(run),
        **_what_is_left(project, progress, pace),
    )


def quality_chart(project: Project) -> str:
    """From the adaptive design's rounds, and from the runs."""
    rounds = list(project.rounds.order_by("pk").values_list("answers", "estimated_quality"))
    runs = project.runs.exclude(version=None).values_list("answers", "summary__estimated_quality")
    known = {answers: quality for answers, quality in [*rounds, *runs.order_by("pk")] if quality is not None}
    points = sorted(known.items())
    if len(points) < 2:
        return ""
    return charts.line_chart(
        {"Estimated quality": [*points[: -1 : len(points) // MOST_ROUNDS + 1], points[-1]]},
        title="Estimated quality against answers spent",
        x_label="Answers spent",
        y_label="Estimated quality",
        x_range=(0, 5),
        y_range=(0.9, 1),
    )


def _what_is_left(project: Project, progress: Progress, pace: dashboard.Pace) -> dict[str, Any]:
    """The adaptive design plans a round at a time, so until it is done the estimate from before launch stands in."""
    expected = progress.planned
    if project.item_count and not project.planning_done:
        expected = max(expected, estimate(project).answers)
    over = project.closed or project.state == Project.State.FINISHED
    left = 0 if over else max(expected - progress.answers, 0)
    time_left, unspent = pace.time_for(left), budget.remaining(project)
    return {
        "answers_left": left,
        "time_left": _roughly(time_left) if time_left else "",
        "budget_left": unspent,
        "money_left": money(project, left * cents(project.rate) if unspent is None else money_left(project) or 0),
    }


def _roughly(time: timedelta) -> str:
    unit, seconds = _unit_for(time)
    return f"{time.total_seconds() / seconds:,.0f} {unit.lower()}"


def _unit_for(time: timedelta) -> tuple[str, int]:
    return next((unit for unit in TIME_UNITS if time.total_seconds() >= 3 * unit[1]), TIME_UNITS[-1])


def _answers_chart(curve: list[tuple[datetime, int]]) -> str:
    if len(curve) < 2:
        return ""
    start = curve[0][0]
    unit, seconds = _unit_for(curve[-1][0] - start)
    return charts.line_chart(
        {"Answers": [((moment - start).total_seconds() / seconds, count) for moment, count in curve]},
        title="Answers over time",
        x_label=f"{unit} since {timezone.localtime(start):%d %b, %H:%M %Z}",
        y_label="Answers",
        y_range=(0, 5),
    )


def _workers_chart(run: Run | None) -> str:
    qualities = worker_qualities(run)["quality"].drop_nulls()
    if qualities.is_empty():
        return ""
    lowest = -QUALITY_STEPS if (qualities < 0).any() else 0
    edges = [step / QUALITY_STEPS for step in range(lowest, QUALITY_STEPS + 1)]
    counts = qualities.clip(-1, 1).hist(edges)["count"].to_list()
    return charts.histogram(edges, counts, title="Workers by quality", x_label="Quality", y_label="Workers")
