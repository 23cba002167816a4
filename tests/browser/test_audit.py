"""Checking the result in a real browser, from the button to the printed sheet."""

import re

import pytest
from playwright.sync_api import expect

from crowdlink.pipeline.status import request_run
from tests.browser.test_requester import open_as_owner
from tests.crowdlink.api.caller import settle
from tests.crowdlink.pipeline.world import launched, people

pytestmark = pytest.mark.browser


def test_the_requester_answers_an_audit_and_prints_it_on_one_sheet(new_page, live_server):
    rows = people(30)
    project = launched([*rows, *(row | {"id": f"c{row['id']}"} for row in rows[:20])])
    request_run(project)
    settle()
    page = open_as_owner(new_page(), live_server, project, "audits")
    page.get_by_label("HITs").fill("4")
    page.get_by_role("button", name="Check the result").click()
    expect(page.get_by_role("heading", name="Drawing the sample")).to_be_visible()
    settle()

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Answer them myself").click()
    task = opened.value
    task.get_by_role("button", name="Start").click()
    for done in range(4):
        expect(task.locator("#tally")).to_contain_text(str(done or ""))
        expect(task.locator(".card select").first).to_be_visible()
        # Groups at random, so that there are errors of both kinds to print.
        for place, select in enumerate(task.locator(".card select").all()):
            select.select_option(str(1 + place % 2))
        task.click("#submit")
    expect(task.locator(".task")).to_have_count(0)
    settle()

    expect(page.get_by_role("button", name="Print")).to_be_visible()
    expect(page.get_by_text(f"{project.memberships.get().user.username} (audit 1)")).to_be_visible()
    expect(page.get_by_text("90% interval")).to_have_count(3)
    expect(page.get_by_role("heading", name=re.compile(r"(False merges|Missed matches): [1-9]"))).to_have_count(2)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
