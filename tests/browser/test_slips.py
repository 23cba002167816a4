"""Slips of the hand, and other tabs, cost a worker nothing."""

from decimal import Decimal

import pytest
from playwright.sync_api import Error, expect

from labeling.crowd.recruiting.invitations import invitation_path, invite, revoke
from labeling.hits import leases
from tests.browser.test_nothing_is_lost import BLOCK_STORAGE
from tests.browser.working import configure, groups_chosen, outage, press, start, stored, submit_last
from tests.crowds import add_checks, work
from tests.factories import make_open_project, make_worker

pytestmark = pytest.mark.browser


def with_checks(**wanted):
    add_checks(project := make_open_project(hits=14, size=6, hit_size=6), **wanted)
    return project


def test_in_rank5_a_double_click_or_a_held_enter_picks_one_name(page, live_server):
    choices = start(page, live_server, make_open_project(hits=1, size=5, kind="rank5")).locator(".choices button")

    choices.first.dblclick()
    assert page.inner_text("#progress") == "1 of 5"
    choices.nth(1).focus()
    for _ in range(8):
        page.keyboard.down("Enter")

    assert page.inner_text("#progress") == "2 of 5"


def double_enter(page):
    """The presses carry their own times, so they are close together however busy the machine is."""
    keyboard = page.context.new_cdp_session(page)
    now = page.evaluate("Date.now() / 1000")
    for offset, kind in ((0, "keyDown"), (0.05, "keyUp"), (0.15, "keyDown"), (0.2, "keyUp")):
        key = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "timestamp": now + offset}
        keyboard.send("Input.dispatchKeyEvent", {"type": kind, **key})
        page.wait_for_timeout(100)


def test_in_rank10_a_double_enter_submits_no_unseen_order_and_a_new_rating_moves_only_its_row(page, live_server):
    project = make_open_project(hits=1, size=4, kind="rank10")
    press(start(page, live_server, project), "2", "2", "2", "5")
    double_enter(page)
    assert (page.is_visible(".ordering"), stored(project)) == (True, [])
    press(page, "3")

    page.get_by_role("button", name="Back to the ratings").click()
    page.get_by_role("radiogroup").last.get_by_label("Very likely").check()
    page.click("#submit")
    submit_last(page)

    assert stored(project) == [{"ratings": [4, 4, 4, 5], "ranks": [4, 2, 3, 1]}]


def test_the_tutorials_feedback_outlasts_a_double_enter_and_a_reload(page, live_server):
    cards = start(page, live_server, with_checks(tutorial=1)).locator(".card")
    press(page, *"1" * cards.count())
    double_enter(page)
    expect(page.locator(".verdict")).to_contain_text("Not quite")

    page.reload()

    expect(page.locator(".verdict")).to_contain_text("Not quite")
    assert set(groups_chosen(page)) == {"1"}
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#progress")).to_have_text("0 of 6")
    page.reload()
    expect(page.locator("#progress")).to_have_text("0 of 6")


def test_skipping_the_test_takes_a_warning_and_ends_in_being_told(page, live_server):
    project = with_checks(qualification=1)
    press(start(page, live_server, project), "Shift+S")
    expect(page.locator("#notice")).to_contain_text("part of the test")
    assert project.assignments.get().status == "leased"

    page.click("#skip")

    expect(page.locator("#stage h1")).to_have_text("You did not pass the test")


@pytest.mark.parametrize("then", ["reload", "edit and reload", "answer"])
def test_a_task_that_was_answered_in_another_tab_does_not_come_back_or_pass_for_saved(page, live_server, then):
    project = make_open_project(hits=1)
    press(start(page, live_server, project), "1")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#progress")).to_have_text("1 of 3")
    press(other, "1", "2")
    submit_last(other)

    if then == "answer":
        press(page, "2", "3", "Enter")
        expect(page.locator("#notice")).to_contain_text("The first answer stands")
    else:
        press(page, *("2" if "edit" in then else ""))
        page.reload()

    expect(page.locator(".code")).to_be_visible()
    assert stored(project) == [{"groups": [1, 1, 2]}]


def test_a_begun_task_outlasts_the_work_and_the_worker_is_told_if_it_earns_nothing(page, live_server):
    project = make_open_project(hits=2, budget=1, rate=Decimal("0.10"), pay_open_link=True)
    press(start(page, live_server, project), "1", "2")
    leases.release(project, project.assignments.get())
    work(make_worker(project))

    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 3")
    press(page, "2", "Enter")

    expect(page.locator("#notice")).to_contain_text("earns nothing")
    assert {"groups": [1, 2, 2]} in stored(project)


def test_with_storage_blocked_a_reload_during_an_outage_keeps_the_answer_and_the_worker(page, live_server):
    project = make_open_project(hits=1)
    page.add_init_script(BLOCK_STORAGE)
    page.on("dialog", lambda dialog: dialog.accept())
    start(page, live_server, project)
    with outage():
        press(page, "1", "1", "2", "Enter")
        expect(page.locator("#connection")).to_be_visible()
        assert project.key not in page.evaluate("window.name")
        with pytest.raises(Error, match="net::ERR"):
            page.reload()
        page.wait_for_url("chrome-error://**")

    page.reload()

    expect(page.locator(".code")).to_be_visible()
    assert (stored(project), project.workers.count()) == ([{"groups": [1, 1, 2]}], 1)


def test_an_invited_worker_sees_their_own_pay_and_is_told_when_signed_out(page, live_server):
    project = make_open_project(rate=Decimal("0.15"))
    (invitation,) = invite(project, ["ana"])
    page.goto(live_server.url + project.worker_path)
    expect(page.get_by_role("button", name="Start")).to_be_visible()
    assert "pays" not in page.inner_text("#welcome")
    page.goto(live_server.url + invitation_path(invitation))
    expect(page.locator(".pay:visible")).to_have_text("Each task pays $0.15.")
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(".task")

    revoke(invitation)
    page.reload()

    expect(page.locator("#signed-out")).to_be_visible()


def test_long_instructions_open_at_their_start(page, live_server):
    configure(project := make_open_project(), instructions="\n\n".join(f"Rule {n}." for n in range(200)))
    press(start(page, live_server, project), "h")

    expect(page.locator("#help").get_by_text("Rule 0.")).to_be_in_viewport()


def test_after_a_drop_down_a_digit_sets_the_card_that_has_the_focus(page, live_server):
    selects = start(page, live_server, make_open_project(hits=1, size=4)).locator(".card select")
    selects.first.focus()
    selects.first.select_option("1")
    selects.first.focus()
    press(page, "2")
    assert groups_chosen(page) == ["2", "", "", ""]

    selects.nth(2).focus()
    press(page, "ArrowDown", "3")

    assert groups_chosen(page) == ["2", "", "3", ""]
