import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from crowdlink.demo.simulated import catch_up
from tests.crowdlink.admin.world import found, owner_of, said, url, words
from tests.crowdlink.api.caller import content_of
from tests.crowdlink.api.worlds import clustered, csv_of, ranked
from tests.crowdlink.api.worlds import owner_of as api_of
from tests.factories import make_open_project

pytestmark = pytest.mark.django_db

NEW = [
    {"id": "x", "name": "Zofia Wielgosz", "town": "Krakow"},
    {"id": "y", "name": "Tom Brandt", "town": "Ulm"},
    {"id": "z", "name": "Z. Wielgosz", "town": "Krakow"},
]


def apply(project, rows):
    response = owner_of(project).post(url("new_data", project), {"file": SimpleUploadedFile("new.csv", csv_of(rows))})
    catch_up()
    return response


def table(project, name):
    return pl.read_csv(b"".join(owner_of(project).get(url("applied", project, name, "csv"))))


def test_the_model_finds_the_entities_of_a_new_file_and_leaves_the_project_alone():
    project = clustered()
    before = (project.item_count, project.revision, project.state)
    apply(project, NEW)
    page = owner_of(project).get(url("new_data", project))
    assert found(page, "#applied h3") == ["Found 2 entities among 3 items."]
    assert sorted(table(project, "resolved").group_by("entity").agg("id")["id"].to_list()) == [["x", "z"], ["y"]]
    project.refresh_from_db()
    assert (project.item_count, project.revision, project.state) == before

    saved_as = owner_of(project).get(url("model", project, 1, "auto"))["Content-Disposition"].split('"')[1]
    for name in ("new_data", "downloads"):
        assert f"--model {saved_as} " in words(owner_of(project).get(url(name, project)))


def test_a_file_with_other_columns_is_explained_and_the_last_tables_stay_until_a_good_one_comes():
    project = clustered()
    apply(project, NEW)
    apply(project, [{"id": "1", "colour": "red"}, {"id": "2", "colour": "red"}])
    (notice,) = found(owner_of(project).get(url("new_data", project)), "#job-notices .failed")
    assert notice.startswith("Applying the model failed.") and "name" in notice
    assert found(owner_of(project).get(url("project", project)), "#job-notices .failed") == []
    assert table(project, "resolved").height == 3
    apply(project, NEW[:2])
    assert (table(project, "resolved").height, project.files.filter(holds="applied", kept=True).count()) == (2, 3)


def test_a_ranking_project_scores_pairs_of_names_through_rest_too():
    api, path = api_of(ranked())
    pairs = [{"query": "Omar Said", "candidate": name} for name in ("Omar Saeed", "Jane Roe")]
    api.ok("POST", f"{path}new-data/", 202, file=csv_of(pairs))
    catch_up()
    alike, unlike = pl.read_csv(content_of(api.send("GET", f"{path}new-data/scores.csv")))["score"]
    assert alike > 0.5 > unlike


def test_before_the_first_results_a_file_is_refused_at_once():
    project = make_open_project()
    assert len(said(apply(project, NEW))) == 1
    assert not project.jobs.filter(kind="apply-model").exists()
