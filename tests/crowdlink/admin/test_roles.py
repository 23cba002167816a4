"""Every admin URL, as every role."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from aggregation.review import decide
from crowdlink.admin.pages import PROJECT_PAGES
from crowdlink.admin.urls import URLS
from crowdlink.auditing.requests import request_audit
from crowdlink.demo import simulated
from crowdlink.pipeline.status import request_run
from labeling.crowd.language_models.steering import add_model
from labeling.crowd.quality.examples import approve_example
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.items.imports.columns import set_roles
from labeling.items.imports.uploads import stage_upload
from labeling.models import Item, Project, Worker
from labeling.projects import access, teams
from tests.crowdlink.admin.world import client_of, owner_of, url
from tests.factories import answer, make_open_project, make_project, make_user, make_worker
from tests.uploads import imported

pytestmark = pytest.mark.django_db

MARK = "<zz-secret a='\"'>"
# Written out here, so that a page which opens to a weaker role by mistake fails the test.
VIEWER_READS = {
    *("project", "estimate", "dashboard", "results", "downloads", "table", "model", "data", "team"),
    *("entities", "entity", "reasons", "rankings", "ranking", "history", "workers", "worker", "quality"),
    *("audits", "audit", "items", "item", "golden_rules", "new_data", "applied"),
}
READS = {"viewer": VIEWER_READS, "reviewer": VIEWER_READS | {"review"}}
POSTS = {"viewer": set(), "reviewer": {"decide", "merge", "undo", "run", "overrule"}}
ONLY_READ = {
    *("entities", "entity", "reasons", "rankings", "ranking", "dashboard", "downloads", "table", "model", "archive"),
    *("applied", "estimate", "preview", "pay-file", "results", "review", "history", "data", "workers", "items"),
}
ONLY_POSTED = {
    *("webhook-action", "make-key", "revoke-key", "act", "run", "payout", "withhold", "make-checks", "quality-ruling"),
    *("invite", "revoke-invitation", "decide", "merge", "undo", "publish-study", "stop-study", "study-token"),
    *("prefer", "remove_member", "label", "copy", "delete", "upload", "reprice", "steer-model", "example", "overrule"),
}
# An empty post to these is answered with a page: the form with its errors, or a new key.
ANSWERED_IN_PLACE = {"project", "integrations", "make-key", "pay", "quality", "recruiting", "study", "team"}
ANSWERED_IN_PLACE |= {"model-workers", "model-worker"}
# The other goal's results, and a model that has not been applied yet.
NOTHING_TO_SHOW = {
    "clustering": {"rankings", "ranking", "applied"},
    "rank5": {"audits", "entities", "entity", "applied", "items", "item", "golden_rules"},
}


def right_status(kind, name, method, role):
    if role in ("nobody", "outsider"):
        return {"nobody": 302, "outsider": 404}[role]
    if name in {"get": ONLY_POSTED, "post": ONLY_READ}[method]:
        return 405
    if role != "owner" and name not in {"get": READS, "post": POSTS}[method][role]:
        return 403
    if method == "get":
        return 409 if name in NOTHING_TO_SHOW[kind] else 200
    # The staged file has no queries, so a ranking project shows it again with that error.
    return 200 if name in ANSWERED_IN_PLACE or (kind, name) == ("rank5", "check_upload") else 302


def marked_project(kind):
    """A project with results, in which every text that a user can write holds markup."""
    owner = make_user(f"owner {kind} {MARK}")
    project = make_open_project(2, 3, owner, kind=kind, name=MARK, instructions=MARK, question=MARK, consent=MARK)
    for item in Item.objects.filter(project=project):
        item.data = {name: f"{MARK} {cell}" for name, cell in item.data.items()} | {MARK: MARK}
        item.external_id, item.block = f"{MARK} {item.external_id}", f"{MARK} {item.block}"
        item.save()
    Project.objects.filter(pk=project.pk).update(columns=[*project.columns, {"name": MARK, "role": "shown"}])
    project.refresh_from_db()
    for number in range(2):
        worker = make_worker(project, f"{MARK} {number}")
        answer(worker)
        answer(worker)
    Worker.objects.filter(project=project).update(flags=[MARK])
    if goal_of(project) is ENTITIES:
        set_roles(project, {"entity": "truth"})
    decide(project, owner, *(("rank", [[2, 1, 0]]) if goal_of(project) is RANKINGS else ("merge", [[0, 1]])))
    add_model(project, url="https://model.invalid/v1", model=MARK)
    project.model_workers.update(stop_reason=MARK)
    if goal_of(project) is ENTITIES:
        approve_example(project, 3, 4, same=False)
    request_run(project)
    simulated.catch_up()
    if goal_of(project) is ENTITIES:
        request_audit(project)
    else:
        project.audits.create(number=1, run=1, hit_count=1)
    project.jobs.create(kind="import-gold", lane="quick", state="failed", error=MARK)
    project.refresh_from_db()
    return project


def addresses(project, rows_from=None):
    """Each project page's URL. Its other ids are those of `rows_from`."""
    source = rows_from or project
    values = {
        "project_id": project.pk,
        "worker_id": source.workers.first().pk,
        "decision_id": source.decisions.first().pk,
        "member_id": source.memberships.last().pk,
        "upload_id": stage_upload(source, f"id,{MARK[:10]}>\n1,{MARK[:10]}>\n".encode(), MARK).pk,
        "model_id": source.model_workers.get().pk,
        "number": 0,
        "audit_number": 1,
        "version": 1,
        "method": "auto",
        "name": "items",
        "format": "csv",
    }
    queries = {"check_upload": "?what=items", "reasons": "?items=0,1", "entity": "?q=name"}
    return {
        page.name: reverse(f"admin:{page.name}", kwargs={key: values[key] for key in page.pattern.converters})
        + queries.get(page.name, "")
        for page in URLS
        if page.name in PROJECT_PAGES
    }


