import pytest

from labeling.errors import ConflictError, InputError
from labeling.items.imports import storing
from labeling.items.imports.columns import set_roles
from labeling.items.imports.records import HELD_ALREADY
from labeling.items.imports.uploads import preview_upload, request_import, stage_upload
from labeling.models import Item, Job, Project
from labeling.projects.frames.items import candidates_of, items_of, roles_of
from tests.factories import make_project, run_jobs
from tests.uploads import imported, upload

pytestmark = pytest.mark.django_db

PEOPLE = "id,Name,Zip,entity\nb,Ada,00501,1\na,Bo,0,2\n"


def many(count):
    return "id,name\n" + "".join(f"r{n},Name {n}\n" for n in range(count))


def test_items_are_stored_as_typed_with_guessed_roles():
    project = make_project()

    job = imported(project, PEOPLE)

    assert job.result["rows"] == 2
    assert roles_of(project) == {"id": "id", "Name": "shown", "Zip": "shown", "entity": "ignored"}
    assert list(Item.visible(project).order_by("number").values_list("external_id", "data")) == [
        ("b", {"id": "b", "Name": "Ada", "Zip": "00501", "entity": "1"}),
        ("a", {"id": "a", "Name": "Bo", "Zip": "0", "entity": "2"}),
    ]
    assert not project.files.exists()


def with_references(numbers, blank=0, header="ref"):
    rows = (f"r{n},Name {n},{'' if at < blank else f'{n % 700 + 100}-45-{n + 1000}'}\n" for at, n in enumerate(numbers))
    return f"id,name,{header}\n" + "".join(rows)


@pytest.mark.parametrize(
    "files",
    [
        [with_references(range(3300), blank=3200)],
        [with_references(range(20), blank=20), with_references(range(20, 40))],
        [many(20), with_references(range(20, 40))],
    ],
    ids=["far down", "filled by a later file", "brought by a later file"],
)
def test_a_secret_that_the_first_rows_lack_is_hidden_with_a_note(files):
    project = make_project()

    *_, job = (imported(project, file) for file in files)

    assert roles_of(project) == {"id": "id", "name": "shown", "ref": "model"}
    assert [note for note in job.result["notes"] if "Hidden from workers" in note and "'ref'" in note]


def test_a_secret_that_the_requester_shows_stays_shown():
    project = make_project()
    imported(project, with_references(range(3)), roles={"ref": "shown"})
    imported(project, with_references(range(3, 40)))

    assert roles_of(project)["ref"] == "shown"


def test_the_methods_see_neither_ids_nor_truth():
    project = make_project()
    imported(project, PEOPLE, roles={"entity": "truth", "zip": "model"})

    items, numbers = items_of(project)

    assert items.ids.to_list() == ["a", "b"]
    assert numbers.tolist() == [1, 0]
    assert items.content.to_dicts() == [{"name": "Bo", "zip": "0"}, {"name": "Ada", "zip": "00501"}]


def test_a_duplicate_id_on_the_last_of_many_rows_stores_nothing():
    project = make_project()

    job = upload(project, many(12_000) + "r7,Again\n")

    assert (job.state, job.error) == ("failed", "Row 12002: the id 'r7' is a duplicate. See row 9.")
    assert (project.item_count, project.columns, Item.objects.count(), project.files.count()) == (0, [], 0, 0)


@pytest.mark.django_db(transaction=True)
def test_an_import_that_dies_midway_shows_nothing_and_is_redone(monkeypatch):
    project = make_project()
    insert, calls = storing.insert_rows, []

    def fail_once(*arguments):
        calls.append(1)
        if len(calls) == 2:
            raise OSError("disk full")
        insert(*arguments)

    monkeypatch.setattr(storing, "insert_rows", fail_once)
    job = upload(project, many(7000))
    assert (job.state, project.item_count, Item.objects.exists()) == ("queued", 0, True)

    Job.objects.update(not_before=job.created_at)
    run_jobs()

    project.refresh_from_db()
    assert project.item_count == Item.objects.count() == 7000


def test_a_second_file_adds_items_under_the_first_ones_spelling_and_roles():
    project = make_project()
    imported(project, PEOPLE, roles={"Zip": "ignored"})

    imported(project, "NAME;ID;zip;City\nCy;c;1;Oslo\n")

    assert Item.objects.get(number=2).data == {"Name": "Cy", "id": "c", "Zip": "1", "City": "Oslo"}
    assert roles_of(project) == {"id": "id", "Name": "shown", "Zip": "ignored", "entity": "ignored", "City": "shown"}
    assert items_of(project)[0].content["city"].to_list() == ["", "", "Oslo"]


