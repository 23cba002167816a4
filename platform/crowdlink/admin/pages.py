"""Adding a page to the admin. The decorators check the login and the role, and show users' errors as messages."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme

from crowdlink.admin.site import sidebar_link, site
from labeling.errors import ConflictError, InputError
from labeling.hits.kinds import ENTITIES, KINDS, goal_of
from labeling.models import Project, User
from labeling.projects.access import Role, projects_of, role_of, suffices

View = Callable[..., HttpResponseBase]

# The name, label and icon of the pages that a project's navigation lists.
TABS = [
    ("project", "Overview", "checklist"),
    ("dashboard", "Dashboard", "monitoring"),
    ("results", "Results", "analytics"),
    ("entities", "Entities", "hub"),
    ("rankings", "Rankings", "format_list_numbered"),
    ("review", "Review", "rule"),
    ("audits", "Check the result", "fact_check"),
    ("downloads", "Downloads", "download"),
    ("new_data", "Apply the model", "auto_awesome"),
    ("workers", "Workers", "groups"),
    ("recruiting", "Recruiting", "campaign"),
    ("quality", "Quality", "verified"),
    ("pay", "Pay", "payments"),
    ("data", "Gold and imports", "upload_file"),
    ("integrations", "Integrations", "webhook"),
    ("team", "Team", "manage_accounts"),
]


@dataclass(frozen=True)
class Access:
    """The weakest roles that may read a page and post to it. None means that nobody may."""

    read: str | None
    change: str | None


class PageRequest(HttpRequest):
    """A request that has passed the login."""

    user: User
    role: str


URLS: list[URLPattern] = []
PROJECT_PAGES: dict[str, Access] = {}


def site_page(route: str, name: str) -> Callable[[View], View]:
    """A page for any requester, at /admin/ROUTE and named "admin:NAME"."""

    def register(view: View) -> View:
        @wraps(view)
        def explained(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            try:
                return view(request, **kwargs)
            except InputError as error:
                if request.method == "POST":
                    messages.error(request, str(error))
                    return back(request)
                return _refusal(request, str(error), 409 if isinstance(error, ConflictError) else 400)

        URLS.append(path(route, site.admin_view(explained), name=name))
        return view

    return register


def project_page(
    route: str, name: str, *, read: str | None = Role.VIEWER, change: str | None = Role.OWNER
) -> Callable[[View], View]:
    """A page at /admin/projects/ID/ROUTE. The view is called with the request, the project and the route's values."""

    def register(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, project_id: int, **kwargs: Any) -> HttpResponseBase:
            project = projects_of(request.user).filter(pk=project_id).first()
            if project is None:
                return _refusal(request, "There is no such project, or it is not shared with you.", 404)
            needed = {"GET": read, "HEAD": read, "POST": change}
            if (role := needed.get(request.method or "")) is None:
                return HttpResponseNotAllowed([method for method in needed if needed[method]])
            request.role = role_of(request.user, project)
            if not suffices(request.role, role):
                return _refusal(request, f"This needs the role {role}, and yours is {request.role}.", 403)
            return view(request, project, **kwargs)

        PROJECT_PAGES[name] = Access(read, change)
        site_page(f"projects/<int:project_id>/{route}", name)(guarded)
        return view

    return register


def render_site_page(request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, template, {**site.each_context(request), "title": title, **context})


def render_page(
    request: HttpRequest, project: Project, template: str, title: str, *, tab: str = "", **context: Any
) -> TemplateResponse:
    """A template that extends admin/project_base.html. A page that is no tab itself names the one it belongs to."""
    role = cast(PageRequest, request).role
    tabs = _tabs(request, project, role, tab)
    response = render_site_page(
        request,
        template,
        title,
        project=project,
        goal=goal_of(project),
        tabs=tabs,
        is_owner=suffices(role, Role.OWNER),
        may_review=suffices(role, Role.REVIEWER),
        **context,
    )
    cast(dict[str, Any], response.context_data)["sidebar_navigation"].append({"separator": True, "items": tabs})
    return response


def to_page(name: str, project: Project, *args: object) -> HttpResponseRedirect:
    return HttpResponseRedirect(reverse(f"admin:{name}", args=[project.pk, *args]))


def back(request: HttpRequest) -> HttpResponse:
    """To the page that the form was on."""
    referrer = request.headers.get("Referer", "")
    return redirect(referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else "admin:index")


def _tabs(request: HttpRequest, project: Project, role: str, current: str) -> list[dict[str, Any]]:
    tabs = []
    of_other_goals = {kind.goal.name for kind in KINDS.values()} - {goal_of(project).name}
    of_other_goals |= set() if goal_of(project) is ENTITIES else {"audits"}
    for name, label, icon in TABS:
        access = PROJECT_PAGES.get(name)
        if access and access.read and suffices(role, access.read) and name not in of_other_goals:
            tabs.append(sidebar_link(request, label, icon, reverse(f"admin:{name}", args=[project.pk])))
            tabs[-1]["active"] |= name == current
    return tabs


def _refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    response = render_site_page(request, "admin/refusal.html", "Not available", reason=reason)
    response.status_code = status
    return response
