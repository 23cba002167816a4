"""The project page, which leads from the upload to the launch, and then shows how the work is going."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse

from aggregation.results import latest_run
from crowdlink.admin.forms import errors_on, posted
from crowdlink.admin.job_list import job_notices
from crowdlink.admin.pages import PageRequest, back, project_page, render_page, to_page
from crowdlink.admin.setup_form import DesignForm, SetupForm
from crowdlink.pipeline.quality import quality_of
from crowdlink.pipeline.status import progress_of, request_run
from labeling.crowd.myself import own_link
from labeling.crowd.pay.earnings import cents, money
from labeling.errors import InputError
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.hits.leases import leases_of
from labeling.items.fetching.requests import can_fetch, request_fetch
from labeling.models import Job, Project
from labeling.projects import life
from labeling.projects.access import Role
from labeling.projects.dashboard import crowd_of
from labeling.projects.links import absolute_url, is_local
from labeling.worker.preview import preview_page
from learning.costs import estimate

ACTIONS: dict[str, tuple[Callable[[Project], object], str]] = {
    "launch": (life.request_launch, ""),
    "pause": (life.pause, "Paused. Workers can still hand in the HIT that they hold."),
    "resume": (life.resume, "Workers get HITs again."),
    "close": (life.close, "No more HITs are handed out. The project finishes with the answers that it has."),
    "fetch": (request_fetch, ""),
}


@project_page("", "project")
def overview(request: PageRequest, project: Project) -> HttpResponse:
    form = SetupForm(project, posted(request))
    if form.is_valid():
        with errors_on(form):
            form.apply()
            return _after_saving(request, project, form.has_changed())
        project.refresh_from_db()
    launching = project.jobs.filter(kind="launch", state__in=Job.UNFINISHED).exists()
    link = absolute_url(request, project.worker_path)
    goal = goal_of(project)
    return render_page(
        request,
        project,
        "admin/overview.html",
        "Overview",
        form=form,
        link=link,
        local=is_local(link),
        shown=[*filter(None, [goal.query_column]), *goal.card_columns(project)],
        setting_up=project.state == Project.State.DRAFT and not launching,
        can_fetch=can_fetch(project),
        progress=progress_of(project),
        held_until=project.closed and leases_of(project).aggregate(last=Max("expires_at"))["last"],
        crowd=crowd_of(project),
        run=(run := latest_run(project)),
        run_quality=run and quality_of(run),
        notices=job_notices(project, with_imports=True),
        **(_cost(project) if project.state == Project.State.DRAFT else {"launched": True}),
    )


@project_page("estimate/", "estimate", change=None)
def typed_estimate(request: PageRequest, project: Project) -> HttpResponse:
    """What the design would cost with the settings as they are typed, before they are saved."""
    form = DesignForm(project, request.GET)
    return TemplateResponse(request, "admin/parts/estimate.html", _cost(form.instance) if form.is_valid() else {})


# The worker's page holds the link, which only an owner may hand out.
@project_page("preview/", "preview", read=Role.OWNER, change=None)
def preview(request: PageRequest, project: Project) -> HttpResponse:
    return preview_page(request, project)


@project_page("act/", "act", read=None)
def act(request: PageRequest, project: Project) -> HttpResponse:
    if (name := request.POST.get("action", "")) not in ACTIONS:
        raise InputError(f"The action is one of: {', '.join(ACTIONS)}.")
    action, done = ACTIONS[name]
    action(project)
    if done:
        messages.success(request, done)
    return back(request)


@project_page("run/", "run", read=None, change=Role.REVIEWER)
def run_now(request: PageRequest, project: Project) -> HttpResponse:
    request_run(project)
    return to_page("results", project) if request.POST.get("then") == "results" else back(request)


def _after_saving(request: PageRequest, project: Project, changed: bool) -> HttpResponse:
    """The buttons that preview and launch save first, so that both use what the requester sees."""
    then = request.POST.get("then")
    if then == "preview":
        return to_page("preview", project)
    if then == "label":
        return HttpResponseRedirect(own_link(project, request.user))
    if then == "launch":
        life.request_launch(project)
    else:
        messages.success(request, "Saved." if changed else "Nothing was changed.")
    return to_page("project", project)


def _cost(project: Project) -> dict[str, Any]:
    if not project.item_count:
        return {"no_items": True}
    implied = estimate(project)
    return {
        "estimate": implied,
        "hits_vary": project.is_adaptive and goal_of(project) is ENTITIES,
        "pay": money(project, implied.answers * cents(project.rate)) if project.rate else "",
    }
