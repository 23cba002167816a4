import json

import polars as pl
import pytest

from labeling.contents.answers import read_answers
from labeling.contents.candidates import as_in_files, read_candidates
from labeling.contents.gold import read_gold
from labeling.contents.items import read_items
from labeling.errors import InputError


def rows(content, mapping=None, columns=4):
    content = content.encode() if isinstance(content, str) else content
    frame = read_answers(content, mapping).counted().frame
    return frame[:, :columns].rows()


def test_same_may_be_spelled_in_any_usual_way():
    words = ["yes", "TRUE", "1", " 1.0", "WAHR", "No", "false", "0", "FAUX", "", "Can’t tell"]
    content = "Worker;Left;Right;Same\n" + "".join(f"w;a;b;{word}\n" for word in words)

    assert [row[3] for row in rows(content)] == [True] * 5 + [False] * 4 + [None] * 2


def test_a_blank_group_is_cant_tell_and_only_counted_rows_count():
    content = "worker,hit,item,group,status\nw,1,a,x,counted\nw,1,b,,\nv,1,a,x,late\nu,1,a,x,Excluded\n"

    assert rows(content) == [("w", "1", "a", "x"), ("w", "1", "b", None)]


def test_rankings_may_have_ranks_ratings_ties_and_gaps():
    content = "worker;query;candidate;rank;rating\nw;q;a;1,5;5\nw;q;b;1,5;\nw;q;c;;2\n"

    frame = read_answers(content.encode()).frame

    assert frame.select("rank", "rating").rows() == [(1.5, 5), (1.5, None), (None, 2)]


def test_names_with_ids_go_back_to_the_columns_they_came_from():
    content = pl.DataFrame({"query": ["Li (Wei)"] * 2, "candidate": "Li", "query_id": "", "candidate_id": ["1)", "2"]})

    assert as_in_files(read_candidates(content)).equals(content)


def test_a_name_that_fits_two_known_candidates_needs_its_id():
    known = read_candidates(b"query,candidate,candidate_id\nq,Li,1\nq,Li,2\n")

    assert read_gold(b"query,candidate_id,rank\nq,2,1\n", candidates=known).frame["candidate"].item() == "Li (2)"
    with pytest.raises(InputError, match="Row 2: 'q' with 'Li' fits several pairs"):
        read_gold(b"query,candidate,rank\nq,Li,1\n", candidates=known)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "task,worker,label\na|b,w,1\n\"('a', 'c')\",w,0\nb_c,w,1\n",
            [("w", "a", "b", True), ("w", "a", "c", False), ("w", "b", "c", True)],
        ),
        ("task,performer,left,right,label\n1,w,a,b,1\n", [("w", "a", "b", True)]),
        ("worker,left,right,label\nw,a,b,b\n", [("w", "all", "a", 2), ("w", "all", "b", 1)]),
        ("task,worker,label\nt,w,4\n", [("w", "t", 4)]),
    ],
)
def test_crowd_kits_layouts_are_understood(content, expected):
    assert rows(content) == expected


def test_mechanical_turk_results_are_read_by_a_mapping_without_the_rejected():
    content = (
        "HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.a,Input.b,Answer.match\n"
        "H1,W1,Approved,12,x,y,yes\nH1,W2,Rejected,1,x,y,no\n"
    )
    mapping = {"left": "Input.a", "right": "input.b", "same": "Answer.match"}

    assert rows(content, mapping, columns=7) == [("W1", "x", "y", True, "H1", "counted", 12)]


def test_rejected_work_is_left_out_though_the_headings_were_written_as_words():
    content = "HIT Id,Worker Id,Assignment Status,left,right,same\nH1,W1,Approved,x,y,yes\nH1,W2,Rejected,x,y,no\n"

    assert read_answers(content.encode()).counted().frame["worker"].to_list() == ["W1"]


def test_turkles_numbered_columns_become_one_row_an_item():
    content = (
        "HITId,WorkerId,Input.id1,Input.id2,Input.id3,Answer.g1,Answer.g2,Answer.g3,Turkle.Username\n"
        "7,3,a,b,,1,2,,ann\n"
    )

    assert rows(content, {"item": "Input.id*", "group": "Answer.g*"}) == [
        ("ann", "7", "a", "1"),
        ("ann", "7", "b", "2"),
    ]


def test_an_unedited_result_file_of_mechanical_turk_is_read():
    content = (
        "HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.left,Input.right,Input.status,Input.same,"
        "Answer.same.yes,Answer.same.no,Approve,Reject\n"
        "H1,W1,Submitted,12,x,y,open,yes,false,true\nH1,W2,Approved,soon,x,y,open,yes,true,false\n"
        "H1,W3,Approved,9,x,y,open,yes,{},{}\nH1,W4,Rejected,1,x,y,open,yes,true,false\n"
    )

    answers = read_answers(content.encode()).counted()

    assert answers.frame.select("worker", "same", "seconds").rows() == [
        ("W1", False, 12),
        ("W2", True, None),
        ("W3", None, 9),
    ]
    assert answers.notes[0] == "Cells of 'seconds' that are not numbers were read as blank: 1, from row 3 on."


