"""OpenRefine itself, driven through the calls that its own page makes."""

import json
import os

import httpx
import pytest

from benchmarks.people import people
from tests.harness.services import MissingProgramError, Process, free_port, listening, program, wait_for

pytestmark = pytest.mark.process


class OpenRefine(Process):
    def __init__(self, folder):
        self.port = free_port()
        options = ["-i", "127.0.0.1", "-p", self.port, "-m", "256M", "-d", folder, "-x", "refine.headless=true"]
        # With a hosts file of its own, Java finds no other machine by name.
        java = f"-Djdk.net.hosts.file={folder}/hosts -XX:TieredStopAtLevel=1"
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "JAVA_OPTIONS": java}
        super().__init__([program("openrefine"), *options], folder, env=environment)
        (folder / "hosts").write_text("127.0.0.1 localhost\n")
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}/command/core/", timeout=120, trust_env=False)

    def post(self, command, project="", files=None, **fields):
        query = {"csrf_token": self.http.get("get-csrf-token").json()["token"], "project": project}
        return self.http.post(command, params=query, data=fields, files=files)

    def apply(self, project, **operation):
        engine = {"engineConfig": {"facets": [], "mode": "row-based"}}
        reply = self.post("apply-operations", project, operations=json.dumps([operation | engine])).json()
        assert reply["code"] in ("ok", "pending"), reply
        wait_for(lambda: not self.http.get("get-processes", params={"project": project}).json()["processes"])


@pytest.fixture
def refine(tmp_path):
    try:
        process = OpenRefine(tmp_path / "refine")
    except MissingProgramError as error:
        pytest.skip(str(error))
    try:
        process.start().wait_until(lambda: listening(process.port))
        yield process
    finally:
        process.kill()


def test_openrefine_reconciles_and_extends_with_a_project_that_has_no_answers(refine, deploy):
    items = people(60, seed=4).drop("entity")
    asked = items.filter(*(items[name] != "" for name in items.columns)).unique("surname", maintain_order=True).head(5)
    with deploy("embedded") as server:
        requester = server.requester()
        project = requester.create()
        requester.finish(requester.upload(project, "items", items.write_csv().encode()))
        service = requester.post(f"projects/{project['id']}/reconciliation-keys/")["url"]
        manifest = httpx.get(service, trust_env=False).json()
        wait_for(lambda: requester.http.get(f"projects/{project['id']}/exports/entities.jsonl").is_success)
        entities = requester.get(f"projects/{project['id']}/exports/entities.jsonl").text.splitlines()
        entity_of = {row["id"]: str(row["entity"]) for row in map(json.loads, entities)}
        upload = {"project-file": ("people.csv", asked.write_csv())}
        created = refine.post("create-project-from-upload", files=upload, format="text/line-based/*sv")
        sheet = created.headers["Location"].rpartition("=")[2]
        spaces = {"service": service} | {name: manifest[name] for name in ("identifierSpace", "schemaSpace")}
        details = [{"column": name, "propertyName": name, "propertyID": name} for name in asked.columns[2:]]
        config = {"mode": "standard-service", "autoMatch": True, "columnDetails": details, "limit": 0, **spaces}

        refine.apply(sheet, op="core/recon", columnName=asked.columns[1], config=config)
        refine.apply(
            sheet,
            op="core/extend-reconciled-data",
            baseColumnName=asked.columns[1],
            endpoint=service,
            columnInsertIndex=len(asked.columns),
            extension={"properties": [{"id": "id", "name": "id"}]},
            **spaces,
        )

    found = refine.http.get("get-rows", params={"project": sheet, "limit": 9}).json()
    matches = [found["pool"]["recons"][row["cells"][1]["r"]]["m"]["id"] for row in found["rows"]]
    assert matches == [entity_of[id_] for id_ in asked["id"]]
    assert [entity_of[row["cells"][-1]["v"]] for row in found["rows"]] == matches
