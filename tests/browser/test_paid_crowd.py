"""A requester and several workers, in real browsers, from recruiting to pay."""

import re
from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from crowdlink.demo.simulated import catch_up
from crowdlink.pipeline.status import request_run
from labeling.crowd.recruiting.entry import admit
from tests.browser.working import PHONE
from tests.crowdlink.pipeline.test_screening import screen
from tests.crowds import work
from tests.factories import make_open_project, make_user
from tests.prolific_mock import TOKEN

pytestmark = pytest.mark.browser


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    page.wait_for_load_state()


def fill(page, **fields):
    for name, value in fields.items():
        page.locator(f"[name={name}]").last.fill(str(value))


def check_looks(page, name):
    """No serious fault of access, and nothing wider than a phone."""
    found = Axe().run(page, context="main.requester").response["violations"]
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == [], name
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.querySelector('main.requester').scrollWidth") <= 390, name
    page.set_viewport_size({"width": 1280, "height": 900})


def group(page, *, lump=False):
    """Answer the HIT on the page. "Name 2k" and "Name 2k + 1" are one entity."""
    task, groups = page.wait_for_selector(".task"), {}
    for card in page.locator(".card").all():
        entity = 0 if lump else int(re.search(r"Name (\d+)", card.inner_text())[1]) // 2
        card.locator("select").select_option(str(groups.setdefault(entity, len(groups) + 1)))
    page.click("#submit")
    return task


def do_tasks(page, count, *, lump=False):
    for _ in range(count):
        group(page, lump=lump).wait_for_element_state("hidden")


def come_in(page, link):
    """Consent, get the tutorial wrong, and pass the test."""
    page.goto(link)
    page.get_by_label("I agree").check()
    click(page, "Start")
    task = group(page, lump=True)
    expect(page.locator(".verdict")).to_contain_text("different were in one group")
    page.click("#submit")
    task.wait_for_element_state("hidden")
    do_tasks(page, 1)
    return page


def test_a_requester_recruits_screens_reviews_and_pays_a_crowd(new_page, live_server, prolific):
    project = make_open_project(hits=14, size=6, owner=make_user("rita"), hit_size=6, workers_per_hit=4)
    admin, base = new_page(), f"{live_server.url}/admin/projects/{project.pk}"
    admin.on("dialog", lambda dialog: dialog.accept())
    admin.goto(f"{base}/pay/")
    fill(admin, username="rita", password="secret")
    admin.keyboard.press("Enter")

    fill(admin, rate="0.20", covered_hits=2)
    click(admin, "Save")
    admin.goto(f"{base}/quality/")
    fill(admin, tutorial=1, qualification=1, gold=2)
    click(admin, "Make these HITs")
    catch_up()
    expect(admin.locator("#checks dd")).to_have_text(["1", "1", "2"])

    admin.goto(f"{base}/recruiting/prolific/")
    fill(admin, description="Group names.", places=4, minutes=2, token=TOKEN)
    click(admin, "Create a draft")
    check_looks(admin, "study")
    click(admin, "Publish for $2.13")
    expect(admin.locator("main .badge")).to_have_text("Recruiting")
    study = project.studies.get()
    admin.goto(f"{base}/recruiting/")
    fill(admin, consent="We keep your answers.")
    click(admin, "Save")
    fill(admin, names="Ana\nLou")
    click(admin, "Make invitations")
    links = {name: admin.get_by_label(f"Link for {name}").input_value() for name in ("Ana", "Lou")}
    check_looks(admin, "recruiting")

    arrival = prolific.arrive(study.external_id)
    paid = come_in(new_page(), f"{live_server.url}{project.worker_path}?{urlencode(arrival)}")
    do_tasks(paid, 3)
    expect(paid.locator("#tally")).to_have_text("4 tasks done · $0.80 earned")
    click(paid, "Finish now")
    prolific.hand_in(arrival["SESSION_ID"], paid.locator(".code").inner_text())
    do_tasks(come_in(new_page(**PHONE), links["Ana"]), 3)
    do_tasks(lou := come_in(new_page(), links["Lou"]), 6, lump=True)
    project.refresh_from_db()
    for _ in range(3):
        work(admit(project, arrival=prolific.arrive(study.external_id), consent=True, simulated=True)[0], hits=9)
    assert project.assignments.filter(hit__purpose="gold", worker__name="Lou", status="counted").count() == 2

    screen(project)
    lou.reload()
    expect(lou.locator("#stage")).to_contain_text("Your work has been paused")
    expect(lou.locator("#stage")).to_contain_text("You have earned $1.40")
    admin.goto(f"{base}/quality/")
    expect(admin.locator("#noted-workers li").first).to_contain_text(re.compile(r"Lou\s+Paused.*Lumps", re.S))
    check_looks(admin, "quality")
    click(admin, "Reinstate")
    lou.reload()
    do_tasks(lou, 1)

    request_run(project)
    catch_up()
    admin.goto(f"{base}/entities/")
    admin.locator(".found a").first.click()
    admin.get_by_role("button", name="Confirm").click()
    admin.wait_for_load_state()
    assert project.decisions.get().action == "confirm"
    admin.goto(f"{base}/quality/")
    admin.get_by_label("Decisions made in review").check()
    fill(admin, tutorial=0, qualification=0, gold=1)
    click(admin, "Make these HITs")
    catch_up()
    expect(admin.locator("#checks dd")).to_have_text(["0", "0", "1"])

    admin.goto(f"{base}/pay/")
    click(admin, "Prepare a payout file")
    click(admin, "Confirm $2.40")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download the payout file").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1:] == ["Ana,0.80,USD,paid", "Lou,1.60,USD,paid"]
    click(admin, "Prepare a Prolific payout")
    catch_up()
    expect(admin.get_by_role("button", name="Confirm $0.93")).to_be_visible()
    check_looks(admin, "pay")
    assert not prolific.received
    click(admin, "Confirm $0.93")
    catch_up()
    expect(admin.locator("#payouts")).to_contain_text("$0.80 paid")
    assert prolific.received == {arrival["PROLIFIC_PID"]: 80}
