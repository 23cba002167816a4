"""Known answers, flagged and paused workers, and reported items."""

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from crowdlink.admin.crowd_forms import chosen, saved, settings_form
from crowdlink.admin.pages import project_page, render_page, to_page
from crowdlink.admin.workers import answers_counting
from labeling.crowd.quality import checks, pausing
from labeling.crowd.quality.reports import reported_items
from labeling.crowd.recruiting.addresses import busiest_networks
from labeling.errors import InputError
from labeling.models import Project
from labeling.runtime.jobs.recovery import waiting_reason

MOST_WORKERS_LISTED = 100


def _count(purpose: str, label: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=checks.MOST[purpose], help_text=help_text)


class ChecksForm(forms.Form):
    source = forms.ChoiceField(label="Take the answers from", choices=checks.SOURCES.items(), widget=forms.RadioSelect)
    tutorial = _count("tutorial", "Tutorial HITs", "Come first and show the right answer. Unpaid.")
    qualification = _count("qualification", "Qualification HITs", "Whoever fails gets no work. Paid.")
    gold = _count("gold", "Gold HITs", "Hidden among the work. Paid.")


@project_page("quality/", "quality")
def quality(request: HttpRequest, project: Project) -> HttpResponse:
    form = settings_form(request, project, checks.QUALITY_FIELDS, pass_mark=forms.NumberInput({"step": "0.01"}))
    if saved(request, project, form, checks.update_quality):
        return to_page("quality", project)
    job = project.jobs.filter(kind=checks.CHECKS_JOB).order_by("pk").last()
    asked = {"source": job.params["source"], **job.params["wanted"]} if job else {}
    noted = project.workers.filter(Q(paused=True) | ~Q(flags=[])).order_by("-paused", "-pk")
    return render_page(
        request,
        project,
        "admin/crowd/quality.html",
        "Quality",
        form=form,
        checks_form=ChecksForm(initial=asked or {"source": "truth", "tutorial": 2, "qualification": 3, "gold": 10}),
        job=job,
        waiting=job and waiting_reason(job),
        items_used=len(checks.items_used(project)),
        workers=noted[:MOST_WORKERS_LISTED],
        networks=busiest_networks(project),
        reports=reported_items(project),
    )


@project_page("quality/checks/", "make-checks", read=None)
def make_checks(request: HttpRequest, project: Project) -> HttpResponse:
    form = ChecksForm(request.POST)
    if not form.is_valid():
        raise InputError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    checks.request_checks(project, **form.cleaned_data)
    return to_page("quality", project)


@project_page("quality/ruling/", "quality-ruling", read=None)
def ruling(request: HttpRequest, project: Project) -> HttpResponse:
    worker, action = chosen(project.workers.all(), request.POST, "worker"), request.POST.get("action")
    if action == "reinstate":
        pausing.reinstate(worker)
        counting = answers_counting(worker)
        messages.success(request, f"{worker} can work again, and will not be paused automatically. {counting}")
    elif action == "pause":
        pausing.pause(worker)
        messages.success(request, f"{worker} is paused. Their HITs are open to others.")
    elif action == "pause-network":
        count = pausing.pause_neighbours(worker)
        messages.success(request, f"{count} worker{pluralize(count)} paused. Their HITs are open to others.")
    return to_page("quality", project)
