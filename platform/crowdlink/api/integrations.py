"""A project's webhooks, and the keys to its reconciliation service."""

from typing import Any

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.jobs import QUEUED, JobSerializer
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.integrations import keys, webhooks
from labeling.models import Job, Project, ReconciliationKey, Webhook
from labeling.projects.access import Role
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json

WEBHOOK = "webhooks/<int:webhook_id>/"


class WebhookSerializer(s.ModelSerializer):
    events = s.ListField(child=s.ChoiceField(Webhook.Event.choices), min_length=1, default=Webhook.Event.values)
    secret = s.SerializerMethodField(help_text="For checking the signature.")

    class Meta:
        model = Webhook
        fields = ("id", "url", "events", "secret", "created_at")

    def get_secret(self, webhook: Webhook) -> str:
        return webhooks.secret_of(webhook)


class DeliverySerializer(JobSerializer):
    event = s.CharField(source="params.event")

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "event")  # type: ignore[assignment]


class KeySerializer(s.ModelSerializer):
    class Meta:
        model = ReconciliationKey
        fields: tuple[str, ...] = ("id", "name", "prefix", "created_at")


class NewKeySerializer(KeySerializer):
    url = s.CharField(help_text="The service's address. It holds the key, and is never shown again.")

    class Meta(KeySerializer.Meta):
        fields = (*KeySerializer.Meta.fields, "url")


@project_call("GET webhooks/", Role.OWNER, takes=PageQuery, gives=page_of(WebhookSerializer))
def list_webhooks(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The project's webhooks."""
    return page_by_key(request, project.webhooks.all(), limit, cursor)


@project_call("POST webhooks/", takes=WebhookSerializer, gives=WebhookSerializer, status=201)
def add_webhook(request: CallRequest, project: Project, **given: Any) -> Webhook:
    """Have a signed message sent when the project finishes or a model is ready."""
    return webhooks.add_webhook(project, maker=request.user, **given)


@project_call(f"DELETE {WEBHOOK}")
def remove_webhook(request: CallRequest, project: Project, webhook_id: int) -> None:
    """Remove a webhook. Messages that wait for a retry are dropped."""
    one(project.webhooks.all(), pk=webhook_id).delete()


@project_call(f"POST {WEBHOOK}test/", **QUEUED)
def test_webhook(request: CallRequest, project: Project, webhook_id: int) -> Job:
    """Send a message of the type `test`, once."""
    return webhooks.send_test(one(project.webhooks.all(), pk=webhook_id))


@project_call(f"GET {WEBHOOK}deliveries/", Role.OWNER, takes=PageQuery, gives=page_of(DeliverySerializer))
def list_deliveries(request: CallRequest, project: Project, webhook_id: int, limit: int, cursor: int | None) -> Json:
    """A webhook's messages, newest first."""
    return page_by_key(request, webhooks.deliveries(one(project.webhooks.all(), pk=webhook_id)), limit, cursor)


@project_call("GET reconciliation-keys/", Role.OWNER, takes=PageQuery, gives=page_of(KeySerializer))
def list_keys(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The keys to the project's reconciliation service."""
    return page_by_key(request, project.reconciliation_keys.all(), limit, cursor)


@project_call("POST reconciliation-keys/", takes=KeySerializer, gives=NewKeySerializer, status=201)
def create_key(request: CallRequest, project: Project, name: str = "") -> Json:
    """Open the project to OpenRefine. Whoever has the address can read its entities."""
    row, path = keys.issue_key(project, name, request.user)
    return vars(row) | {"url": absolute_url(request, path)}


@project_call("DELETE reconciliation-keys/<int:key_id>/")
def revoke_key(request: CallRequest, project: Project, key_id: int) -> None:
    """Revoke a key."""
    one(project.reconciliation_keys.all(), pk=key_id).delete()
