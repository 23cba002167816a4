"""The project's study on Prolific."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters

from crowdlink.admin.crowd_forms import chosen, number_in
from crowdlink.admin.forms import errors_on, posted
from crowdlink.admin.pages import project_page, render_page, to_page
from labeling.crowd.pay.earnings import money, reward
from labeling.crowd.recruiting import drafts, studies
from labeling.models import Project
from labeling.projects.access import Role
from labeling.projects.links import absolute_url, is_local


class StudyForm(forms.Form):
    description = forms.CharField(
        widget=forms.Textarea({"rows": 3}),
        max_length=5000,
        help_text="What people read on Prolific before they accept.",
    )
    places = forms.IntegerField(min_value=1, max_value=drafts.MOST_PLACES, help_text="How many people to recruit.")
    minutes = forms.IntegerField(
        min_value=1,
        max_value=drafts.MOST_MINUTES,
        help_text="How long the HITs that the reward covers will take. Prolific is told to allow time for more.",
    )
    prolific_project = forms.CharField(
        label="Project on Prolific",
        required=False,
        max_length=300,
        help_text="Paste the address of its page. Its workspace pays. Blank leaves the choice to Prolific.",
    )
    token = forms.CharField(
        label="API token",
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="From Prolific's settings. It is stored encrypted, and never shown again.",
    )


@project_page("recruiting/prolific/", "study", read=Role.OWNER)
@sensitive_post_parameters("token")
def study_page(request: HttpRequest, project: Project) -> HttpResponse:
    link, form = absolute_url(request, project.worker_path), StudyForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            drafts.create_study(project, worker_url=link, **form.cleaned_data)
            messages.success(request, "The draft is on Prolific. Nothing is spent until you publish it.")
            return to_page("study", project)
    study = studies.current_study(project)
    return render_page(
        request,
        project,
        "admin/crowd/study.html",
        "Prolific",
        tab="recruiting",
        form=form,
        local=is_local(link),
        reward=money(project, reward(project)) if reward(project) else "",
        study=study,
        live=study and study.state in studies.LIVE,
        study_reward=study and money(project, study.reward),
        total=study and money(project, study.total),
        arrived=study and study.workers.count(),
    )


@project_page("recruiting/prolific/publish/", "publish-study", read=None)
def publish(request: HttpRequest, project: Project) -> HttpResponse:
    drafts.publish_study(chosen(project.studies.all(), request.POST, "study"), number_in(request.POST, "total"))
    messages.success(request, "The study is published. It stops by itself when the project ends.")
    return to_page("study", project)


@project_page("recruiting/prolific/stop/", "stop-study", read=None)
def stop(request: HttpRequest, project: Project) -> HttpResponse:
    studies.stop_study(chosen(project.studies.all(), request.POST, "study"))
    messages.success(request, "The study takes no more people. Those at work can finish.")
    return to_page("study", project)


@project_page("recruiting/prolific/token/", "study-token", read=None)
@sensitive_post_parameters("token")
def replace_token(request: HttpRequest, project: Project) -> HttpResponse:
    studies.replace_api_token(project, request.POST.get("token", ""))
    messages.success(request, "The API token is replaced.")
    return to_page("study", project)
