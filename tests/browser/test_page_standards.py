import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from labeling.models import Hit
from tests.browser.working import configure, press, project_showing, start, submit_last
from tests.factories import make_open_project

pytestmark = pytest.mark.browser


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        assert [(scheme, each["id"], each["nodes"][0]["html"]) for each in serious] == []


def test_the_clustering_page_and_its_dialogs_are_accessible(page, live_server):
    rows = [{"name": f"Shop {n} {n // 2}", "url": "https://a.example/", "notes": "Long. " * 200} for n in range(10)]
    press(start(page, live_server, project_showing(rows)), *"1234567c", "Space", "Enter")
    assert_accessible(page)
    page.get_by_role("button", name="Report a broken item").click()
    assert_accessible(page)


def test_the_ranking_pages_and_feedback_are_accessible(page, live_server):
    project = make_open_project(hits=1, kind="rank5")
    Hit.objects.create(project=project, step="rank", purpose="tutorial", items=[0, 1], truth=[[0], [1]], slots=0)
    configure(project, tutorial_hits=1)
    assert_accessible(start(page, live_server, project))
    press(page, "1", "Enter")
    expect(page.locator(".expected")).to_have_count(4)
    assert_accessible(page)
    press(start(page, live_server, make_open_project(hits=1, kind="rank10")), "1", "2")
    assert_accessible(page)
    press(page, "3", "Enter")
    assert_accessible(page)


def test_the_pages_around_the_work_are_accessible(page, live_server):
    project = make_open_project(hits=1, instructions="Read each card.")
    configure(project, consent="We keep your answers.", state="paused")
    page.goto(live_server.url + project.worker_path)
    page.get_by_label("I agree").check()
    assert_accessible(page)
    press(page, "Enter")
    page.wait_for_selector("text=The work is paused")
    assert_accessible(page)
    configure(project, state="open")
    page.wait_for_selector(".task")
    press(page, "1", "1", "1")
    submit_last(page)
    assert_accessible(page)


@pytest.mark.parametrize("kind", ["clustering", "rank5", "rank10"])
def test_a_page_loads_under_30_kb_of_script_and_breaks_no_rule_of_its_policy(page, live_server, kind):
    responses, complaints = [], []
    page.on("response", lambda response: responses.append(response))
    page.on("console", lambda message: complaints.append(message.text))
    press(start(page, live_server, make_open_project(kind=kind)), "1")
    scripts = [len(response.body()) for response in responses if response.request.resource_type == "script"]
    assert 0 < sum(scripts) < 30_000
    assert complaints == []
    assert all(response.url.startswith(live_server.url) for response in responses)
