"""What differs on Windows, macOS and older machines, as far as Linux can stand in for them."""

import subprocess
import sys

import psutil
import pytest

from tests.harness.deployments import BIN, CHECKOUT, clean_environment, compose_services
from tests.harness.services import Process

pytestmark = pytest.mark.process


def test_a_runner_behind_a_launcher_lives_as_long_as_its_server_and_no_longer(tmp_path):
    environment = clean_environment(CROWDLINK_DATA_DIR=str(tmp_path))
    server = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    environment["CROWDLINK_PARENT_PID"] = str(server.pid)
    # With no tables, a runner that is at work soon logs an error.
    code = "import os; del os.nice; from crowdlink.cli import main; main(['run-jobs', 'slow'])"
    runner = Process([sys.executable, "-c", code], tmp_path / "runner", env=environment).start()
    try:
        runner.wait_until(lambda: runner.log.read_text().count("will go on") > 2)
        (process,) = (child for child in psutil.Process().children() if code in child.cmdline())
        assert process.nice() > psutil.Process().nice()

        server.communicate(b"\n")

        assert process.wait(60) == 0
    finally:
        server.kill()
        runner.kill()


def test_threads_that_need_scikit_learn_at_the_same_moment_all_get_it():
    code = """
import sys
from concurrent.futures import ThreadPoolExecutor
import numpy as np, polars as pl
from learning.engine.report.layout import _places
from learning.maths.projections.words import word_counts
sys.setswitchinterval(1e-5)
steps = [lambda: _places(np.zeros((2, 2)), 0), lambda: word_counts(pl.DataFrame({"text": ["two words"]}))] * 2
print([result.shape[0] for result in ThreadPoolExecutor(4).map(lambda step: step(), steps)])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)

    assert (done.stdout, done.stderr) == ("[2, 1, 2, 1]\n", "")


def make(*arguments):
    environment = {name: value for name, value in clean_environment().items() if not name.startswith("MAKE")}
    return subprocess.run(["make", *arguments], cwd=CHECKOUT, env=environment, capture_output=True, text=True)


def test_make_names_a_python_that_is_too_old_and_mends_what_it_left(tmp_path):
    (old := tmp_path / "venv" / "bin" / "python").parent.mkdir(parents=True)
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.6')
    old.chmod(0o755)
    for name in ("pyvenv.cfg", "installed"):
        (tmp_path / "venv" / name).touch()

    refused = make("demo", f"VENV={tmp_path}/venv", f"PYTHON={old}")
    planned = make("--dry-run", "demo", f"VENV={tmp_path}/venv", f"PYTHON={sys.executable}")

    assert f"needs Python 3.11 or later, and {old} is Python 3.9.6." in refused.stderr
    assert f"-m venv --clear {tmp_path}/venv\n{old} -m pip install" in planned.stdout


def test_compose_gives_every_process_the_settings_and_time_to_stop():
    ours = [service for service in compose_services().values() if "build" in service]

    assert [(service["env_file"], service["stop_grace_period"]) for service in ours] == [(".env", "2m")] * 4


def test_a_backup_goes_out_and_comes_back_through_pipes(tmp_path):
    def run(folder, *arguments, content=b""):
        environment = clean_environment(CROWDLINK_DATA_DIR=str(tmp_path / folder))
        command = [BIN / "crowdlink", *arguments]
        return subprocess.run(command, env=environment, input=content, capture_output=True, check=True).stdout

    run("old", "migrate")
    run("old", "createsuperuser", "--noinput", "--username", "ada", "--email", "ada@example.org")

    run("new", "restore", "-", content=run("old", "backup", "-"))

    assert b'"username": "ada"' in run("new", "dumpdata", "crowdlink_labeling.user")
