"""The OpenAPI schema, its page, and the server under generated requests."""

import re
from pathlib import Path

import schemathesis
from django.contrib.staticfiles import finders
from django.core.management import call_command
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import Config, GenerationMode

from crowdlink.api.calls import CALLS
from crowdlink.api.schema import api_schema
from tests.crowdlink.api.worlds import furnished, owner_of

CONFIG = Path(__file__).parents[3] / "schemathesis.toml"
EXAMPLES_PER_CALL = 3
# These would take away what the other calls need.
LAST = ("revoke_token", "delete_project")


def test_the_schema_is_valid_and_describes_every_call(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    operations = [operation for path in api_schema()["paths"].values() for operation in path.values()]
    assert sorted(each["operationId"] for each in operations) == sorted(call.function.__name__ for call in CALLS)
    assert all(operation["summary"] for operation in operations)


def test_the_page_loads_only_this_servers_files(client):
    page = client.get("/api/v1/docs/").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert [link for link in links if not finders.find(link.removeprefix("/static/").lstrip("/"))] == [
        "/api/v1/docs/?script="
    ]
    assert len(links) > 3
    assert "/api/v1/schema/" in client.get("/api/v1/docs/?script=").text.encode().decode("unicode_escape")


def test_generated_requests_get_the_replies_that_the_schema_promises(live_server, monkeypatch):
    """No job runs here, so a generated webhook is never sent to."""
    monkeypatch.setenv("no_proxy", "*")
    project, ids = furnished()
    headers = {"Authorization": f"Token {owner_of(project)[0].token}"}
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/schema/", config=Config.from_path(CONFIG))
    operations = [found.ok() for found in schema.get_all_operations()]
    statuses = []
    for operation in sorted(operations, key=lambda each: each.definition.raw["operationId"] in LAST):
        known = {name: ids.get(name, 0) for name in re.findall(r"{(\w+)}", operation.path)}
        valid = operation.as_strategy(path_parameters=known)
        has_input = operation.body or operation.query
        invalid = operation.as_strategy(path_parameters=known, generation_mode=GenerationMode.NEGATIVE)

        @given(valid | invalid if has_input else valid)
        @settings(
            max_examples=EXAMPLES_PER_CALL,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def check(case):
            statuses.append(case.call_and_validate(headers=headers).status_code)

        check()
    assert len(operations) == len(CALLS)
    assert {200, 201, 202, 204, 400, 404, 409} <= set(statuses)
