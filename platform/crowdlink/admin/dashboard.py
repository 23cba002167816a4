"""The live view of a project: progress, what is left, the crowd, and the jobs."""

from datetime import datetime, timedelta

from django.http import HttpResponse
from django.utils import timezone

from aggregation.models import Run
from aggregation.results import latest_run, worker_qualities
from crowdlink import charts
from crowdlink.admin.job_list import job_notices, latest_jobs
from crowdlink.admin.pages import PageRequest, project_page, render_page
from crowdlink.pipeline.model_checks import sides_of
from crowdlink.pipeline.outlook import outlook_of, quality_by_answers
from crowdlink.pipeline.status import progress_of
from labeling.crowd.pay.earnings import money
from labeling.models import Project
from labeling.projects import dashboard

TIME_UNITS = (("Days", 86400), ("Hours", 3600), ("Minutes", 60), ("Seconds", 1))
QUALITY_STEPS = 20


@project_page("dashboard/", "dashboard", change=None)
def live_view(request: PageRequest, project: Project) -> HttpResponse:
    run, progress, crowd = latest_run(project), progress_of(project), dashboard.crowd_of(project)
    pace = dashboard.pace_of(project)
    outlook = outlook_of(project, progress, pace)
    return render_page(
        request,
        project,
        "admin/dashboard.html",
        "Dashboard",
        run=run,
        progress=progress,
        crowd=crowd,
        pace=pace,
        sides=sides_of(project, run),
        notices=job_notices(project),
        jobs=latest_jobs(project),
        answers_chart=_answers_chart(dashboard.answers_over_time(project, crowd.answers)),
        quality_chart=quality_chart(project),
        workers_chart=_workers_chart(run),
        outlook=outlook,
        time_left=_roughly(outlook.time_left) if outlook.time_left else "",
        money_left=money(project, outlook.cents_left),
    )


def quality_chart(project: Project) -> str:
    points = quality_by_answers(project)
    if len(points) < 2:
        return ""
    return charts.line_chart(
        {"Estimated quality": points},
        title="Estimated quality against answers spent",
        x_label="Answers spent",
        y_label="Estimated quality",
        x_range=(0, 5),
        y_range=(0.9, 1),
    )


def _roughly(time: timedelta) -> str:
    if time < timedelta(minutes=1):
        return "< 1 minute"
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
