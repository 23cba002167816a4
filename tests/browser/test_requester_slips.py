"""The admin under a hurried hand."""

import pytest
from playwright.sync_api import expect

from labeling.models import Project
from tests.browser.test_requester import SHOPS, log_in, open_as_owner
from tests.browser.working import press
from tests.crowdlink.admin.world import project_with_entities, url
from tests.factories import make_open_project, make_project

pytestmark = pytest.mark.browser


def test_what_was_typed_before_upload_is_kept(page, live_server):
    open_as_owner(page, live_server, make_project(), "project")
    page.get_by_label("Instructions").fill("Group the shops.")
    page.get_by_label("Budget, in answers").fill("40")
    page.locator("#items-file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": SHOPS.encode()})

    page.get_by_role("button", name="Upload").first.click()

    expect(page.get_by_role("cell", name="Café Nero").first).to_be_visible()
    assert Project.objects.values_list("instructions", "budget").get() == ("Group the shops.", 40)


def test_an_older_tab_that_saves_instructions_keeps_a_newer_budget_and_text(page, live_server):
    open_as_owner(page, live_server, make_project(instructions="One.\nTwo."), "project")
    Project.objects.update(budget=40, instructions="Newer.")

    page.get_by_label("Question").first.fill("Which are one shop?")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Saved.")).to_be_visible()
    assert Project.objects.values_list("question", "budget", "instructions").get() == (
        "Which are one shop?",
        40,
        "Newer.",
    )


def test_a_double_click_makes_one_copy(page, live_server):
    open_as_owner(page, live_server, make_open_project(), "team")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))

    with page.expect_navigation():
        page.get_by_role("button", name="Make a copy").evaluate("b => { b.click(); setTimeout(() => b.click(), 5) }")

    assert (len(posts), Project.objects.count()) == (1, 2)


def test_on_an_entitys_page_two_searches_leave_merge_working_enter_confirms_nothing_and_u_undoes(page, live_server):
    project = project_with_entities(([0, 1], 0.9), ([2], 0.9))
    log_in(page, live_server, project.memberships.get().user, url("entity", project, 0))
    page.get_by_label("Search for the other entity").fill("name 2")
    for _ in range(2):
        page.get_by_role("button", name="Search").click()
        page.wait_for_url("**q=name+2#merge")
    page.evaluate("document.activeElement.blur()")
    press(page, "Enter")

    page.get_by_role("button", name="Merge", exact=True).click()

    expect(page.get_by_role("button", name="Undo my last merge")).to_be_visible()
    page.wait_for_load_state()
    press(page, "u")
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert [(decision.action, bool(decision.undone_at)) for decision in project.decisions.all()] == [("merge", True)]
