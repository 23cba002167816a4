from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import b_cubed
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from learning.engine.workflow import Workflow
from learning.maths import blockwise
from learning.maths.model import load_model
from learning.maths.model.file import read_model_file, write_model_file
from learning.maths.pages import graph
from learning.maths.pages.detection import is_pages
from learning.maths.pages.features import BACKGROUND
from learning.maths.pages.namesakes import mentions, shared_name
from learning.maths.pages.scorer import page_evidence
from tests.learning.maths.pages.namesakes import auc_of, items_of, pages, truth_of, votes_on
from tests.worlds import workflow_of


@pytest.fixture(scope="module")
def model():
    frame = pages(each=14, two_lives=True)
    return Workflow(items_of(frame), votes_on(frame)).train()


def test_pages_are_told_from_records_whatever_the_columns_are_called():
    renamed = pages().rename({"url": "link", "text": "body"})
    assert is_pages(items_of(renamed, ["link", "body"]))
    assert is_pages(items_of(renamed.filter(name="Ada Quill"), ["body"], block=""))
    catalogue = renamed.with_columns(pl.col("body").str.replace("Ada Quill|Ben Marsh", ""))
    assert not is_pages(items_of(catalogue, ["link", "body"]))
    assert not is_pages(items_of(renamed, ["name", "link"]))


def test_long_descriptions_do_not_make_a_catalogue_pages():
    blurb = " Free Shipping on every order of this fine product." * 30
    rows = {
        "id": list("abcdef"),
        "title": [f"Kettle {n}" for n in range(6)],
        "about": [f"{n}{blurb}" for n in range(6)],
    }

    assert not is_pages(Items.from_frame(pl.DataFrame(rows), ["title", "about"]))


def test_notices_that_follow_a_form_are_no_pages_about_its_first_words():
    form = "Die Gemeinde {0}{0}dorf schreibt die folgende Leistung öffentlich aus. Gesucht ist Los {0} für Halle {0}."
    rows = {"id": list(map(str, range(40))), "notice": [form.format(n) for n in range(40)]}

    assert not is_pages(Items.from_frame(pl.DataFrame(rows), ["notice"]))


def test_the_conclusion_is_told_and_a_columns_type_overrules_it():
    items = items_of(pages())
    records = replace(items, guide=Guide({"text": "text"}))
    assert "compared as web pages" in Workflow(items, Votes.none(len(items))).notes[0]

    assert not is_pages(records)
    assert is_pages(replace(records, content=records.content.select("url"), guide=Guide({"url": "page"})))


def test_the_shared_name_is_the_blocks_label_or_else_found_in_the_pages():
    texts = pages(["Ada Quill"])["text"]
    assert shared_name("Ada_Quill", texts) == shared_name("batch 7", texts) == shared_name("", texts) == "ada quill"
    assert shared_name("batch 7", pl.Series(["nothing here"] * 5)) == ""


def test_a_name_is_found_with_initials_and_reversed():
    text = "A. Quill met Ada M. Quill; Quill, A. and Bob Quill"
    assert [text[start:stop] for start, stop in mentions("ada quill", text)] == ["A. Quill", "Ada M. Quill", "Quill, A"]


def test_with_no_labels_pages_cluster_by_their_wording():
    frame = pages()
    model = Workflow(items_of(frame), Votes.none(frame.height)).train()
    assert model.metadata["scorer"] == "pages"
    assert b_cubed(truth_of(frame), Workflow.applying(model, items_of(frame)).entities.labels).f1 > 0.9


def test_labels_join_unseen_pages_that_share_no_words(model):
    unseen = pages(seed=1, two_lives=True)
    unlabelled = Workflow(items_of(unseen), Votes.none(unseen.height)).train()
    assert auc_of(model, unseen) > 0.93 > 0.8 > auc_of(unlabelled, unseen)


def test_people_who_are_new_to_a_labelled_name_get_entities_of_their_own():
    frame, unseen = pages(each=14), pages(people=5, seed=1)
    found = Workflow.applying(Workflow(items_of(frame), votes_on(frame)).train(), items_of(unseen)).entities
    assert b_cubed(truth_of(unseen), found.labels).f1 > 0.9


