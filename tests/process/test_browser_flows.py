"""A requester and a paid worker in a browser, against PostgreSQL, Redis and Celery."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.test_paid_crowd import click, do_tasks, fill
from tests.harness.services import wait_for
from tests.prolific_mock import TOKEN

pytestmark = [pytest.mark.process, pytest.mark.browser]

NAMES = "id,name\n" + "".join(f"r{number},Name {number}\n" for number in range(16))
MAKE_USER = "from labeling.models import User; User.objects.create_user('rita', password='secret', is_staff=True)"
PATIENTLY = {"timeout": 180_000}


def launch(admin, server):
    admin.goto(f"{server.url}/admin/projects/new/")
    fill(admin, username="rita", password="secret")
    admin.keyboard.press("Enter")
    admin.get_by_label("Name", exact=True).fill("Names")
    click(admin, "Create the project")
    admin.get_by_label("Random").check()
    fill(admin, hit_size=4, hits_per_item=1, workers_per_hit=1)
    admin.locator("#items-file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": NAMES.encode()})
    click(admin, "Upload")
    click(admin, "Import")
    expect(admin.get_by_role("button", name="Launch", exact=True)).to_be_enabled(**PATIENTLY)
    click(admin, "Launch")
    expect(admin.locator("#status")).to_contain_text("Open to workers", **PATIENTLY)
    return admin.url


def test_from_upload_through_prolific_to_results_and_pay(deploy, new_page, prolific):
    with deploy("production", CROWDLINK_PROLIFIC_API=prolific.url) as server:
        server.command("shell", "-c", MAKE_USER)
        admin = new_page()
        admin.on("dialog", lambda dialog: dialog.accept())
        project = launch(admin, server)
        admin.goto(f"{project}pay/")
        fill(admin, rate="0.20", covered_hits=2)
        click(admin, "Save")
        admin.goto(f"{project}recruiting/prolific/")
        fill(admin, description="Group names.", places=2, minutes=2, token=TOKEN)
        click(admin, "Create a draft")
        prolific.fail("transition", "lose")
        click(admin, "Publish for $1.07")
        expect(admin.locator("main .badge")).to_have_text("Recruiting")

        (study,) = prolific.studies.values()
        arrival, worker = prolific.arrive(study["id"]), new_page()
        worker.goto(f"{study['external_study_url'].partition('?')[0]}?{urlencode(arrival)}")
        click(worker, "Start")
        do_tasks(worker, 4)
        prolific.hand_in(arrival["SESSION_ID"], worker.locator(".code").inner_text())

        admin.goto(project)
        expect(admin.locator("#status h3").first).to_have_text("Finished", **PATIENTLY)
        with admin.expect_download() as download:
            admin.get_by_role("link", name="Download entities.csv").click()
        assert len(download.value.path().read_text("utf-8-sig").splitlines()) == 17
        wait_for(lambda: study["status"] == "AWAITING REVIEW", what="the study to stop")

        admin.goto(f"{project}pay/")
        click(admin, "Prepare a Prolific payout")
        expect(admin.get_by_role("button", name="Confirm $0.93")).to_be_visible(**PATIENTLY)
        click(admin, "Confirm $0.93")
        expect(admin.locator("#payouts")).to_contain_text("$0.80 paid", **PATIENTLY)
        assert prolific.received == {arrival["PROLIFIC_PID"]: 80}
