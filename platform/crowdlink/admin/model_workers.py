"""Language models as workers: adding, trying and steering them, and the examples that they are shown."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters

from aggregation.results import latest_run
from crowdlink.admin.crowd_forms import chosen, number_in
from crowdlink.admin.forms import errors_on, posted
from crowdlink.admin.item_cards import item_cards
from crowdlink.admin.pages import project_page, render_page, to_page
from crowdlink.pipeline.model_checks import offered_examples
from labeling.chat.server import host_of
from labeling.chat.sitting import DEFAULT_TOKEN_CAP
from labeling.crowd.language_models import steering
from labeling.crowd.language_models.briefing import columns_sent
from labeling.crowd.quality import examples
from labeling.errors import InputError
from labeling.models import ModelWorker, Project
from labeling.projects.access import Role

MODEL = "recruiting/models/<int:model_id>/"
ACTIONS = {"try": steering.request_trial, "start": steering.start, "stop": steering.stop, "remove": steering.remove}


def _form(request: HttpRequest, fields: tuple[str, ...], key_help: str, **initial: Any) -> forms.BaseForm:
    form = forms.modelform_factory(ModelWorker, fields=fields)(posted(request), initial=initial)
    secret = forms.PasswordInput({"autocomplete": "off"})
    form.fields["api_key"] = forms.CharField(label="API key", widget=secret, required=False, help_text=key_help)
    form.order_fields(["url", "model", "api_key"])
    return form


@project_page("recruiting/models/", "model-workers", read=Role.OWNER)
@sensitive_post_parameters("api_key")
def add_model(request: HttpRequest, project: Project) -> HttpResponse:
    key_help = "It is stored encrypted, and never shown again. A server of your own may need none."
    form = _form(request, ("url", "model", *steering.SETTINGS), key_help, token_cap=DEFAULT_TOKEN_CAP)
    if form.is_valid():
        with errors_on(form):
            return to_page("model-worker", project, steering.add_model(project, **form.cleaned_data).pk)
    return render_page(
        request,
        project,
        "admin/crowd/model_workers.html",
        "Language models",
        tab="recruiting",
        form=form,
        models=project.model_workers.select_related("worker").order_by("pk"),
        approved=_pairs(project, project.examples),
        offered=_pairs(project, offered_examples(project, latest_run(project))),
    )


@project_page(MODEL, "model-worker", read=Role.OWNER)
@sensitive_post_parameters("api_key")
def model_page(request: HttpRequest, project: Project, model_id: int) -> HttpResponse:
    model = chosen(project.model_workers.all(), {"model": str(model_id)}, "model")
    settings = {name: getattr(model, name) for name in steering.SETTINGS}
    form = _form(request, steering.SETTINGS, "Leave it blank to keep the present one.", **settings)
    if form.is_valid():
        with errors_on(form):
            steering.update_model(model, **form.cleaned_data | {"api_key": form.cleaned_data["api_key"] or None})
            messages.success(request, "Saved.")
            return to_page("model-worker", project, model.pk)
        model.refresh_from_db()
    return render_page(
        request,
        project,
        "admin/crowd/model_worker.html",
        model.worker.name,
        tab="recruiting",
        model=model,
        form=form,
        host=host_of(model.url),
        columns=columns_sent(project),
        trial=steering.jobs_of(model, steering.TRY_JOB).last(),
        offered=len(offered_examples(project, latest_run(project))),
    )


@project_page("recruiting/models/steer/", "steer-model", read=None)
def steer(request: HttpRequest, project: Project) -> HttpResponse:
    model, action = chosen(project.model_workers.all(), request.POST, "model"), request.POST.get("action")
    if action not in ACTIONS:
        raise InputError("The form was incomplete. Reload the page and try again.")
    ACTIONS[action](model)
    return to_page("model-workers", project) if action == "remove" else to_page("model-worker", project, model.pk)


@project_page("recruiting/models/examples/", "example", read=None)
def change_example(request: HttpRequest, project: Project) -> HttpResponse:
    one, other = number_in(request.POST, "one"), number_in(request.POST, "other")
    if "same" in request.POST:
        examples.approve_example(project, one, other, bool(number_in(request.POST, "same")))
        messages.success(request, "From now on, models and workers are shown this example.")
    else:
        examples.remove_example(project, one, other)
    return to_page("model-workers", project)


def _pairs(project: Project, rulings: list[list[int]]) -> list[dict[str, Any]]:
    pairs = ((item_cards(project, [one, other]), one, other, same) for one, other, same in rulings)
    return [
        {"cards": cards, "one": one, "other": other, "same": same} for cards, one, other, same in pairs if cards[1:]
    ]
