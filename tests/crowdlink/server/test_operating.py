import logging
import subprocess

import pytest
from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from crowdlink.server import health
from crowdlink.server.logs import Formatter
from labeling.crowd.joining import join
from labeling.projects.access import issue_token
from labeling.runtime.jobs.queue import enqueue
from tests.factories import answer, ask, make_open_project, make_user, make_worker
from tests.harness.deployments import BIN, clean_environment

pytestmark = pytest.mark.django_db


def log_in(client, name, password, address="127.0.0.1"):
    return client.post("/admin/login/", {"username": name, "password": password}, REMOTE_ADDR=address)


def crowdlink(*arguments, **settings):
    return subprocess.run(
        [BIN / "crowdlink", *arguments], env=clean_environment(**settings), capture_output=True, text=True
    )


def test_readiness_follows_the_database_and_liveness_does_not(client, monkeypatch):
    def unreachable():
        raise OperationalError

    assert client.get("/readyz").json() == {"status": "ok", "job_workers": False}

    monkeypatch.setattr(health, "job_workers_alive", unreachable)
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_metrics_are_for_superusers_and_count_what_is_stored(client):
    project = make_open_project()
    answer(make_worker(project))
    ask(make_worker(project))
    enqueue("run", project, lane="slow")

    def get(user):
        return client.get("/metrics", headers={"Authorization": f"Bearer {issue_token(user)[1]}"})

    assert [client.get("/metrics").status_code, get(make_user()).status_code] == [401, 401]
    families = text_string_to_metric_families(get(make_user(is_superuser=True)).text)
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples if s.value}
    assert values.pop(("crowdlink_job_wait_seconds", "slow")) > 0
    assert values == {
        ("crowdlink_answers_total",): 1,
        ("crowdlink_leases",): 1,
        ("crowdlink_projects", "open"): 1,
        ("crowdlink_jobs", "slow", "queued"): 1,
    }


def test_guessing_a_password_locks_that_name_at_that_address_and_nobody_else(client):
    make_user("ada"), make_user("ben")

    for _ in range(10):
        log_in(client, "ada", "guess")

    locked = log_in(client, "ada", "secret")
    assert (locked.status_code, "locked, from your network only" in locked.text) == (429, True)
    assert log_in(client, "ben", "secret").status_code == 302
    client.logout()
    assert log_in(client, "ada", "secret", address="192.0.2.7").status_code == 302


def test_no_token_link_or_password_reaches_the_log():
    project = make_open_project()
    token = join(project)[1]
    try:
        raise OSError(f"Bearer {token} at postgres://ada:hunter2@db/crowdlink")
    except OSError as error:
        trace = (OSError, error, None)
    record = logging.LogRecord("django.request", 40, "", 0, "Error: %s", (f"{project.worker_path}next/",), trace)

    line = Formatter().format(record)

    assert line.endswith("Error: /w/[secret]/next/\nOSError: Bearer [secret] at postgres://[secret]@db/crowdlink")


@pytest.mark.process
def test_the_deployment_checks_are_clean_behind_tls_and_the_migrations_are_complete(tmp_path):
    settings = {"CROWDLINK_DATA_DIR": str(tmp_path), "CROWDLINK_PUBLIC_URL": "https://crowd.example.org"}

    checked = crowdlink("check", "--deploy", "--fail-level", "WARNING", **settings)
    migrations = crowdlink("makemigrations", "--check", "--dry-run", **settings)

    assert (checked.returncode, checked.stderr) == (0, "")
    assert (migrations.returncode, migrations.stdout) == (0, "No changes detected\n")
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600


@pytest.mark.process
def test_postgresql_needs_a_given_secret_key():
    refused = crowdlink("serve", DATABASE_URL="postgres://127.0.0.1/none")

    assert (refused.returncode, "set CROWDLINK_SECRET_KEY" in refused.stderr) == (1, True)
    assert "Traceback" not in refused.stderr