def visit(client, method, address):
    """The status, the body and whether anything was written. What was written is taken back."""
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(address)
        body = b"".join(response).decode(errors="replace")
        wrote = any(re.match(r"\s*(INSERT|UPDATE|DELETE)", query["sql"]) for query in queries)
        transaction.set_rollback(True)
    # A message about this call would otherwise show on the next page, whichever that is.
    client.cookies.pop("messages", None)
    return response, body, wrote


@pytest.mark.parametrize("kind", ["clustering", "rank5"])
def test_every_page_of_a_project_as_every_role(kind):
    project = marked_project(kind)
    clients = {"owner": owner_of(project), "outsider": client_of(make_user()), "nobody": Client()}
    for role in READS:
        teams.share(project, make_user(role).username, role)
        clients[role] = client_of(project.memberships.get(role=role).user)
    shown = set()
    for name, address in addresses(project).items():
        for method, allowed in (("get", READS), ("post", POSTS)):
            for role, client in clients.items():
                response, body, wrote = visit(client, method, address)
                status, where = response.status_code, (name, method, role)
                assert status == right_status(kind, name, method, role), where
                if role == "owner" or name in allowed.get(role, ()):
                    assert not (wrote and method == "get"), where
                    if status == 200 and "text/html" in response["Content-Type"]:
                        assert LexborHTMLParser(body).css_first("zz-secret") is None, where
                        assert role == "owner" or project.key not in body, where
                        shown |= {name} if "zz-secret" in body else set()
                    continue
                assert ("zz-secret" in body, project.key in body, wrote) == (False, False, False), where
                assert role != "nobody" or response.url.startswith("/admin/login/"), where
    assert shown >= {"project", "dashboard", "results", "history", "worker", "workers", "team", "downloads"}
    assert shown >= (
        {"rankings", "ranking"} if goal_of(project) is RANKINGS else {"entities", "entity", "check_upload"}
    )


def test_the_rows_of_one_project_cannot_be_reached_through_another():
    theirs, mine = marked_project("rank5"), make_project()
    client, pages = owner_of(mine), addresses(mine, rows_from=theirs)
    statuses = {"worker": (404, 404), "undo": (405, 404), "remove_member": (405, 404), "check_upload": (409, 302)}
    for name, expected in statuses.items():
        for method, status in zip(("get", "post"), expected, strict=True):
            response, body, wrote = visit(client, method, pages[name])
            assert response.status_code == status, (name, method)
            assert ("zz-secret" in body, wrote) == (False, False), (name, method)


def test_pages_outside_projects_need_a_login_and_show_nothing_of_others():
    project = make_project(name=MARK)
    owner = project.memberships.get().user
    token, _ = access.issue_token(owner, MARK)
    outsider = client_of(make_user())
    own = [
        reverse(f"admin:{page.name}", args=[token.pk] * len(page.pattern.converters))
        for page in URLS
        if page.name not in PROJECT_PAGES
    ]
    users = [
        f"/admin/crowdlink_labeling/user/{end}" for end in ("", "add/", f"{owner.pk}/change/", f"{owner.pk}/password/")
    ]
    for address in [*own, *users, "/admin/search/?s=user&extended=1"]:
        for method in ("get", "post"):
            assert visit(Client(), method, address)[0].url.startswith("/admin/login/")
            response, body, _ = visit(outsider, method, address)
            assert "zz-secret" not in body and f">{owner.username}<" not in body
            assert address not in users or response.status_code == 403
    assert outsider.post(reverse("admin:revoke_token", args=[token.pk])).status_code == 404


def test_a_superuser_owns_every_project():
    assert client_of(make_user(is_superuser=True)).get(url("archive", make_project())).status_code == 200


def test_a_form_from_another_site_is_refused():
    project = make_open_project()
    client = Client(enforce_csrf_checks=True)
    client.force_login(project.memberships.get().user)
    assert client.post(url("act", project), {"action": "pause"}).status_code == 403


@pytest.mark.parametrize("kind", ["clustering", "rank10"])
def test_every_tab_opens_on_an_empty_project(kind):
    project = make_project(kind=kind)
    client = owner_of(project)
    tabs = client.get(url("project", project)).context["tabs"]
    assert len(tabs) >= 9
    assert {client.get(tab["link"]).status_code for tab in tabs} == {200}


def test_an_imported_matcher_name_stays_text():
    project = make_project(kind="rank5")
    imported(project, "query,candidate\nAli,Aly\nAli,Eli\n")
    imported(project, "query,candidate,score\nAli,Aly,1\nAli,Eli,0\n", "scores", matcher="<zz-secret>")
    imported(project, "worker,query,candidate,rank\nann,Ali,Aly,1\nann,Ali,Eli,2\n", "answers")
    simulated.catch_up()
    for name in ("results", "data"):
        body = owner_of(project).get(url(name, project)).text
        assert "&lt;zz-secret&gt;" in body and "<zz-secret" not in body
