import io
from collections import Counter

import numpy as np
import polars as pl

from learning.engine.workflow import Workflow
from learning.maths import candidates
from learning.maths.evidence import pair_evidence
from learning.maths.records import comparison
from learning.maths.shards import SHARD_FUNCTIONS, pack_texts, slices, unpack_texts
from tests.learning.maths.tables import persons, true_votes


def sent(arrays):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return dict(np.load(io.BytesIO(file.getvalue())))


def test_many_shards_sent_as_files_give_exactly_the_result_of_one_process(monkeypatch):
    items, truth = persons(600)
    whole = pair_evidence(items)
    votes = true_votes(items, truth, whole.pairs[::10])
    model = Workflow(items, votes).train()
    monkeypatch.setattr(candidates, "SHARD_LETTERS", 9000)
    monkeypatch.setattr(comparison, "SHARD_LETTERS", 50_000)
    runs = Counter()

    def elsewhere(name, shared, parts):
        backwards = [sent(SHARD_FUNCTIONS[name](sent(shared), sent(part))) for part in reversed(list(parts))]
        runs[name] += len(backwards)
        return reversed(backwards)

    sharded = model.evidence(items, shards=elsewhere)
    assert min(runs["search_records"], runs["compare_records"]) > 2
    assert np.array_equal(sharded.pairs.keys, whole.pairs.keys)
    assert np.array_equal(sharded.features, whole.features)
    assert Workflow(items, votes, shards=elsewhere).train().to_bytes() == model.to_bytes()


def test_slices_are_even_and_cover_the_range():
    assert slices(10, 4) == [slice(0, 3), slice(3, 6), slice(6, 10)]
    assert slices(0, 4) == [slice(0, 0)]


def test_texts_survive_packing():
    texts = ["", "Zoë", "عبد الله", "a\x00b"]
    assert unpack_texts("t", sent(pack_texts("t", pl.Series(texts)))).to_list() == texts
