"""Webhooks, and the keys that open a project to OpenRefine."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from crowdlink.admin.crowd_forms import chosen
from crowdlink.admin.forms import errors_on, posted, refuse_repeat
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.integrations import keys, webhooks
from labeling.errors import InputError
from labeling.models import Project, ReconciliationKey, Webhook
from labeling.projects.access import Role
from labeling.projects.links import absolute_url

DELIVERIES_SHOWN = 5


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="URL", max_length=2000, widget=forms.URLInput({"placeholder": "https://example.com/crowdlink"})
    )
    events = forms.MultipleChoiceField(
        label="Send a message when",
        choices=Webhook.Event.choices,
        initial=Webhook.Event.values,
        widget=forms.CheckboxSelectMultiple,
    )


class KeyForm(forms.ModelForm):
    class Meta:
        model = ReconciliationKey
        fields = ("name",)


@project_page("integrations/", "integrations", read=Role.OWNER)
def integrations(request: PageRequest, project: Project) -> HttpResponse:
    form = WebhookForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            webhooks.add_webhook(project, maker=request.user, **form.cleaned_data)
            return to_page("integrations", project)
    return _page(request, project, form)


@project_page("integrations/webhook/", "webhook-action", read=None)
def webhook_action(request: HttpRequest, project: Project) -> HttpResponse:
    webhook = chosen(project.webhooks.all(), request.POST, "webhook")
    if "remove" in request.POST:
        webhook.delete()
        messages.success(request, "The webhook is removed.")
    else:
        webhooks.send_test(webhook)
    return to_page("integrations", project)


@project_page("integrations/key/", "make-key", read=None)
def make_key(request: PageRequest, project: Project) -> HttpResponse:
    form = KeyForm(request.POST)
    if not form.is_valid():
        raise InputError(f"The key's name: {form.errors['name'][0]}")
    refuse_repeat(request, "key")
    # Shown in this response alone: a message would pass through a cookie or the session.
    _, path = keys.issue_key(project, form.cleaned_data["name"], request.user)
    return _page(request, project, WebhookForm(), absolute_url(request, path))


@project_page("integrations/revoke/", "revoke-key", read=None)
def revoke_key(request: HttpRequest, project: Project) -> HttpResponse:
    chosen(project.reconciliation_keys.all(), request.POST, "key").delete()
    messages.success(request, "The key no longer works.")
    return to_page("integrations", project)


def _page(request: HttpRequest, project: Project, form: WebhookForm, service_url: str = "") -> HttpResponse:
    hooks = [
        (webhook, webhooks.secret_of(webhook), webhooks.deliveries(webhook).order_by("-pk")[:DELIVERIES_SHOWN])
        for webhook in project.webhooks.order_by("pk")
    ]
    return render_page(
        request,
        project,
        "admin/integrations.html",
        "Integrations",
        tab="integrations",
        form=form,
        webhooks=hooks,
        keys=project.reconciliation_keys.order_by("-pk"),
        service_url=service_url,
        api_url=absolute_url(request, f"/api/v1/projects/{project.pk}/"),
    )
