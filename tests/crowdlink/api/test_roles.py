"""Every call, made as every role, as an outsider and with no token."""

import re
from contextlib import contextmanager

import jsonschema
import pytest
from django.db import transaction
from django.test import Client

from crowdlink.api.calls import CALLS
from crowdlink.api.schema import api_schema
from crowdlink.integrations.webhooks import secret_of
from labeling.crowd.recruiting import invitations
from tests.crowdlink.api.caller import Caller, content_of, refusal
from tests.crowdlink.api.worlds import furnished, owner_of
from tests.factories import make_project

pytestmark = pytest.mark.django_db

# Whatever is not named here is for owners alone.
VIEWER = """get_project get_estimate get_job list_jobs list_items list_imports list_exports export_table download_model
    list_runs get_run get_latest_run list_models get_matchers list_entities get_entity explain_pair list_rankings
    list_decisions list_workers get_worker list_answers get_dashboard list_members get_quality list_reported_items
    list_busy_networks list_audits get_audit match_records match_names export_new_data"""
REVIEWER = f"""{VIEWER} start_run list_doubtful_entities list_doubtful_pairs list_doubtful_rankings decide
    merge_entities undo_decision overrule_value"""
FILE = {"file": b"id,name\nz1,Zed\n"}
INPUTS = {
    **dict.fromkeys(["import_items", "import_gold", "import_answers", "import_pairs", "preview_file"], FILE),
    "apply_model": FILE,
    "import_scores": FILE | {"matcher": "mine"},
    "set_columns": {"roles": {"town": "model"}},
    "correct_item": {"id": "a1", "cells": {"town": "Graz"}},
    "erase_item": {"id": "a1"},
    "overrule_value": {"column": "town", "value": "Graz"},
    "explain_pair": {"left": "a1", "right": "b1"},
    "match_records": {"records": [{"name": "Ada Okafor"}]},
    "match_names": {"pairs": [{"query": "Ali", "candidate": "Aly"}]},
    "decide": {"action": "split", "groups": [["a1"], ["b1"]]},
    "merge_entities": {"entities": ["1", "2"]},
    "share_project": {"username": "colleague", "role": "viewer"},
    "invite": {"workers": ["bob"]},
    "create_study": {"token": "a-token-that-is-never-sent", "description": "Group.", "places": 1, "minutes": 1},
    "replace_prolific_token": {"token": "a-token-that-is-never-sent"},
    "publish_study": {"total": 1},
    "prepare_payout": {"channel": "file"},
    "confirm_payout": {"total": 300},
    "settle_payout": {"paid": True},
    "withhold_pay": {"withheld": True},
    "add_model_worker": {"url": "https://model.invalid/v1", "model": "large", "start": False},
    "approve_example": {"left": "a1", "right": "b1", "same": False},
    "remove_example": {"left": "a1", "right": "b1"},
    "add_webhook": {"url": "https://receiver.invalid/"},
}
# What a finished clustering project with no study and no debts refuses even to its owner.
OUT_OF_PLACE = {
    "export_new_data": 409,
    **dict.fromkeys(["get_study", "publish_study", "stop_study"], 404),
    **dict.fromkeys(["pause_project", "resume_project", "close_project", "fetch_pages", "prepare_payout"], 409),
    **dict.fromkeys(["list_rankings", "get_matchers", "match_names", "import_scores", "create_study"], 409),
}


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def project_calls():
    api_schema()
    return [call for call in CALLS if call.role or call.route.startswith("jobs/")]


def send(api, call, ids):
    """The response and its content. Whatever the call changed is undone."""
    path = re.sub(r"<\w+:(\w+)>", lambda found: str(ids[found[1]]), call.route)
    with undone():
        response = api.send(call.method, path, **INPUTS.get(call.function.__name__, {}))
        return response, content_of(response)


def member(project, role):
    api = Caller()
    project.memberships.create(user=api.user, role=role)
    return api


def test_each_role_can_make_exactly_its_own_calls_and_replies_fit_the_schema(django_user_model):
    project, ids = furnished()
    django_user_model.objects.create(username="colleague")
    callers = {"owner": owner_of(project)[0], **{role: member(project, role) for role in ("reviewer", "viewer")}}
    allowed = {"reviewer": REVIEWER.split(), "viewer": VIEWER.split()}
    secrets = [project.key, secret_of(project.webhooks.get()), invitations.secret_of(project.invitations.get())]
    operations = {op["operationId"]: op for path in api_schema()["paths"].values() for op in path.values()}
    got, expected = {}, {}
    for call in project_calls():
        name = call.function.__name__
        for role, api in callers.items():
            response, content = send(api, call, ids)
            may = role == "owner" or name in allowed[role]
            got[name, role] = response.status_code
            expected[name, role] = OUT_OF_PLACE.get(name, call.status) if may else 403
            if role != "owner":
                assert not [secret for secret in secrets if secret.encode() in content], name
            elif response.status_code < 300 and response.get("Content-Type") == "application/json":
                shape = operations[name]["responses"][str(call.status)]["content"]["application/json"]["schema"]
                jsonschema.Draft202012Validator(shape | api_schema()).validate(response.json())
    assert {case: status for case, status in got.items() if status != expected[case]} == {}
    assert len(got) > 250


def test_an_outsider_cannot_tell_a_project_from_one_that_does_not_exist():
    _, ids = furnished(name="Secret")
    outsider, nobody = Caller(), Caller()
    nobody.client = Client()
    for call in project_calls():
        answer = refusal(send(outsider, call, ids)[0])
        assert answer[:2] == (404, "not_found"), call.route
        assert answer == refusal(send(outsider, call, ids | {"project_id": 999_999, "job_id": 999_999})[0])
        assert refusal(send(nobody, call, ids)[0])[:2] == (401, "not_authenticated"), call.route
    assert outsider.rows("projects/") == []


def test_a_row_of_one_project_cannot_be_reached_through_another():
    _, ids = furnished()
    api = Caller()
    ids["project_id"] = make_project(api.user).pk
    with_rows = [call for call in project_calls() if re.search(r"project_id.*<int:", call.route)]
    assert {send(api, call, ids)[0].status_code for call in with_rows} == {404}
    assert len(with_rows) > 15


def test_tokens_are_their_owners_alone_and_stop_working_once_revoked():
    api, other = Caller(), Caller()
    made = api.ok("POST", "tokens/", 201, name="script")
    assert [row["name"] for row in api.rows("tokens/")] == ["script", ""]
    assert made["token"] not in str([api.rows("tokens/"), *api.user.tokens.values()])
    assert other.refused("DELETE", f"tokens/{made['id']}/")[0] == 404

    def status():
        return Client().get("/api/v1/projects/", headers={"Authorization": f"Token {made['token']}"}).status_code

    assert status() == 200
    api.ok("DELETE", f"tokens/{made['id']}/", 204)
    assert status() == 401


def test_a_login_to_the_admin_opens_no_call():
    browser = Client()
    browser.force_login(Caller().user)
    response = browser.post("/api/v1/projects/", {"name": "Forged"})
    assert (refusal(response)[0], response["WWW-Authenticate"]) == (401, "Token")
