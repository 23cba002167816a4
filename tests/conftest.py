"""A real browser and local servers for the tests that ask for them, and the switch that forbids skips."""

import os
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.signals import request_finished, request_started
from playwright.sync_api import sync_playwright

from labeling.chat import sitting
from labeling.crowd.recruiting import prolific as prolific_client
from tests.chat_mock import MockChat
from tests.prolific_mock import MockProlific

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def fail_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CROWDLINK_TEST_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"CROWDLINK_TEST_NO_SKIPS=1 allows no skip. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


def pytest_collection_modifyitems(items):
    if not os.environ.get("CROWDLINK_TEST_DATABASE_URL"):
        items[:] = [item for item in items if not item.get_closest_marker("postgresql")]


@pytest.fixture(scope="module")
def browser(django_db_setup):
    """One Chromium per module: Playwright's event loop runs in the tests' thread, and must not outlive them."""
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH, so the browser tests cannot run.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django takes that loop for asynchronous code, and would refuse to use the database.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()


@pytest.fixture
def last_requests():
    """A closing page still calls the server. Emptying the database under that call can deadlock, so it is awaited."""
    serving, own = set(), threading.get_ident()

    def started(**_):
        serving.add(threading.get_ident())

    def finished(**_):
        serving.discard(threading.get_ident())

    request_started.connect(started)
    request_finished.connect(finished)
    yield
    for _ in range(100):
        time.sleep(0.1)
        if serving <= {own}:
            break
    request_started.disconnect(started)
    request_finished.disconnect(finished)


@pytest.fixture
def new_page(browser, last_requests):
    """Opens pages that share no storage, with Playwright's context options. A script error fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def prolific(settings, monkeypatch):
    mock = MockProlific()
    settings.PROLIFIC_API = mock.url
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(prolific_client, "WAITS_AFTER_429", (0, 0, 0))
    monkeypatch.setattr(prolific_client, "TIMEOUT_SECONDS", 1.5)
    yield mock
    mock.close()


@pytest.fixture
def chat(settings, monkeypatch):
    mock = MockChat()
    settings.MODEL_HOSTS = ["127.0.0.1"]
    monkeypatch.setattr(sitting, "FIRST_WAIT", 0.001)
    yield mock
    mock.close()


@pytest.fixture
def receiver(settings):
    """A server of the test's own. It keeps what it is sent, and answers with its `statuses`, then with 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            for name, value in server.headers.items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *args):
            pass

    settings.ALLOW_PRIVATE_ADDRESSES = True
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.received, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}/hook"
    server.headers = {"Location": server.url}
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
