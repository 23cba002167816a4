"""What a worker does in a browser, for the tests of the worker pages."""

from contextlib import contextmanager
from unittest.mock import patch

from playwright.sync_api import expect

from labeling.models import Item, Project
from tests.factories import make_open_project

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}

# The default of five seconds is too short on a busy machine.
expect.set_options(timeout=20_000)


def project_showing(rows, roles=None, **settings):
    """An open project with one HIT, of these rows. Every column is shown unless `roles` says otherwise."""
    project = make_open_project(hits=1, size=len(rows), **settings)
    for number, row in enumerate(rows):
        Item.objects.filter(project=project, number=number).update(data=row, block=row.get("block", ""))
    roles = {"block": "block", **(roles or {})}
    project.columns = [{"name": name, "role": roles.get(name, "shown")} for name in rows[0]]
    project.save(update_fields=["columns"])
    return project


def configure(project, **fields):
    Project.objects.filter(pk=project.pk).update(**fields)
    project.refresh_from_db()


def start(page, server, project, suffix="", then=".task"):
    page.goto(server.url + project.worker_path + suffix)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector(then)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def submit_last(page):
    page.click("#submit")
    expect(page.locator(".code")).to_be_visible()


def stored(project):
    return [assignment.answer for assignment in project.assignments.exclude(answer=None).order_by("pk")]


def groups_chosen(page):
    return [select.input_value() for select in page.locator(".card select").all()]


@contextmanager
def outage():
    """The live server drops every connection unanswered, so a reload ends on the browser's error page."""

    def drop(handler, application):
        handler.request_handler.close_connection = True

    with patch("django.core.servers.basehttp.ServerHandler.run", drop):
        yield
