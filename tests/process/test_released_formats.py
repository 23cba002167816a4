"""What users stored with a release opens in every later one. The fixtures are never remade: a new format adds its own.

Each database holds two finished projects, of pages and of names, and one that is open. Its workers are simulated.
"""

import gzip
import io
import json
from pathlib import Path

import polars as pl
import pytest

from crowdlink import load_model, match_names
from tests.harness.clients import Requester, Worker, grouped_by

pytestmark = pytest.mark.process

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
PAGES, NAMES, OPEN = 1, 2, 3
TABLES = {PAGES: ["items", "answers", "entities", "pairs", "workers"], NAMES: ["items", "answers", "rankings"]}
METHODS = ["auto", "lpp", "multilap-uni", "multilap-sim", "multilap-mut"]


def tables_of(requester):
    return {
        f"{project} {name}": requester.table({"id": project}, name).to_dict(as_series=False)
        for project, names in TABLES.items()
        for name in names
    }


def scores_of(requester, folder):
    """What each stored model says of a few of the first project's pages, or of the second's names."""
    pages, names = (requester.table({"id": project}, "items") for project in (PAGES, NAMES))
    pairs = pl.DataFrame({"left": pages["id"][:5], "right": pages["id"][1:6]})
    scores = {}
    for method in METHODS:
        (folder / method).write_bytes(requester.get(f"projects/{PAGES}/model/?method={method}").content)
        scores[method] = load_model(folder / method).score_pairs(pages, pairs)["probability"].to_list()
    (folder / "names").write_bytes(requester.get(f"projects/{NAMES}/model/").content)
    return scores | {"names": match_names(names.head(5), folder / "names")["score"].to_list()}


def assert_whole(server, folder):
    expected = json.loads(gzip.decompress((FORMAT_1 / "expected.json.gz").read_bytes()))
    requester = Requester(server.url, server.command("create-token", "ada").splitlines()[-1])

    # A later release may add columns.
    for name, table in tables_of(requester).items():
        assert {column: table[column] for column in expected["tables"][name]} == expected["tables"][name]
    for method, scores in scores_of(requester, folder).items():
        assert scores == pytest.approx(expected["scores"][method], abs=1e-4)

    project = requester.get(f"projects/{OPEN}/").json()
    Worker(project["worker_url"], "later", grouped_by(lambda fields: fields["title"])).work()
    requester.wait_until_finished(project)
    assert sorted(requester.table(project, "workers")["worker"]) == ["earlier", "later"]
    return requester


def test_the_first_database_opens_with_its_models_and_the_first_archive_imports(deploy, tmp_path):
    server = deploy("embedded")
    folder = Path(server.settings["CROWDLINK_DATA_DIR"])
    folder.mkdir(parents=True)
    (folder / "crowdlink.sqlite3").write_bytes(gzip.decompress((FORMAT_1 / "database.sqlite3.gz").read_bytes()))

    with server:
        requester = assert_whole(server, tmp_path)

        archive = io.BytesIO((FORMAT_1 / "archive.zip").read_bytes())
        job = requester.finish(requester.post("projects/import/", files={"file": ("archive.zip", archive)}))
        imported, original = {"id": job["project"]}, {"id": PAGES}
        requester.wait_until_finished(imported)
        assert requester.table(imported, "entities").equals(requester.table(original, "entities"))


def test_the_first_backup_restores(deploy, tmp_path):
    server = deploy("embedded")
    server.command("restore", FORMAT_1 / "backup.zip")

    with server:
        assert_whole(server, tmp_path)
