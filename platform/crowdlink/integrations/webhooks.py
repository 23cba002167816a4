"""Telling a requester's server what has happened. Messages are signed as https://www.standardwebhooks.com has it."""

import base64
import hmac
import json
import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from aggregation.models import Run
from aggregation.results import latest_run
from labeling.errors import ConflictError, InputError
from labeling.models import Job, Project, User, Webhook
from labeling.projects import life
from labeling.projects.access import may_still_act
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue
from labeling.runtime.web import client
from labeling.runtime.web.guard import checked_url

Event = Webhook.Event
DELIVERY_JOB = "webhook"
MOST_WEBHOOKS = 10
# The wait grows fourfold from a second, so the last attempt comes after a day.
ATTEMPTS = 10
GONE = "The receiver answered with the status 410, so this webhook is switched off. Add it again to go on."


@transaction.atomic
def add_webhook(project: Project, url: str, events: Sequence[str] = Event.values, maker: User | None = None) -> Webhook:
    if checked_url(url, allow_private=settings.ALLOW_PRIVATE_ADDRESSES).userinfo:
        raise InputError("A user name and password in the URL would not be sent. Check the signature instead.")
    life.lock(project)
    if project.webhooks.count() >= MOST_WEBHOOKS:
        raise ConflictError(f"A project has at most {MOST_WEBHOOKS} webhooks. Remove one first.")
    return project.webhooks.create(url=url.strip(), events=sorted(set(events)), created_by=maker)


def secret_of(webhook: Webhook) -> str:
    return "whsec_" + base64.b64encode(_key(webhook)).decode()


def deliveries(webhook: Webhook) -> QuerySet[Job]:
    return webhook.project.jobs.filter(kind=DELIVERY_JOB, params__webhook=webhook.pk)


def send_test(webhook: Webhook) -> Job:
    return _queue(webhook, "test", {}, attempts=1)


def announce_finished(project: Project) -> None:
    run = latest_run(project)
    _announce(project, Event.FINISHED, {"version": run and run.version})


def announce_model(run: Run) -> None:
    if methods := list(run.trained_models.order_by("pk").values_list("method", flat=True)):
        _announce(run.project, Event.MODEL_READY, {"version": run.version, "methods": methods})


def _announce(project: Project, event: str, data: dict[str, Any]) -> None:
    """Called in the transaction of the event itself, so that none is told too early and none is lost."""
    for webhook in project.webhooks.all():
        if event in webhook.events and may_still_act(webhook.created_by, project):
            _queue(webhook, event, data, ATTEMPTS)


def _queue(webhook: Webhook, event: str, data: dict[str, Any], attempts: int) -> Job:
    project = webhook.project
    data = {"project": project.pk, "name": project.name, **data}
    message = {"type": event, "timestamp": timezone.now().isoformat(), "data": data}
    params = {"webhook": webhook.pk, "event": event, "id": f"msg_{uuid4().hex}", "body": json.dumps(message)}
    return enqueue(DELIVERY_JOB, project, params, lane=Job.Lane.NETWORK, serial=False, max_attempts=attempts)


@job_handler(DELIVERY_JOB)
def deliver(attempt: Attempt) -> None:
    webhook = attempt.project.webhooks.filter(pk=attempt.params["webhook"]).first()
    if webhook is None:
        return
    if attempt.params["event"] not in (*webhook.events, "test"):
        raise InputError(GONE)
    body = attempt.params["body"].encode()
    headers = _signed_headers(webhook, attempt.params["id"], body)
    try:
        reply = client.post(webhook.url, body, headers, allow_private=settings.ALLOW_PRIVATE_ADDRESSES)
    except InputError as error:
        attempt.give_up(str(error), retry=True)
        return
    attempt.result = {"status": reply.status}
    if reply.status == HTTPStatus.GONE:
        Webhook.objects.filter(pk=webhook.pk).update(events=[])
        raise InputError(GONE)
    if not 200 <= reply.status < 300:
        problem = f"The receiver answered with the status {reply.status}."
        attempt.give_up(problem, retry=True, not_within=reply.retry_after)


def _signed_headers(webhook: Webhook, message_id: str, body: bytes) -> dict[str, str]:
    """The id stays the same in every attempt, so that a receiver can tell a repeat. The time does not."""
    now = str(int(time.time()))
    signature = hmac.digest(_key(webhook), f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": now,
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }


def _key(webhook: Webhook) -> bytes:
    return salted_hmac("webhook", webhook.salt, algorithm="sha256").digest()
