import io
import json
import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.groups import components
from learning.engine.workflow import Workflow
from learning.maths.model import file, load_model
from learning.maths.model.file import ModelFile, read_model_file, write_model_file
from learning.maths.model.migration import migrated
from learning.maths.records.features import general_weights
from tests.learning.maths.tables import CONTACTS, every_pair, items_of

FIXTURES = Path(__file__).parents[3] / "fixtures"
ITEMS = items_of(CONTACTS)
MODEL = Workflow(ITEMS, Votes.none(len(ITEMS))).train()
SAVED = MODEL.to_bytes()
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=4,
)
seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def with_manifest(**changes):
    members = members_of(SAVED)
    return zipped(members | {"model.json": json.dumps(json.loads(members["model.json"]) | changes)})


def places_in(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places_in(child)


def scores_unless_refused(data):
    try:
        return load_model(data).score_pairs(ITEMS, every_pair(ITEMS))
    except InputError:
        return None


def test_a_saved_model_gives_the_same_scores_metadata_and_bytes(tmp_path):
    (tmp_path / "model").write_bytes(SAVED)
    loaded = load_model(tmp_path / "model")
    assert loaded.score_pairs(ITEMS, every_pair(ITEMS)).tolist() == MODEL.score_pairs(ITEMS, every_pair(ITEMS)).tolist()
    assert loaded.metadata == MODEL.metadata
    assert loaded.to_bytes() == SAVED


def test_the_bytes_hold_no_time_of_writing():
    assert {member.date_time for member in zipfile.ZipFile(io.BytesIO(SAVED)).infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_model_file_of_format_1_gives_the_entities_that_it_gave():
    expected = json.loads((FIXTURES / "records-format-1.json").read_text(encoding="utf-8"))
    items = items_of(expected["items"])
    then = every_pair(items)[np.array(expected["log_odds"]) > 0]
    now = Workflow.applying(load_model(FIXTURES / "records-format-1.model"), items).entities.labels
    assert now.tolist() == components(len(items), then.left, then.right).tolist()


def format_1_with(labels, shift):
    old = read_model_file(FIXTURES / "records-format-1.model", "entities")
    training = old.settings["training"] | {"labelled_pairs": labels}
    weights = old.arrays["weights"] + shift * (np.arange(len(old.arrays["weights"])) == 0)
    return migrated(replace(old, settings=old.settings | {"training": training}, arrays={"weights": weights}))


def test_a_model_of_format_1_keeps_where_it_learnt_to_cut_unless_it_had_no_labels():
    strict, loose = (format_1_with(1000, shift).arrays["weights"] for shift in (-3, 3))
    assert loose[0] - strict[0] > 2
    unlabelled = format_1_with(0, 3)
    assert unlabelled.arrays["weights"].tolist() == general_weights(len(unlabelled.settings["columns"])).tolist()


def test_a_model_file_of_format_2_gives_the_same_scores():
    expected = json.loads((FIXTURES / "records-format-2.json").read_text(encoding="utf-8"))
    items = items_of(expected["items"])
    evidence = load_model(FIXTURES / "records-format-2.model").evidence(items, only=every_pair(items))
    assert evidence.prior.tolist() == pytest.approx(expected["log_odds"], abs=0.02)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"id,name\n1,Ann\n",
        pickle.dumps({"weights": [1.0]}),
        SAVED[: len(SAVED) // 2],
        zipped({"readme.txt": "hello"}),
        zipped({"model.json": "[" * 100_000}),
        zipped(members_of(SAVED), zipfile.ZIP_BZIP2),
        with_manifest(arrays={"weights": {"dtype": "|O", "shape": [1]}}),
        with_manifest(arrays={"weights": {"dtype": "<f8", "shape": [10**12]}}),
    ],
    ids=["empty", "csv", "pickle", "cut short", "other zip", "endless json", "bzip2", "objects", "false shape"],
)
def test_a_foreign_or_damaged_file_is_refused(data):
    with pytest.raises(InputError, match="not a Crowdlink model file, or it is damaged"):
        load_model(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read the model file .*absent: No such file"):
        load_model(tmp_path / "absent")


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match=r"has format 99.*Upgrade"):
        load_model(with_manifest(version=99))


def test_a_model_of_names_is_not_taken_for_one_of_entities():
    with pytest.raises(InputError, match="a model of names, but a model of entities is needed"):
        load_model(write_model_file(ModelFile("names", {}, {})))


@pytest.mark.parametrize(
    ("limit", "what"),
    [("MAX_FILE_BYTES", "file"), ("MAX_UNPACKED_BYTES", "unpacked content"), ("MAX_JSON_BYTES", "JSON")],
)
def test_a_model_past_a_limit_is_neither_read_nor_written(monkeypatch, limit, what):
    monkeypatch.setattr(file, limit, 100)
    for attempt in (lambda: load_model(SAVED), MODEL.to_bytes):
        with pytest.raises(InputError, match=f"{what} is larger than the limit"):
            attempt()


def test_json_past_the_depth_limit_is_refused():
    nested = json.loads("[" * file.MAX_JSON_DEPTH + "]" * file.MAX_JSON_DEPTH)
    assert load_model(with_manifest(more=nested[0])).columns == MODEL.columns
    with pytest.raises(InputError, match="nested deeper than the limit"):
        load_model(with_manifest(more=nested))


def test_arrays_keep_their_type_and_shape():
    arrays = {"grid": np.arange(6, dtype=">i2").reshape(2, 3).T, "none": np.zeros((0, 4), bool)}
    read = read_model_file(write_model_file(ModelFile("test", {}, arrays)), "test").arrays
    assert (read["grid"].tolist(), read["grid"].dtype, read["none"].shape) == (
        [[0, 3], [1, 4], [2, 5]],
        np.int16,
        (0, 4),
    )


@seeded
@given(st.integers(0, len(SAVED) - 1), st.binary(min_size=1, max_size=4))
def test_changed_bytes_are_refused_or_change_no_score(at, noise):
    scores = scores_unless_refused(SAVED[:at] + noise + SAVED[at + len(noise) :])
    assert scores is None or scores.tolist() == MODEL.score_pairs(ITEMS, every_pair(ITEMS)).tolist()


@seeded
@given(st.data())
def test_any_value_anywhere_in_the_json_is_refused_or_gives_probabilities(data):
    manifest = json.loads(members_of(SAVED)["model.json"])
    places = list(places_in(manifest))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(JSON)
    scores = scores_unless_refused(with_manifest(**manifest))
    assert scores is None or ((scores >= 0) & (scores <= 1)).all()


@seeded
@given(st.data())
def test_any_numbers_in_an_array_are_refused_or_give_probabilities(data):
    members = members_of(SAVED)
    name = data.draw(st.sampled_from([name for name in members if name.startswith("arrays/")]))
    noise = data.draw(st.binary(min_size=8, max_size=8))
    scores = scores_unless_refused(zipped(members | {name: noise + members[name][8:]}))
    assert scores is None or ((scores >= 0) & (scores <= 1)).all()
