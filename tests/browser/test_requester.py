"""A requester's pages in a real browser. The test stands in for the job worker between steps."""

import polars as pl
import pytest
from playwright.sync_api import expect

from aggregation import review
from crowdlink.demo.simulated import catch_up
from labeling.models import Project
from tests.browser.working import PHONE, press
from tests.crowdlink.admin.world import project_with_entities, project_with_rankings, url
from tests.crowdlink.pipeline.world import label, launched, people
from tests.factories import make_user

pytestmark = pytest.mark.browser

SHOPS = """Ref,name,phone,notes
a,Café Nero,111,private
b,Cafe Nero Ltd,111,private
c,Bob's Bikes,222,private
d,Tea Hut,333,private
"""


def log_in(page, server, user, path="/admin/"):
    page.goto(server.url + path)
    page.get_by_label("Username").fill(user.username)
    page.locator("[name=password]").fill("secret")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url(server.url + path)
    return page


def open_as_owner(page, server, project, name):
    return log_in(page, server, project.memberships.get().user, url(name, project))


def group_by_phone(page, link):
    page.goto(link)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".card select")).to_have_count(4)
    assert "private" not in page.content()
    for card in page.locator(".card:has(select)").all():
        card.locator("select").select_option(next(digit for digit in "123" if digit * 3 in card.inner_text()))
    page.click("#submit")
    expect(page.locator(".code")).to_be_visible()


def test_from_upload_to_download(new_page, live_server):
    page = log_in(new_page(permissions=["clipboard-read", "clipboard-write"]), live_server, make_user())
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name", exact=True).fill("Shops")
    page.get_by_role("button", name="Create the project").click()

    page.locator("#items-file").set_input_files({"name": "shops.csv", "mimeType": "text/csv", "buffer": SHOPS.encode()})
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("cell", name="Café Nero")).to_be_visible()
    page.get_by_label("Ref", exact=True).select_option("id")
    expect(page.locator("[data-shown] bdi")).to_have_text(["name", "phone", "notes"])
    page.get_by_role("button", name="Import").click()

    # What is typed while the import waits is still there once the page has caught up.
    expect(page.locator("#job-notices")).to_contain_text("No job worker is running")
    page.get_by_label("Instructions").fill("Group the same shops.")
    catch_up()
    page.get_by_label("notes", exact=True).select_option("ignored")
    expect(page.locator("[data-shown] bdi")).to_have_text(["name", "phone"])
    page.get_by_label("Random").check()
    page.get_by_label("HITs per item (V)").fill("1")
    page.get_by_label("Workers per HIT (R)").fill("2")
    expect(page.locator("#estimate dd").nth(1)).to_have_text("2")
    with page.expect_popup() as preview:
        page.get_by_role("button", name="Preview as a worker").click()
    expect(preview.value.locator("body")).to_contain_text("Group the same shops.")
    preview.value.close()

    page.get_by_role("button", name="Launch").click()
    expect(page.locator("#job-notices")).to_contain_text("Making the HITs")
    catch_up()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == live_server.url + Project.objects.get().worker_path
    for options in ({}, PHONE):
        group_by_phone(new_page(**options), link)
    while catch_up():
        pass

    expect(page.locator("#state")).to_have_text("Finished")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download entities.csv").click()
    entities = pl.read_csv(download.value.path()).group_by("entity").agg("id")
    assert sorted(entities["id"].to_list()) == [["a", "b"], ["c"], ["d"]]


def test_review_by_keyboard_alone(page, live_server):
    project = project_with_entities(([0, 1, 2], 0.5), ([3, 4], 0.6), ([5, 6], 0.7), pairs=[(3, 5)])
    open_as_owner(page, live_server, project, "review")

    def key(name, then):
        with page.expect_navigation():
            press(page, name)
        expect(page.locator(".item header bdi")).to_have_text(then)

    press(page, "j", "j", "2")
    expect(page.get_by_role("button", name="Split into 2")).to_be_visible()
    key("Enter", then=["r3", "r4"])
    key("n", then=["r5", "r6"])
    key("d", then=["r3", "r4"])
    key("u", then=["r5", "r6"])
    key("Enter", then=["r3", "r4"])
    page.goto(live_server.url + url("review", project) + "?queue=pairs")
    key("m", then=[])
    decided = [(decision.action, decision.groups) for decision in review.standing(project).reverse()]
    assert decided == [("split", [[0, 2], [1]]), ("confirm", [[5, 6]]), ("merge", [[3, 5]])]


def test_a_ranking_is_corrected_by_digits_and_by_buttons(page, live_server):
    project = project_with_rankings("Omar")
    press(open_as_owner(page, live_server, project, "review"), "j", "3")
    page.get_by_role("button", name="Move up").nth(1).click()
    expect(page.locator(".candidates h4")).to_have_text(["Omar c", "Omar b", "Omar a"])
    page.get_by_role("button", name="Confirm this order").click()
    expect(page.get_by_text("No doubtful rankings are left")).to_be_visible()
    assert review.decided_rankings(project) == {"Omar": [2, 1, 0]}


def test_every_tab_fits_a_phone(new_page, live_server):
    project = launched(people(10), hit_size=10, hits_per_item=2, workers_per_hit=2, name="A long name " * 8)
    label(project, 3)
    page = open_as_owner(new_page(viewport=PHONE["viewport"]), live_server, project, "project")
    links = [tab.get_attribute("href") for tab in page.locator("nav[aria-label=Project] a").all()]
    assert len(links) >= 9
    for link in links:
        page.goto(live_server.url + link)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, link
