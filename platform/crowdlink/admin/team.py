"""Who shares a project, and copying or deleting it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from crowdlink.admin.crowd_forms import number_in
from crowdlink.admin.forms import errors_on, posted, refuse_repeat
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.lifecycle.deletion import delete_project
from labeling.crowd.pay.earnings import money
from labeling.crowd.pay.ledger import total_owed
from labeling.errors import InputError
from labeling.models import Project
from labeling.projects import teams
from labeling.projects.access import Role
from labeling.projects.copying import copy_project

ROLE_RIGHTS = {
    Role.VIEWER: "Viewer: sees and downloads the results",
    Role.REVIEWER: "Reviewer: also merges, splits and confirms",
    Role.OWNER: "Owner: also changes, pays, shares and deletes",
}


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, help_text="Sharing again changes the role.")
    role = forms.ChoiceField(choices=list(ROLE_RIGHTS.items()), initial=Role.VIEWER, widget=forms.RadioSelect)


@project_page("team/", "team")
def team(request: PageRequest, project: Project) -> HttpResponse:
    form = MemberForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            membership = teams.share(project, **form.cleaned_data)
            messages.success(request, f"{membership.user} now has the role {membership.role}.")
            return to_page("team", project)
    members = project.memberships.select_related("user").order_by("pk")
    owed = total_owed(project)
    debt = {"cents": owed, "text": money(project, owed)} if owed else None
    return render_page(request, project, "admin/team.html", "Team", form=form, members=members, debt=debt)


@project_page("team/<int:member_id>/remove/", "remove_member", read=None)
def remove_member(request: PageRequest, project: Project, member_id: int) -> HttpResponse:
    user = get_object_or_404(project.memberships, pk=member_id).user
    teams.remove_member(project, user)
    return redirect("admin:index") if user == request.user else to_page("team", project)


@project_page("copy/", "copy", read=None)
def copy(request: PageRequest, project: Project) -> HttpResponse:
    refuse_repeat(request, "copy")
    return to_page("project", copy_project(project, request.user).project)


@project_page("delete/", "delete", read=None)
def delete(request: PageRequest, project: Project) -> HttpResponse:
    if request.POST.get("name", "").split() != project.name.split():
        raise InputError("Nothing was deleted. To delete the project, type its name exactly.")
    delete_project(project, number_in(request.POST, "unpaid") if "unpaid" in request.POST else 0)
    messages.success(request, f"“{project.name}” is deleted.")
    return redirect("admin:index")
