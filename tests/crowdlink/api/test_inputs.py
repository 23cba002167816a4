"""What calls accept, and how they refuse."""

import io
import json

import pytest
from django.db import OperationalError

from labeling.models import Project, StoredFile
from labeling.projects import life
from tests.crowdlink.api.caller import Caller, refusal, settle
from tests.factories import make_open_project, make_project

pytestmark = pytest.mark.django_db

TABLE = b"Ref,Town,List,Name,Notes,Date,Person\n1,Leeds,x,Ada,a,b,p\n2,Leeds,y,Ada,c,d,p\n"
ROLES = {"Ref": "id", "Town": "block", "List": "source", "Name": "shown"}
ROLES |= {"Notes": "ignored", "Date": "ignored", "Person": "truth"}


@pytest.fixture
def api():
    return Caller()


@pytest.fixture
def path(api):
    return f"projects/{make_project(api.user).pk}/"


@pytest.mark.parametrize("encode", ["json", "multipart", "urlencoded"])
def test_json_and_forms_make_the_same_project(api, encode):
    body, kind = {
        "json": ('{"name": "Añ", "hit_size": 4, "budget": null}', "application/json"),
        "urlencoded": ("name=A%C3%B1&hit_size=4&budget=", "application/x-www-form-urlencoded"),
        "multipart": ({"name": "Añ", "hit_size": 4, "budget": ""}, "multipart/form-data; boundary=BoUnDaRy"),
    }[encode]
    made = api.client.post("/api/v1/projects/", body, *([] if encode == "multipart" else [kind])).json()
    wanted = {"name": "Añ", "hit_size": 4, "budget": None, "kind": "clustering", "design": "adaptive"}
    assert {name: made[name] for name in wanted} == wanted


def test_a_form_leaves_alone_the_switches_that_it_does_not_name(api, path):
    changed = api.client.patch(f"/api/v1/{path}quality/", "gold_every=5", "application/x-www-form-urlencoded").json()
    assert (changed["gold_every"], changed["auto_pause"]) == (5, True)


@pytest.mark.parametrize(
    "options",
    [
        {"id_column": "Ref", "block_column": "Town", "source_column": "List", "truth_column": "Person"}
        | {"ignore_column": ["Notes", "Date"]},
        {"id-column": "ref", "block-column": "TOWN", "ignore-column": "Notes", "ignore_column": "Date"}
        | {"roles": json.dumps({"List": "source", "Person": "truth"}), "image_column": ""},
    ],
)
def test_columns_get_their_roles_in_any_natural_spelling(api, path, options):
    assert api.ok("POST", path + "preview/", file=TABLE, **options)["roles"] == ROLES
    assert not StoredFile.objects.exists()
    api.done(path + "items/", file=TABLE, **options)
    assert api.get(path)["columns"] == ROLES


def test_a_broken_file_fails_its_job_with_the_row_and_changes_nothing(api, path):
    job = api.ok("POST", path + "items/", 202, file=b"id,name\n1,Ada\n1,Bob\n")
    settle()
    job = api.get(f"jobs/{job['id']}/")
    assert (job["state"], "Row 3" in job["error"], api.get(path)["items"]) == ("failed", True, 0)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('{"name": "A", "hitsize": 4}', "Unknown here: 'hitsize'. This call takes name, kind,"),
        ('{"name": "A", "state": "open"}', "Unknown here: 'state'."),
        ('{"name": "A", "hit_size": 1}', "hit_size: Ensure this value is greater than or equal to 2."),
        ('{"name": "A", "hit_size": true}', "hit_size: Give a number."),
        ('{"name": "A", "target_quality": NaN}', "target_quality: A valid number is required."),
        ('{"name": "A", "kind": "rank7"}', 'kind: "rank7" is not a valid choice.'),
        ('{"name": "A", "duplicate_free_sources": "x"}', "duplicate_free_sources: Give a list."),
        ('{"name": "A\\u0000"}', "name: Null characters are not allowed."),
        ('{"name": 5}', "name: Give text."),
        ("{}", "name: This field is required."),
        ('{"name": ', "The body is not valid JSON."),
        ("[]", "The body must be a JSON object."),
        pytest.param('{"name":' + "[" * 9 + "]" * 9 + "}", "The body is nested deeper than the limit of 8", id="deep"),
        pytest.param("[" * 500_000, "The body is nested deeper than the limit of 8", id="very deep"),
    ],
)
def test_bad_input_is_refused_by_name_and_changes_nothing(api, body, said):
    status, code, message = refusal(api.client.post("/api/v1/projects/", body, "application/json"))
    assert (status, code, message[: len(said)]) == (400, "invalid", said)
    assert not Project.objects.exists()


