"""Webhooks, sent to a server of the test's own."""

import json
import time

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from crowdlink.integrations import webhooks
from labeling.models import Job, Webhook
from tests.crowdlink.api.caller import settle
from tests.crowdlink.api.worlds import owner_of
from tests.crowdlink.pipeline.world import label, launched, people
from tests.factories import make_project

pytestmark = pytest.mark.django_db


def skip_the_wait():
    Job.objects.update(not_before=timezone.now())
    settle()


def announced(receiver):
    """A project with a webhook for which one message is queued. Its caller, the webhook's path and its secret."""
    project = make_project()
    api, path = owner_of(project)
    hook = api.ok("POST", path + "webhooks/", 201, url=receiver.url)
    webhooks.announce_finished(project)
    return api, f"{path}webhooks/{hook['id']}/", hook["secret"]


def test_each_event_is_sent_once_to_those_who_want_it_and_passes_the_reference_verifier(receiver):
    project = launched(people(4), hit_size=8, hits_per_item=1, workers_per_hit=1)
    api, path = owner_of(project)
    both = api.ok("POST", path + "webhooks/", 201, url=receiver.url)["secret"]
    at_the_end = api.ok("POST", path + "webhooks/", 201, url=receiver.url, events=["finished"])["secret"]
    label(project, 1)
    messages = [
        Verifier(secret).verify(body, headers)
        for secret, (headers, body) in zip([both, both, at_the_end], receiver.received, strict=True)
    ]
    assert [message["type"] for message in messages] == ["model_ready", "finished", "finished"]
    assert messages[0]["data"]["methods"][0] == "auto"
    assert messages[1]["data"] == {"project": project.pk, "name": "Test", "version": 1}
    with pytest.raises(WebhookVerificationError):
        Verifier(at_the_end).verify(*reversed(receiver.received[0]))
    assert both[len("whsec_") :] not in str(list(Webhook.objects.values())) + str(list(Job.objects.values()))


def test_a_failed_message_is_tried_again_later_under_the_same_id_and_a_redirect_is_not_followed(receiver):
    receiver.statuses += [500, 307]
    api, hook, secret = announced(receiver)
    settle()
    (waiting,) = api.rows(hook + "deliveries/")
    assert (waiting["state"], waiting["error"]) == ("queued", "The receiver answered with the status 500.")
    skip_the_wait()
    assert len(receiver.received) == 2
    skip_the_wait()
    (delivered,) = api.rows(hook + "deliveries/")
    assert (delivered["state"], delivered["attempts"], delivered["event"]) == ("done", 3, "finished")
    assert len({(headers["webhook-id"], body) for headers, body in receiver.received}) == 1
    Verifier(secret).verify(*reversed(receiver.received[-1]))


def test_a_receiver_that_says_it_is_gone_gets_nothing_more(receiver):
    receiver.statuses += [410]
    api, hook, _ = announced(receiver)
    project = Webhook.objects.get().project
    webhooks.announce_finished(project)
    settle()

    webhooks.announce_finished(project)
    skip_the_wait()

    assert len(receiver.received) == 1
    assert [(row["state"], "410" in row["error"]) for row in api.rows(hook + "deliveries/")] == [("failed", True)] * 2


@pytest.mark.parametrize(("asked", "minutes"), [("600", 10), ("in an hour", 60), ("9" * 400, 24 * 60), ("soon", 0)])
def test_the_next_attempt_waits_as_long_as_the_receiver_asks(receiver, asked, minutes):
    receiver.statuses += [429]
    receiver.headers["Retry-After"] = http_date(time.time() + 3600) if asked == "in an hour" else asked
    announced(receiver)

    settle()

    assert round((Job.objects.get(kind="webhook").not_before - timezone.now()).total_seconds() / 60) == minutes


def test_a_receiver_that_always_fails_is_given_up_on(receiver):
    receiver.statuses += [503] * 20
    api, hook, _ = announced(receiver)
    for _ in range(12):
        skip_the_wait()
    assert (api.rows(hook + "deliveries/")[0]["state"], len(receiver.received)) == ("failed", 10)


def test_a_removed_webhook_gets_no_more_messages(receiver):
    api, hook, _ = announced(receiver)
    api.ok("DELETE", hook, 204)
    settle()
    assert receiver.received == []


def test_a_loopback_address_is_refused_when_added_and_when_sent_to_unless_the_operator_allows_it(receiver, settings):
    api, hook, _ = announced(receiver)
    settings.ALLOW_PRIVATE_ADDRESSES = False
    settle()
    assert "private or loopback" in api.rows(hook + "deliveries/")[0]["error"]
    assert "private or loopback" in api.refused("POST", hook.rsplit("/", 2)[0] + "/", url=receiver.url)[2]
    assert receiver.received == []


def test_unusable_and_too_many_webhooks_are_refused(receiver):
    api, path = owner_of(make_project())
    for url in ("no url", receiver.url.replace("http", "ftp"), receiver.url.replace("//", "//ann:secret@")):
        assert api.refused("POST", path + "webhooks/", url=url)[0] == 400
    statuses = [api.send("POST", path + "webhooks/", url=receiver.url).status_code for _ in range(11)]
    assert statuses == [201] * 10 + [409]


def test_the_admin_adds_tests_and_removes_a_webhook(receiver, client):
    project = make_project()
    client.force_login(project.memberships.get().user)
    page, action = (reverse(f"admin:{name}", args=[project.pk]) for name in ("integrations", "webhook-action"))
    assert "is not an http or https URL" in client.post(page, {"url": "<b>", "events": "finished"}).text
    client.post(page, {"url": receiver.url, "events": "finished"})
    webhook = project.webhooks.get()
    client.post(action, {"webhook": webhook.pk})
    settle()
    assert [json.loads(body)["type"] for _, body in receiver.received] == ["test"]
    shown = client.get(page).text
    assert ("Delivered" in shown, webhooks.secret_of(webhook) in shown) == (True, True)
    client.post(action, {"webhook": webhook.pk, "remove": ""})
    assert not project.webhooks.exists()