def test_each_of_turkles_anonymous_rows_is_a_worker():
    content = (
        "HITId,WorkerId,Input.left,Input.right,Answer.same,Turkle.Username\n7,3,a,b,1,ann\n7,,a,b,0,\n7,,a,b,{},\n"
    )

    assert [(row[0], row[3]) for row in rows(content)] == [("ann", True), ("anonymous 3", False), ("anonymous 4", None)]


def test_spellings_that_look_alike_are_one_item_worker_or_candidate():
    pairs = "worker,left,right,same\nJos\u00e9,7,8.0,1\nJose\u0301,8,9.0,1\n"
    ranks = "worker,query,candidate,rank\nw,q,Li\u00a0Wei,1\nv,q\u200b,Li Wei,1\n"

    assert rows(pairs, columns=3) == [("Jos\u00e9", "7", "8"), ("Jos\u00e9", "8", "9.0")]
    assert rows(ranks, columns=3) == [("w", "q", "Li Wei"), ("v", "q", "Li Wei")]


def test_a_known_spelling_is_kept_and_ids_that_are_both_known_stay_apart():
    known = read_items("id,name\n1,a\n1.0,b\n2,c\nx\u00a0y,d\n".encode()).roster

    frame = read_answers(b"worker,left,right,same\nw,1,1.0,1\nw,2.0,x y,0\n", ids=known).frame

    assert frame.select("left", "right").rows() == [("1", "1.0"), ("2", "x\u00a0y")]


@pytest.mark.parametrize("content", [b"Ref,entity\nK1,a\nK2,a\n", b"town,Ref,entity\nOslo,K1,a\nBern,K2,a\n"])
def test_gold_may_use_the_items_own_heading_for_the_ids(content):
    known = read_items(b"Ref,name\nK1,Ada\nK2,Bo\n", {"Ref": "id"}).roster

    assert read_gold(content, ids=known).frame.rows() == [("K1", "a"), ("K2", "a")]


def test_an_answer_packed_into_one_json_cell_is_unpacked():
    form = json.dumps([{"same": {"yes": False, "no": True}}])
    content = pl.DataFrame({"WorkerId": ["W"], "Input.left": "a", "Input.right": "b", "Answer.taskAnswers": form})

    assert rows(content) == [("W", "a", "b", False)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("worker,left,right\nw,a,b\n", "The column 'same' is missing"),
        ("left,right,same\na,b,1\n", "The column 'worker' is missing"),
        ("worker,query,candidate\nw,q,a\n", "The column 'rank' or 'rating' is missing"),
        ("a,b\n1,2\n", "Answers need the columns worker,left,right,same or"),
        ("worker,left,right,same\nw,a,b,1\nw,a,c,maybe\n", "Row 3: 'same' is 'maybe'"),
        ("worker,left,right,same\n,a,b,1\n", "Row 2: 'worker' is blank"),
        ("worker,hit,item,group\nw,1,a,1\nw,1,a,2\n", "Row 3: the item 'a' is repeated in one HIT of 'w'. See row 2"),
        ("worker,query,candidate,rank\nw,q,a,1\nw,q,a,2\n", "Row 3: the candidate 'a' is repeated"),
        ("worker,query,candidate,rank\nw,q,a,inf\n", "Row 2: 'rank' is 'inf', which is not a number"),
        ("worker,query,candidate,rating\nw,q,a,7\n", "Row 2: the rating is '7', but ratings run from 1 to 5"),
        ("worker,left,right,same,status\nw,a,b,1,late\n", "none counts"),
        ("task,worker,label\nt1,w,1\n", "Row 2: the task 't1' does not name two items"),
    ],
)
def test_bad_answers_are_refused_with_the_cause_and_the_row(content, message):
    with pytest.raises(InputError, match=message):
        rows(content)


def test_gold_that_contradicts_itself_is_refused():
    assert read_gold(b"left,right,same\na,b,1\nb,a,yes\n").frame.rows() == [("a", "b", True)]
    with pytest.raises(InputError, match="Row 3: 'a' and 'b' are given as both same and different"):
        read_gold(b"left,right,same\na,b,1\nb,a,no\n")


def test_ranking_gold_may_say_only_which_candidates_are_the_same_person():
    gold = read_gold(b"query,candidate,Same person\nq,a,0\nq,b,yes\nq,c,\nq,d,1\n").frame
    assert gold.select("candidate", "rank").rows() == [("a", 2), ("b", 1), ("d", 1)]
    with pytest.raises(InputError, match="a column 'rank', or as yes or no in 'same'"):
        read_gold(b"query,candidate,verdict\nq,a,0\n")


def test_digits_typed_in_full_width_are_the_same_digits():
    groups = read_answers("worker,hit,item,group\nann,h,a,1\nann,h,b,１\n".encode())
    ranks = read_answers("worker,query,candidate,rank\nann,Q,A,１\nann,Q,B,２．５\n".encode())

    assert (groups.frame["group"].to_list(), ranks.frame["rank"].to_list()) == (["1", "1"], [1, 2.5])
