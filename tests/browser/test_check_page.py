import pytest
from playwright.sync_api import expect

from tests.browser.test_requester import open_as_owner
from tests.factories import make_project, run_jobs

pytestmark = pytest.mark.browser


def test_a_question_about_the_header_is_answered_and_the_whole_file_is_then_checked(page, live_server):
    open_as_owner(page, live_server, make_project(), "project")
    content = "".join(f"{n},Ann Lee\n" for n in range(1500)).encode()
    page.locator("input[name=file]").first.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    page.locator("form:has(input[name=file]) button").first.click()
    expect(page.get_by_role("alert")).to_contain_text("a header, or data")

    page.get_by_label("Header", exact=True).fill("none")
    page.get_by_role("button", name="Read it again").click()
    expect(page.get_by_text("is being checked")).to_be_visible()
    run_jobs()

    expect(page.get_by_text("The whole file was checked: 1,500 rows, and no fault.")).to_be_visible()
