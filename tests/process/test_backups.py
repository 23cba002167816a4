import zipfile
from pathlib import Path

import httpx
import pytest

from benchmarks.people import people
from tests.harness.clients import Requester, Worker, grouped_by, work_together

pytestmark = pytest.mark.process


def tables_in(backup):
    """Without those that a running server changes by itself."""
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "pulse" not in name and "_job" not in name}


def downloads(requester, project):
    paths = ["exports/answers.csv", "exports/entities.csv", "exports/items.csv", "model/"]
    return [requester.get(f"projects/{project['id']}/{path}").content for path in paths]


def test_a_live_project_moves_from_sqlite_to_postgresql_and_its_workers_go_on(deploy, tmp_path):
    backup = tmp_path / "backup.zip"
    with deploy("embedded") as laptop:
        requester = laptop.requester()
        items = people(30, seed=3).write_csv().encode()
        project = requester.launched(items, design="random", workers_per_hit=2, train_after=1000)
        workers = [Worker(project["worker_url"], name, grouped_by(lambda row: row.get("surname"))) for name in "ab"]
        work_together(workers, most=5)
        requester.finish(requester.post(f"projects/{project['id']}/runs/"))
        before = downloads(requester, project)
        laptop.command("backup", backup)

        with pytest.raises(AssertionError, match="This database is in use"):
            laptop.command("restore", backup)
    assert backup.stat().st_mode & 0o777 == 0o600

    with deploy("production", services=()) as server:
        server.command("restore", backup)
        server.command("backup", tmp_path / "again.zip")
        assert tables_in(tmp_path / "again.zip").keys() == tables_in(backup).keys()
        for name in ("worker", "beat"):
            server.add(name, server.compose_command(name))
        requester = Requester(server.url, requester.http.headers["Authorization"].split()[1])
        assert downloads(requester, project) == before

        for worker in workers:
            worker.http.base_url = server.url + httpx.URL(project["worker_url"]).path
        work_together(workers)
        requester.wait_until_finished(project)
        assert requester.table(project, "answers").select("worker", "hit").n_unique() == 30


def test_a_backup_restores_row_for_row_and_a_damaged_one_restores_nothing(deploy, tmp_path):
    with deploy("embedded") as server:
        server.requester().launched(people(30, seed=3).write_csv().encode())
        server.command("backup", tmp_path / "first.zip")
    with zipfile.ZipFile(tmp_path / "first.zip") as whole, zipfile.ZipFile(tmp_path / "damaged.zip", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(
                name, whole.read(name)[:-9] if name == "crowdlink_labeling_hit.jsonl" else whole.read(name)
            )
    server.settings["CROWDLINK_DATA_DIR"] = str(Path(tmp_path, "new"))

    with pytest.raises(AssertionError, match="is not a Crowdlink backup, or it is damaged"):
        server.command("restore", tmp_path / "damaged.zip")
    assert server.sql("SELECT count(*) FROM crowdlink_labeling_user") == [(0,)]

    server.command("restore", tmp_path / "first.zip")
    server.command("backup", tmp_path / "second.zip")
    assert tables_in(tmp_path / "second.zip") == tables_in(tmp_path / "first.zip")
