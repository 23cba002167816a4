import pytest
from playwright.sync_api import expect

from crowdlink.demo.simulated import catch_up
from labeling.tables.reader import read_table
from tests.browser.test_requester import open_as_owner
from tests.crowdlink.pipeline.world import people
from tests.factories import add_items, make_project

pytestmark = pytest.mark.browser


def test_from_a_draft_to_the_download_and_back_to_work(new_page, live_server):
    add_items(project := make_project(design="adaptive", hit_size=4), people(40))
    page = open_as_owner(new_page(), live_server, project, "project")

    page.get_by_role("button", name="Label it myself").click()
    expect(page.get_by_role("heading", name="Choosing what to ask you")).to_be_visible()
    catch_up()
    catch_up()
    expect(page.locator("#freshness")).to_have_text("After 0 answers")
    assert page.url.endswith("/#own")

    page.reload()
    expect(page.locator(".card select")).to_have_count(4)
    for select in page.locator(".card select").all():
        select.select_option("1")
    page.click("#submit")
    expect(page.locator("#tally")).to_have_text("1 task done")
    project.jobs.filter(kind="run").update(finished_at=project.created_at)
    catch_up()
    expect(page.locator("#freshness")).to_have_text("After 1 answer")

    page.get_by_role("button", name="Stop and see the results").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download entities.xlsx").click()
    entity_of = dict(read_table(download.value.path()).cells.select("id", "entity").iter_rows())
    lumped = project.assignments.get(status="counted").shown
    assert len({entity_of[people(40)[number]["id"]] for number in lumped}) == 1
    expect(page.locator("#entity-count")).to_have_text(str(len(set(entity_of.values()))))

    page.get_by_role("link", name="Back to the project").click()
    page.get_by_role("button", name="Label it myself").click()
    expect(page.locator(".task")).to_be_visible()
    assert project.workers.count() == 1
