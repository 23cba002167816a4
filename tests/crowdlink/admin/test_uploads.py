import html
import re
from urllib.parse import urljoin

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from labeling.models import Item, Project
from labeling.projects.frames.items import candidates_of, roles_of
from tests.crowdlink.admin.world import found, owner_of, said, url, words
from tests.factories import make_project, run_jobs
from tests.uploads import exported, imported

pytestmark = pytest.mark.django_db

SHOPS = "Ref;Name;Town\nx1;Café Nero;Leeds\nx2;Cafe Nero;Leeds\n"


def file(content, name="table.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def stage(project, content, what="items", **fields):
    """The address of the page that shows the file."""
    return owner_of(project).post(url("upload", project), {"what": what, "file": file(content), **fields}).url


def confirm(project, address, fields=None):
    response = owner_of(project).post(address, fields or {})
    run_jobs()
    project.refresh_from_db()
    return response


def test_the_first_rows_and_guessed_roles_are_shown_before_anything_is_imported():
    project = make_project()
    response = owner_of(project).get(stage(project, "id,name,entity\n1,Ann,7\n"))
    assert found(response, ".cells td") == ["1", "Ann", "7"]
    assert found(response, "option[selected]") == [
        "Your id for the item",
        "Shown to workers, and learnt from",
        "Ignored",
    ]
    run_jobs()
    assert Item.objects.count() == 0


@pytest.mark.parametrize(
    ("what", "content", "message"),
    [
        ("items", "id,name\n" + "".join(f"k{n % 3000},Ann\n" for n in range(3001)), "Row 3002: the id 'k0' is a dup"),
        ("gold", "id,entity\n1,a\n9,a\n", "Row 3: no item has the id '9'."),
        ("answers", "worker,left,right,same\nw,1,2,maybe\n", "Row 2: 'same' is 'maybe'."),
        ("pairs", "left,right\n1,1\n", "Row 2: the item '1' is paired with itself."),
    ],
    ids=["items", "gold", "answers", "pairs"],
)
def test_the_check_page_finds_what_the_import_would_and_keeps_the_file(what, content, message):
    imported(project := make_project(), "id,name\n1,Ann\n2,Bo\n")
    client, address = owner_of(project), stage(project, content, what)
    (part,) = re.findall(r'data-fetch="([^"]+)"', html.unescape(client.get(address).text))
    assert client.post(part).status_code == 202

    run_jobs()

    for response in (client.get(part), client.get(address), client.post(address)):
        assert (response.status_code, found(response, ".notice.bad")[0][: len(message)]) == (200, message)


def test_the_check_page_counts_what_a_newer_export_changes_and_changes_nothing():
    imported(project := make_project(), "id,name\n1,Ann\n2,Bo\n3,Cy\n")
    address = stage(project, "id,name\n1,Ann\n2,Zed\n4,Di\n", mode="sync")
    run_jobs()

    assert "1 new, 1 changed, 1 unchanged and 1 to be removed." in words(owner_of(project).get(address))
    assert exported(project, "items")["name"].to_list() == ["Ann", "Bo", "Cy"]


def test_a_list_that_is_asked_about_is_imported_once_the_header_is_set():
    address = stage(project := make_project(), "Ann Lee\nBo Li\n")
    assert "a header, or data" in found(owner_of(project).get(address), ".notice.bad")[0]

    confirm(project, address + "&header=none")

    assert exported(project, "items")["name"].to_list() == ["Ann Lee", "Bo Li"]


def test_queries_and_names_are_each_asked_about_and_one_press_answers():
    project = make_project(kind="rank5")
    address = stage(project, "Wanted\nOmar Said\n", names_file=file("Umar Saeed\nOmar Sayid\n"))

    for answer in ("Row 1 is the header", "There is no header"):
        links = LexborHTMLParser(owner_of(project).get(address).content).css("a.button")
        address = urljoin(address, next(link.attributes["href"] for link in links if link.text() == answer))
    confirm(project, address)

    pairs = exported(project, "items").select("query", "candidate").rows()
    assert sorted(pairs) == [("Omar Said", "Omar Sayid"), ("Omar Said", "Umar Saeed")]


def test_blank_cells_do_not_store_their_columns_names():
    imported(project := make_project(), f'id,{"n" * 255},b\n1,,"{{""x}}"\n')

    assert Item.objects.get(project=project).data == {"id": "1", "b": '{"x}'}


def test_the_import_uses_the_chosen_roles():
    project = make_project()
    confirm(project, stage(project, SHOPS), {"role:Ref": "id", "role:Name": "shown", "role:Town": "block"})
    assert roles_of(project) == {"Ref": "id", "Name": "shown", "Town": "block"}
    assert "Import of items: 2 rows." in words(owner_of(project).get(url("project", project)))


def test_roles_that_cannot_work_are_refused_while_the_file_is_at_hand():
    project = make_project()
    address = stage(project, SHOPS)
    assert "Only one column can be the id" in words(confirm(project, address, {"role:Ref": "id", "role:Name": "id"}))
    confirm(project, address, {"role:Ref": "id"})
    assert project.item_count == 2


def test_an_unreadable_file_is_explained_and_cannot_be_imported():
    project = make_project()
    response = owner_of(project).get(stage(project, "%PDF-1.7 …"))
    assert found(response, ".notice.bad") == [
        "The file is not a table: not CSV, xlsx, JSON, JSON Lines, Parquet or a zip of web pages."
    ]
    assert "Import" not in found(response, "main button")


def test_a_failed_import_shows_its_cause_and_row_until_one_succeeds():
    project = make_project()
    confirm(project, stage(project, "id,name\n1,Ann\n1,Bo\n"))
    (notice,) = found(owner_of(project).get(url("project", project)), ".notice.failed")
    assert notice.startswith("Import of items failed. Row 3") and "duplicate" in notice
    confirm(project, stage(project, "id,name\n1,Ann\n2,Bo\n"))
    assert found(owner_of(project).get(url("project", project)), ".notice.failed") == []


def test_a_file_can_be_read_again_in_another_encoding():
    project = make_project()
    address = stage(project, "id,name\n1,علي\n".encode("cp1256")) + "&encoding=windows-1256"
    confirm(project, address)
    assert Item.objects.get().data["name"] == "علي"


def test_pressing_import_twice_imports_once():
    project = make_project()
    address = stage(project, "name\nAnn\nBo\n")
    owner_of(project).post(address)
    confirm(project, address)
    assert project.item_count == 2
    assert found(owner_of(project).get(url("project", project)), ".notice.failed") == []


def test_queries_with_a_list_of_names_get_candidates():
    project = make_project(kind="rank5")
    confirm(project, stage(project, "query\nOmar Said\n", names_file=file("name\nUmar Saeed\nOmar Sayid\n")))
    assert set(candidates_of(project)["candidate"]) == {"Umar Saeed", "Omar Sayid"}


def test_answers_from_elsewhere_go_through_a_column_mapping():
    project = make_project()
    imported(project, "id,name\n1,Ann\n2,Anne\n")
    mapping = {"map:worker": "who", "map:left": "a", "map:right": "b", "map:same": "verdict", "map:hit": ""}
    assert confirm(project, stage(project, "who,a,b,verdict\nbo,1,2,yes\n", "answers"), mapping).url == url(
        "data", project
    )
    assert exported(project, "answers").select("worker", "left", "right", "same").rows() == [("bo", "1", "2", "1")]


def test_an_upload_without_a_file_is_explained():
    project = make_project()
    assert said(owner_of(project).post(url("upload", project), {"what": "items"})) == ["Choose a file to upload."]


def test_a_downloaded_archive_imports_as_a_new_project():
    project = make_project(name="Shops")
    imported(project, SHOPS)
    client = owner_of(project)
    archive = b"".join(client.get(url("archive", project)))
    response = client.post(reverse("admin:import_project"), {"file": file(archive, "shops.zip")})
    run_jobs()
    copy = Project.objects.exclude(pk=project.pk).get()
    assert (response.url, copy.name) == (url("project", copy), "Shops")
    assert exported(copy, "items").equals(exported(project, "items"))
