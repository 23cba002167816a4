import pytest

from aggregation.review import decide
from labeling.projects.frames.answers import answer_frame
from labeling.projects.frames.stored import gold_frame, matcher_scores, own_pairs
from tests.factories import answer, make_open_project, make_project, make_worker
from tests.uploads import download, imported, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def project():
    project = make_project()
    imported(project, "id,block,name\na,x,Ada\nb,x,Ada L\nc,y,Bo\n")
    return project


@pytest.fixture
def ranking():
    project = make_project(kind="rank5")
    imported(project, "query,candidate,candidate_id\nAli,Aly,1\nAli,Ally,2\nBo,Beau,3\n")
    return project


def test_later_gold_adds_to_earlier_and_no_entity_spans_blocks(project):
    before = project.revision
    imported(project, "id,entity\na,1\nb,2\n", "gold")
    imported(project, "id,entity\nb,1\nc,1\n", "gold")

    assert gold_frame(project).rows() == [("a", "x/1"), ("b", "x/1"), ("c", "y/1")]
    assert project.revision == before + 2


def test_gold_of_another_layout_must_replace_the_old(project):
    imported(project, "id,entity\na,1\n", "gold")

    assert "The project's gold is id,entity" in upload(project, "left,right,same\nb,a,yes\n", "gold").error
    imported(project, "left,right,same\nb,a,yes\n", "gold", replace=True)
    assert gold_frame(project).rows() == [("a", "b", True)]


def test_a_truth_column_is_gold_only_when_told():
    guessed, told = make_project(), make_project()
    imported(guessed, "id,name,entity\na,Ada,1\nb,Bo,\n")
    imported(told, "id,name,entity\na,Ada,1\nb,Bo,\n", roles={"entity": "truth"})

    assert gold_frame(guessed) is None
    assert gold_frame(told).rows() == [("a", "1")]


@pytest.mark.parametrize(
    ("what", "content", "error"),
    [
        ("gold", "id,entity\na,1\nz,1\n", "Row 3: no item has the id 'z'."),
        ("pairs", "left,right\na,z\n", "Row 2: no item has the id 'z'."),
        ("answers", "worker,left,right,same\nw,a,b,1\nw,a,z,1\n", "Row 3: no item has the id 'z'."),
        ("answers", "worker,query,candidate,rank\nw,a,b,1\n", "The file holds rankings, but this kind of project"),
    ],
)
def test_a_file_that_does_not_fit_the_items_stores_nothing(project, what, content, error):
    assert upload(project, content, what).error.startswith(error)
    assert not project.files.exists()


def test_the_same_answers_cannot_be_imported_twice(project):
    votes = "worker,left,right,same\nw,a,b,yes\n"
    imported(project, votes, "answers")

    assert "imported already" in upload(project, votes, "answers").error
    assert answer_frame(project).select("worker", "left", "right", "same").rows() == [("w", "a", "b", True)]


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("kind", ["clustering", "rank5", "rank10"])
def test_a_projects_own_answers_cannot_be_imported_into_it(kind, replace):
    answer(make_worker(project := make_open_project(kind=kind), "ann"))

    job = upload(project, download(project, "answers"), "answers", replace=replace)

    assert "would count twice" in job.error
    assert answer_frame(project).height == 3


def test_a_later_export_that_holds_the_earlier_answers_too_adds_only_the_new(project):
    first = "worker,hit,item,group\nw,1,a,1\nw,1,b,1\n"
    imported(project, first, "answers")

    job = imported(project, first + "v,1,a,1\nv,1,b,2\n", "answers")

    assert job.result == {"rows": 2, "notes": ["Rows that the project has already were left out: 2."]}
    assert answer_frame(project)["worker"].to_list() == ["w", "w", "v", "v"]


def test_items_that_were_ruled_on_cannot_be_replaced(project):
    decide(project, None, "merge", [[0, 1]])

    assert "can be replaced only" in upload(project, "id,name\nx,Cy\ny,Di\n", replace=True).error


def test_two_files_that_both_number_their_hits_from_one_stay_two_answers(project):
    imported(project, "worker,hit,item,group\nw,1,a,1\nw,1,b,1\n", "answers")
    imported(project, "worker,hit,item,group\nw,1,c,1\nw,1,b,2\n", "answers")

    assert answer_frame(project)["hit"].to_list() == ["1", "1", "1 (file 2)", "1 (file 2)"]


def test_imported_votes_join_the_projects_own_answers_as_hits_of_two():
    project = make_open_project(hits=1, size=3)
    answer(make_worker(project, "ann"))
    imported(project, "worker,left,right,same\nbob,r0,r1,1\nbob,r0,r2,0\nbob,r1,r2,\n", "answers")

    frame = answer_frame(project)

    assert frame["worker"].to_list() == ["ann"] * 3 + ["bob"] * 6
    assert frame["group"].to_list()[3:] == ["1", "1", "1", "2", None, None]


def test_own_pairs_add_up(project):
    imported(project, "left,right\na,b\n", "pairs")
    imported(project, "left,right\na,b\nb,c\n", "pairs")

    assert own_pairs(project).rows() == [("a", "b"), ("b", "c")]


def test_scores_are_matched_by_text_and_replace_those_of_the_same_matcher(ranking):
    imported(ranking, "query,candidate,score\nAli,Aly,0.1\n", "scores", matcher="mine")
    imported(ranking, "query;candidate;score\nAli;Ally;0,5\n", "scores", matcher="mine")

    assert {name: frame.rows() for name, frame in matcher_scores(ranking).items()} == {
        "mine": [("Ali", "Ally (2)", 0.5)]
    }


@pytest.mark.parametrize(("what", "column"), [("gold", "rank"), ("scores", "score")])
def test_a_file_may_also_cover_pairs_that_are_not_in_the_project_but_not_only_those(ranking, what, column):
    others = f"query,candidate,{column}\nCy,Aly,1\nAli,Zed,2\n"

    job = imported(ranking, others + "Ali,Aly,1\n", what, matcher="mine")

    assert job.result == {"rows": 1, "notes": ["Rows about pairs that are not among the candidates were left out: 2."]}
    assert upload(ranking, others, what, matcher="mine").error.startswith("No row names one of the queries")