@pytest.mark.parametrize(
    ("second", "error"),
    [
        ("id,name\nz,Z\na,Again\n", f"Row 3: {HELD_ALREADY.format(id=repr('a'))}"),
        ("name\nZ\n", "The column 'id' is missing. The file has 'Name'."),
        ("", "The file is empty."),
    ],
)
def test_a_bad_second_file_changes_nothing(second, error):
    project = make_project()
    imported(project, PEOPLE)

    assert upload(project, second).error == error
    assert project.item_count == Item.objects.count() == 2


def test_long_pages_in_mixed_order_are_split_by_name_as_in_the_preview():
    project = make_project()
    rows = (f"Person {n % 50},https://example.org/{n},{'word ' * 400}\n" for n in range(400))
    staged = stage_upload(project, ("name,url,text\n" + "".join(rows)).encode())
    previewed = preview_upload(project, staged).roles

    imported(project, staged)

    assert roles_of(project) == previewed == {"name": "block", "url": "shown", "text": "shown"}


def test_row_numbers_go_on_from_file_to_file():
    project = make_project()
    imported(project, "name\nAda\nBo\n")
    imported(project, "name\nCy\n")

    assert items_of(project)[0].ids.to_list() == ["1", "2", "3"]


def test_a_key_that_first_appears_late_in_json_lines_becomes_a_column():
    project = make_project()

    imported(project, "".join(f'{{"id": {n}, "name": "x"}}\n' for n in range(6000)) + '{"id": "z", "city": "Oslo"}')

    assert roles_of(project) == {"id": "id", "name": "shown", "city": "shown"}


def test_items_can_be_replaced_only_before_launch():
    project = make_project()
    imported(project, PEOPLE)
    assert upload(project, "id\n1\n1\n", replace=True).state == "failed"
    assert project.item_count == 2

    imported(project, PEOPLE, roles={"Name": "id"}, replace=True)
    assert items_of(project)[0].ids.to_list() == ["Ada", "Bo"]

    Project.objects.update(state="paused")
    assert "only before launch" in upload(project, PEOPLE, replace=True).error


def test_a_preview_stores_no_item_and_its_upload_can_then_be_imported():
    project = make_project()
    staged = stage_upload(project, PEOPLE.encode(), "people.csv")

    preview = preview_upload(project, staged)

    assert preview.rows == [["b", "Ada", "00501", "1"], ["a", "Bo", "0", "2"]]
    assert preview.roles["entity"] == "ignored"
    assert not Item.objects.exists()
    request_import(project, "items", staged, roles=preview.roles)
    run_jobs()
    assert Item.objects.count() == 2


def test_another_projects_upload_cannot_be_imported():
    staged = stage_upload(make_project(), PEOPLE.encode())

    with pytest.raises(ConflictError, match="Upload the file again"):
        request_import(make_project(), "items", staged)


def test_roles_can_change_later_but_not_the_id():
    project = make_project()
    imported(project, PEOPLE)

    set_roles(project, {"ENTITY": "truth"})

    assert project.columns_with("truth") == ["entity"]
    with pytest.raises(ConflictError, match="id column is fixed"):
        set_roles(project, {"id": "shown"})
    with pytest.raises(InputError, match="Only one column can be the truth"):
        set_roles(project, {"Name": "truth"})


def test_candidates_keep_namesakes_and_aliases_apart():
    project = make_project(kind="rank5")

    imported(project, "query,candidate,candidate_id\nAli,Aly,1\nAli,Aly,2\nAli,Ally,2\n")

    assert candidates_of(project).rows() == [
        ("Ali", "Aly (1)", "Ali", "Aly"),
        ("Ali", "Aly (2)", "Ali", "Aly"),
        ("Ali", "Ally (2)", "Ali", "Ally"),
    ]
    assert "has the query 'Ali' already" in upload(project, "query,candidate\nAli,Al\n").error


def test_a_query_with_too_many_candidates_is_refused():
    job = upload(make_project(kind="rank5"), "query,candidate\n" + "".join(f"Q,c{n}\n" for n in range(6)))

    assert job.error.startswith("Row 7: the query 'Q' has more than 5 candidates")


def test_queries_get_their_likeliest_candidates_from_a_list_of_names():
    project = make_project(kind="rank5")
    names = ["Muhammad Ali", "Joan Smith", "Jon Smyth", "Li Wei", "Anna Berg", "Olaf Lund", "Mary Major"]

    imported(project, "query\nMohammed Ali\nJohn Smith\n", names="\n".join(["name", *names]).encode())

    found = candidates_of(project).select("query", "candidate").rows()
    assert {("Mohammed Ali", "Muhammad Ali"), ("John Smith", "Jon Smyth")} <= set(found)
    assert len(found) <= 10


@pytest.mark.postgresql
def test_postgresql_knows_how_large_a_project_is_once_it_is_imported():
    project = make_project()
    imported(project, "name\n" + "Ada\n" * 6000)
    assert "rows=6000 " in Item.objects.filter(project=project).explain()