def test_every_kind_of_refusal_has_the_one_shape(api, path):
    post, url = api.client.post, f"/api/v1/{path}"
    cases = [
        (404, "not_found", post("/api/v1/projects")),
        (404, "not_found", api.client.get("/api/v2/")),
        (404, "not_found", api.client.get(url + "exports/entities.doc")),
        (404, "not_found", api.client.get(f"/api/v1/jobs/{10**30}/")),
        (400, "invalid", api.client.get("/api/v1/projects/?page=2")),
        (400, "invalid", api.client.get("/api/v1/projects/?limit=1&limit=2")),
        (400, "invalid", post(url + "launch/?force=1")),
        (400, "invalid", post(url + "items/", {"upload": io.BytesIO(TABLE)})),
        (400, "invalid", post(url + "items/", {"file": io.BytesIO(TABLE), "id_column": "a", "truth_column": "A"})),
        (400, "invalid", api.client.generic("POST", url + "items/", "x", "multipart/form-data")),
        (405, "method_not_allowed", api.client.put(url)),
        (409, "conflict", post(url + "launch/")),
        (411, "length_required", api.client.patch(url, headers={"Transfer-Encoding": "chunked"})),
        (413, "too_large", post("/api/v1/projects/", {"name": "x" * 3_000_000}, "application/json")),
        (413, "too_large", post("/api/v1/projects/", {"name": "x" * 3_000_000})),
        (413, "too_large", post(url + "items/", CONTENT_LENGTH=str(2**30))),
        (415, "unsupported_type", post(url + "items/", TABLE, "text/csv")),
    ]
    assert [refusal(response)[:2] for *_, response in cases] == [case[:2] for case in cases]
    assert api.client.put(url)["Allow"] == "GET, PATCH, DELETE, HEAD"


@pytest.mark.parametrize(
    ("fault", "answer"), [(OperationalError, (503, "unavailable")), (KeyError, (500, "server_error"))]
)
def test_a_fault_of_the_servers_has_that_shape_too_and_tells_nothing(api, monkeypatch, fault, answer):
    def fail(*args, **kwargs):
        raise fault("inner detail")

    monkeypatch.setattr(life, "create_project", fail)
    status, code, message = api.refused("POST", "projects/", name="A")
    assert ((status, code), "inner detail" in message) == (answer, False)


@pytest.mark.parametrize("accept", ["text/csv", "application/json", "text/html", "nonsense"])
def test_the_accept_header_changes_nothing(api, accept):
    url = f"/api/v1/projects/{make_open_project(owner=api.user).pk}/"
    response = api.client.get(url + "exports/items.csv", headers={"Accept": accept})
    assert (response.status_code, response["Content-Type"].split(";")[0]) == (200, "text/csv")
    assert api.client.get(url, headers={"Accept": accept}).json()["state"] == "open"


def test_paging_repeats_and_misses_nothing_while_rows_are_added(api):
    for number in range(5):
        make_project(api.user, name=f"P{number}", kind="rank5" if number % 2 else "clustering")
    first = api.get("projects/", limit=2)
    make_project(api.user, name="Later")
    assert [row["name"] for row in first["results"] + api.rows(first["next"])] == ["P4", "P3", "P2", "P1", "P0"]
    assert [row["name"] for row in api.rows("projects/", limit=1, kind="rank5")] == ["P3", "P1"]
    assert [row["name"] for row in api.rows("projects/", q="late")] == ["Later"]


def test_links_use_the_public_url(api, path, settings):
    settings.PUBLIC_URL = "https://crowd.example"
    make_project(api.user)
    assert api.get(path)["worker_url"].startswith("https://crowd.example/w/")
    assert api.get("projects/", limit=1)["next"].startswith("https://crowd.example/api/v1/projects/?")


def test_a_trial_finds_the_fault_or_counts_the_rows_and_stores_nothing(api, path):
    def tried(**options):
        file = io.BytesIO(b"1:Ada\n2:Bo\n")
        job = api.ok("POST", path + "items/", 202, file=file, trial=True, separator=":", **options)
        settle()
        return api.ok("GET", f"jobs/{job['id']}/")["result"]

    assert "a header, or data" in tried()["problem"]
    assert tried(header="none")["rows"] == 2
    assert Project.objects.get().item_count == 0
