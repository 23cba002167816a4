"""The examples in docs/api.md run as they stand."""

import shutil
import subprocess
import threading

import pytest
from django.db import connection

from crowdlink.demo.simulated import catch_up
from tests.crowdlink.api.caller import Caller
from tests.crowdlink.test_manual_examples import examples


@pytest.fixture
def api(live_server, receiver, monkeypatch):
    """A caller, with the environment that the examples expect, and with jobs being run."""
    caller, stop = Caller(), threading.Event()
    environment = {"CROWDLINK_URL": live_server.url, "CROWDLINK_TOKEN": caller.token, "MY_RECEIVER": receiver.url}
    for name, value in (environment | {"no_proxy": "*"}).items():
        monkeypatch.setenv(name, value)

    def run_jobs():
        while not stop.wait(0.1):
            catch_up()
        connection.close()

    runner = threading.Thread(target=run_jobs)
    runner.start()
    yield caller
    stop.set()
    runner.join()


def test_the_python_examples_run(api, receiver):
    names = {}
    exec(compile(examples("api.md", "python"), "api.md", "exec"), names)

    assert [line.split(",")[1] for line in names["entities"].splitlines()[1:]] == list("112234")
    assert (names["best"]["item"], names["candidates"][0]["name"]) == ("1", "Grace Hopper")
    assert names["on_message"](*reversed(receiver.received[0]))["type"] == "test"


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH.")
def test_the_shell_examples_run(api):
    subprocess.run(["sh", "-ec", examples("api.md", "sh")], check=True, capture_output=True)

    assert [project["name"] for project in api.rows("projects/")] == ["People"]
