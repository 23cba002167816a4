from decimal import Decimal

import pytest
from playwright.sync_api import expect

from labeling.crowd.recruiting.invitations import invitation_path, invite, secret_of
from labeling.hits.leases import release
from labeling.worker.preview import preview_page
from tests.browser.working import configure, press, start
from tests.factories import ask, make_open_project, make_worker

pytestmark = pytest.mark.browser


def test_paused_and_held_by_others_are_pages_of_their_own_and_end_by_themselves(page, live_server):
    project = make_open_project(hits=1, workers_per_hit=1)
    held = ask(make_worker(project))
    configure(project, state="paused")
    start(page, live_server, project, then="text=The work is paused")
    configure(project, state="open")
    expect(page.locator("#stage h1")).to_have_text("No task is free just now")
    release(project, held)
    expect(page.locator(".card")).to_have_count(3)


def test_a_recruited_worker_consents_earns_and_can_reload_the_code_beside_the_return_link(page, live_server):
    project = make_open_project(hits=2)
    configure(project, recruiter="generic", consent="We keep your answers.", rate=Decimal("0.25"), covered_hits=1)
    configure(project, completion_code="C0DE", return_url="https://recruiter.example/done?code={code}")
    page.goto(f"{live_server.url}{project.worker_path}?participantId=p7")
    page.get_by_role("button", name="Start").click()
    page.get_by_label("I agree").check()
    assert not project.workers.exists()
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(".task")
    expect(page.locator("#finish")).to_be_hidden()
    press(page, "1", "1", "2", "Enter")
    expect(page.locator("#tally")).to_have_text("1 task done · $0.25 earned")
    page.get_by_role("button", name="Finish now").click()
    for _ in range(2):
        expect(page.locator(".code")).to_have_text("C0DE")
        expect(page.get_by_role("link")).to_have_attribute("href", "https://recruiter.example/done?code=C0DE")
        page.reload()
    assert project.workers.get().name == "p7"
    assert not project.assignments.filter(status="leased").exists()


def test_a_taken_id_is_told_what_to_do_and_may_choose_another(page, live_server):
    project = make_open_project()
    make_worker(project, "ana")
    page.goto(live_server.url + project.worker_path)
    for name, outcome in [("ana", "text=ask the requester for a personal invitation"), ("ana b", ".task")]:
        page.get_by_label("Your name").fill(name)
        press(page, "Enter")
        page.wait_for_selector(outcome)
    assert sorted(project.workers.values_list("name", flat=True)) == ["ana", "ana b"]


def test_two_invited_people_share_a_browser_and_their_secrets_reach_no_url(page, live_server):
    project = make_open_project()
    invitations, urls = invite(project, ["ana", "bo"]), []
    page.on("request", lambda request: urls.append(request.url.partition("#")[0]))
    for invitation in invitations:
        start(page, live_server, project, invitation_path(invitation).removeprefix(project.worker_path))
    assert sorted(project.assignments.values_list("worker__name", flat=True)) == ["ana", "bo"]
    assert not any(secret_of(invitation) in url for invitation in invitations for url in urls)


def test_a_preview_can_be_answered_and_calls_the_server_for_nothing(page, live_server):
    project = make_open_project()
    html, methods = preview_page(None, project).text, set()
    page.route(f"**{project.worker_path}", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.on("request", lambda request: methods.add(request.method))
    press(start(page, live_server, project), "1", "1", "2", "Enter")
    expect(page.locator("#notice")).to_contain_text("nothing was stored")
    assert (methods, project.workers.count()) == ({"GET"}, 0)
