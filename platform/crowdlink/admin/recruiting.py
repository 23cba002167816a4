"""Who may join, and personal invitations."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from crowdlink.admin.crowd_forms import chosen, saved, settings_form
from crowdlink.admin.pages import project_page, render_page, to_page
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.choices import RECRUITING_FIELDS, update_recruiting
from labeling.crowd.recruiting.studies import current_study
from labeling.models import Project
from labeling.projects.access import Role
from labeling.projects.links import absolute_url, is_local

INVITATIONS_A_PAGE = 50


@project_page("recruiting/", "recruiting", read=Role.OWNER)
def recruiting(request: HttpRequest, project: Project) -> HttpResponse:
    widgets = {"recruiter": forms.RadioSelect, "consent": forms.Textarea({"rows": 4})}
    form = settings_form(request, project, RECRUITING_FIELDS, **widgets)
    if saved(request, project, form, update_recruiting):
        return to_page("recruiting", project)
    page = Paginator(project.invitations.order_by("-pk"), INVITATIONS_A_PAGE).get_page(request.GET.get("page"))
    link = absolute_url(request, project.worker_path)
    return render_page(
        request,
        project,
        "admin/crowd/recruiting.html",
        "Recruiting",
        form=form,
        link=link,
        local=is_local(link),
        study=current_study(project),
        page=page,
        invitations=[(row, absolute_url(request, invitations.invitation_path(row))) for row in page],
    )


@project_page("recruiting/invite/", "invite", read=None)
def invite(request: HttpRequest, project: Project) -> HttpResponse:
    made = invitations.invite(project, request.POST.get("names", "").splitlines())
    messages.success(request, f"{len(made)} invitation{pluralize(made)} ready. Send each person their own link.")
    return to_page("recruiting", project)


@project_page("recruiting/revoke/", "revoke-invitation", read=None)
def revoke(request: HttpRequest, project: Project) -> HttpResponse:
    invitation = chosen(project.invitations.all(), request.POST, "invitation")
    invitations.revoke(invitation)
    messages.success(request, f"The invitation for {invitation.name} is revoked.")
    return to_page("recruiting", project)
