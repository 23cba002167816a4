import numpy as np
import pytest

from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Pairs
from learning.maths.scorer import Evidence
from tests.worlds import groupings, items_of, pair_answers

TRUTH = [0, 0, 1, 1, 1, 2, 3, 4]
PAIRS = Pairs.of(*np.triu_indices(len(TRUTH), 1))
SAME = np.take(TRUTH, PAIRS.left) == np.take(TRUTH, PAIRS.right)


def content_with(fault):
    """Content that is sure of every pair, and right but for one fault."""
    prior, first = np.where(SAME, 6, -8).astype(np.float32), PAIRS.left == 0
    if fault == "invents a match":
        prior[(PAIRS.left < 2) & (PAIRS.right == 7)] = 9
    elif fault == "denies a match":
        prior[first] = -10
    elif fault == "says nothing":
        prior[:] = 0
    keep = ~first if fault == "has no candidate" else np.ones(len(prior), bool)
    return Evidence(PAIRS[keep], prior[keep, None], ("likeness",), prior[keep])


def grouped(opinions):
    return groupings(
        [(str(w), "h", f"{item:05}", str(group)) for w, seen in enumerate(opinions) for item, group in enumerate(seen)]
    )


def paired(opinions):
    return pair_answers(
        [
            (str(w), f"{left:05}", f"{right:05}", seen[left] == seen[right])
            for w, seen in enumerate(opinions)
            for left, right in zip(PAIRS.left, PAIRS.right, strict=True)
        ]
    )


def entities(answers, fault, n_items=8):
    votes = Votes.from_frame(answers, items_of(n_items).ids)
    return fit_votes(votes, content_with(fault)).partition.labels[: len(TRUTH)].tolist()


@pytest.mark.parametrize("layout", [grouped, paired])
@pytest.mark.parametrize("fault", ["invents a match", "denies a match", "has no candidate", "says nothing"])
@pytest.mark.parametrize(
    "opinions",
    [[TRUTH], [TRUTH] * 2, [TRUTH] * 3, [TRUTH] * 4 + [[9, 0, 1, 1, 1, 2, 3, 0]]],
    ids=["one", "two", "three", "four of five"],
)
def test_workers_who_agree_overrule_content_that_is_sure(layout, fault, opinions):
    assert entities(layout(opinions), fault) == TRUTH


def test_in_a_large_project_four_workers_overrule_the_content_and_its_first_answer_does_not():
    assert entities(grouped([TRUTH] * 4), "invents a match", 500) == TRUTH
    assert entities(grouped([TRUTH]), "invents a match", 500) == [0, 0, 1, 1, 1, 2, 3, 0]