def test_a_name_never_seen_in_training_is_resolved(model):
    assert auc_of(model, pages(["Cy Thorne"], seed=1)) > 0.97


def test_the_labels_of_an_unblocked_project_are_not_used_for_another_name():
    frame = pages(["Ada Quill"])
    model = Workflow(items_of(frame, block=""), votes_on(frame)).train()
    trust = [
        model.evidence(items_of(pages([name], seed=1), block="")).features[:, -1] for name in ("Ada Quill", "Cy Thorne")
    ]
    assert (trust[0].min() > 0.5, trust[1].max()) == (True, 0)


def test_a_saved_model_gives_the_same_scores(model):
    items = items_of(pages(seed=1))
    assert np.array_equal(load_model(model.to_bytes()).evidence(items).prior, model.evidence(items).prior)


@pytest.mark.parametrize("name", ["weights", "links", "labelled.indices", "labelled.indptr", "term_counts"])
def test_a_model_file_with_a_short_array_is_refused(model, name):
    file = read_model_file(model.to_bytes(), "entities")
    with pytest.raises(InputError, match="damaged"):
        load_model(write_model_file(replace(file, arrays=file.arrays | {name: file.arrays[name][:-1]})))


def test_the_labelled_pages_are_a_reason_for_a_match_and_the_background_is_none(model):
    frame = pages(seed=1, two_lives=True)
    first, *others = np.flatnonzero(frame["entity"] == "Ada Quill/0")
    explained = model.explain(items_of(frame), Pairs.of([first] * len(others), others))
    for_a_match = {max(reasons, key=lambda reason: reason.weight).name for reasons in explained}
    assert "like pages that workers put together" in for_a_match
    assert not {reason.name for reasons in explained for reason in reasons} & set(BACKGROUND)


def test_blank_pages_and_pages_of_different_names_never_match(model):
    text = "Ada Quill plays the cello in Leeds"
    frame = pl.DataFrame(
        {"id": list("abcde"), "name": ["Ada Quill"] * 4 + ["Ben Marsh"], "url": "", "text": ["", "", text, text, text]}
    )
    blank, copies, across = model.score_pairs(items_of(frame), Pairs.of([0, 2, 3], [1, 3, 4]))
    assert max(blank, across) < 0.001 < 0.9 < copies


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_pages_give_no_candidates_and_say_so(model, count):
    evidence = model.evidence(items_of(pages().head(count)))
    assert (len(evidence.pairs), evidence.notes) == (
        0,
        ("No two items could be compared, so there are no candidate pairs.",),
    )


def test_pages_in_other_scripts_are_compared():
    topics = ["играет на скрипке в оркестре Казани концерт", "хирург городской больницы Омска операция сердца"]
    texts = [f"Иван Петров {topics[number % 2]} {number}{number}" for number in range(8)]
    items = Items.from_frame(pl.DataFrame({"id": list("abcdefgh"), "text": texts}), ["text"])
    evidence = page_evidence(items)
    assert workflow_of(items, evidence).entities.labels.tolist() == [0, 1] * 4


def test_a_large_block_is_scored_on_neighbours_alone_and_nearly_as_a_small_one(monkeypatch):
    items = items_of(pages(["Ada Quill"], people=12))
    exact = page_evidence(items)
    monkeypatch.setattr(graph, "DENSE_ITEMS", 10)
    monkeypatch.setattr(blockwise, "ALL_PAIRS_ITEMS", 10)
    sketched = page_evidence(items)
    assert len(sketched.pairs) <= graph.NEIGHBOURS * len(items) < len(exact.pairs)
    assert (
        np.corrcoef(sketched.prior, exact.prior[exact.pairs.find(sketched.pairs.left, sketched.pairs.right)])[0, 1]
        > 0.9
    )


@pytest.mark.parametrize(("site", "expected"), [("shop", False), ("site{}", True)])
def test_long_texts_with_addresses_are_pages_only_if_they_come_from_many_sites(site, expected):
    rows = {
        "id": [str(n) for n in range(40)],
        "link": [f"https://{site.format(n)}.example/{n}" for n in range(40)],
        "about": [f"kettle{n} " * 250 for n in range(40)],
    }

    assert is_pages(Items.from_frame(pl.DataFrame(rows), ["link", "about"])) == expected
