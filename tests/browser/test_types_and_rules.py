import pytest
from playwright.sync_api import expect

from tests.browser.test_requester import open_as_owner
from tests.factories import make_project, run_jobs

pytestmark = pytest.mark.browser

FIRMS = b"""firm,founded,tax,iban
Quill Trading Ltd,4 May 1990,QT-100,DE89370400440532013000
Quill Trading Limited,1990-05-04,QT-200,DE89370400440532013000
Marsh Dental GmbH,2001-11-30,MD-300,GB82WEST12345698765432
"""


def test_the_check_page_shows_types_hides_secrets_and_takes_a_rule(page, live_server):
    open_as_owner(page, live_server, project := make_project(), "project")
    page.locator("input[name=file]").first.set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": FIRMS})
    page.locator("form:has(input[name=file]) button").first.click()
    expect(page.locator("[name='type:firm'] option:checked")).to_have_text("Company's name (guessed)")
    expect(page.locator("[name='type:founded'] option:checked")).to_have_text("Date (guessed)")
    expect(page.locator("[name='role:iban']")).to_have_value("model")
    expect(page.get_by_text("Hidden from workers").first).to_be_visible()

    page.locator("[name='type:founded']").select_option("text")
    page.get_by_label("The rule on tax").select_option("apart_if_different")
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url(lambda url: "check" not in url)
    run_jobs()

    project.refresh_from_db()
    assert (project.column_types, project.apart_if_different) == ({"founded": "text"}, ["tax"])
