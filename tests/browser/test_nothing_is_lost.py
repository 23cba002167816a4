import pytest
from playwright.sync_api import expect

from labeling.hits import leases
from tests.browser.working import groups_chosen, press, start, stored, submit_last
from tests.factories import answer, make_open_project, make_worker

pytestmark = pytest.mark.browser

BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
"""


def lose_one_reply(page, call):
    def deliver_and_drop(route):
        route.fetch()
        route.abort()

    page.route(f"**/{call}/", deliver_and_drop, times=1)


def test_with_the_connection_dropped_the_page_keeps_the_answer_says_so_and_moves_on_once_stored(page, live_server):
    project = make_open_project(hits=1)
    start(page, live_server, project).context.set_offline(True)
    press(page, "1", "1", "2", "Enter")
    expect(page.locator("#connection")).to_contain_text("Your answer is not sent yet")
    press(page, "3", "z")
    assert (groups_chosen(page), stored(project)) == (["1", "1", "2"], [])
    page.context.set_offline(False)
    expect(page.locator(".code")).to_be_visible()
    expect(page.locator("#connection")).to_be_hidden()
    assert stored(project) == [{"groups": [1, 1, 2]}]


def test_an_unsent_answer_is_sent_when_the_link_is_opened_in_a_new_tab(page, live_server):
    project = make_open_project(hits=1)
    start(page, live_server, project).route("**/submit/", lambda route: route.fulfill(status=502, body="Bad gateway"))
    press(page, "1", "2", "2", "Enter")
    expect(page.locator("#connection")).to_be_visible()
    tab = page.context.new_page()
    page.close()
    tab.goto(live_server.url + project.worker_path)
    expect(tab.locator(".code")).to_be_visible()
    assert stored(project) == [{"groups": [1, 2, 2]}]


def test_lost_replies_make_no_second_worker_and_no_second_answer(page, live_server):
    project = make_open_project(hits=1)
    lose_one_reply(page, "join")
    lose_one_reply(page, "submit")
    press(start(page, live_server, project), "1", "1", "1")
    submit_last(page)
    assert [worker.answers for worker in project.workers.all()] == [1]


@pytest.mark.parametrize("blocked", [False, True])
def test_a_reload_keeps_the_hit_the_draft_and_undo_even_with_storage_blocked(page, live_server, blocked):
    project = make_open_project(hits=1)
    if blocked:
        page.add_init_script(BLOCK_STORAGE)
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    press(start(page, live_server, project), "1", "2")
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 3")
    press(page, "z", "1", "2")
    submit_last(page)
    assert (stored(project), project.workers.count()) == ([{"groups": [1, 1, 2]}], 1)
    assert page.context.cookies() == []
    assert not any("cl_" in url.replace(project.key, "") for url in [*urls, page.url])


def test_an_open_page_renews_its_lease(page, live_server, settings):
    settings.LEASE_SECONDS = 4
    project = make_open_project(hits=1)
    with page.expect_response("**/renew/"):
        start(page, live_server, project)
    lease = project.assignments.get()
    assert (lease.expires_at - lease.leased_at).total_seconds() >= 5


def test_a_begun_task_is_still_there_after_its_lease_has_gone_to_someone_else(page, live_server):
    project = make_open_project(hits=2, workers_per_hit=1)
    press(start(page, live_server, project), "1", "2")
    begun = project.assignments.get()
    leases.release(project, begun)
    assert answer(make_worker(project)).hit_id == begun.hit_id
    page.reload()
    expect(page.locator("#progress")).to_contain_text("2 of 3")
    with page.expect_response("**/next/"):
        press(page, "2", "Enter")
    begun.refresh_from_db()
    assert (begun.status, begun.answer) == ("late", {"groups": [1, 2, 2]})
    expect(page.locator("#progress")).to_contain_text("0 of 3")


@pytest.mark.parametrize(("keys", "minutes_held"), [("", 1), ("1", 15)])
def test_leaving_frees_a_task_soon_unless_it_was_begun(page, live_server, keys, minutes_held):
    project = make_open_project(hits=1)
    press(start(page, live_server, project), *keys)
    page.goto("about:blank")
    for _ in range(100 if minutes_held == 1 else 5):
        page.wait_for_timeout(100)
        lease = project.assignments.get()
        if (held := round((lease.expires_at - lease.leased_at).total_seconds() / 60)) < 15:
            break
    assert held == minutes_held
