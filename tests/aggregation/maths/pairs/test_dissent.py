import numpy as np
import pytest

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.dissent import outvoted_pairs
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Pairs
from learning.maths.scorer import Evidence
from tests.worlds import items_of, pair_answers, workflow_of


def votes_on(verdicts, n_items):
    """A verdict has a letter for each worker: s for same, d for different."""
    rows = [
        (str(w), f"{a:05}", f"{b:05}", vote == "s") for (a, b), said in verdicts.items() for w, vote in enumerate(said)
    ]
    return Votes.from_frame(pair_answers(rows), items_of(n_items).ids)


@pytest.mark.parametrize(
    ("verdicts", "labels", "expected"),
    [
        ({(0, 1): "dds", (2, 3): "ddds"}, [0, 0, 1, 1], [(2, 3)]),
        ({(0, 1): "s", (2, 3): "ss"}, [0, 1, 2, 3], [(2, 3)]),
        ({(0, 1): "dd", (0, 2): "sss", (1, 2): "sss"}, [0, 0, 0, 1], []),
        ({(0, 1): "ss", (0, 2): "ddd"}, [0, 1, 1, 2], []),
        ({}, [0, 0, 1, 1], []),
    ],
    ids=["merged", "parted", "joined by other votes", "parted by other votes", "no votes"],
)
def test_only_a_clear_lead_that_lost_to_no_other_votes_is_reported(verdicts, labels, expected):
    found = outvoted_pairs(votes_on(verdicts, 4), np.array(labels))
    assert list(zip(found.left.tolist(), found.right.tolist(), strict=True)) == expected


def test_a_run_says_when_the_content_won_against_a_careless_crowd_until_the_requester_decides():
    pairs = Pairs.of(np.arange(0, 4000, 2), np.arange(1, 4000, 2))
    content = Evidence(pairs, np.zeros((2000, 1), np.float32), ("likeness",), np.full(2000, 8, np.float32))
    verdicts = {(a, a + 1): ("sd", "ds", "ss")[a % 3] for a in range(2, 4000, 2)} | {(0, 1): "dd"}
    items, votes = items_of(4000), votes_on(verdicts, 4000)

    assert workflow_of(items, content, votes).notes[-1].startswith("On 1 pair, the content outweighed")
    assert not workflow_of(items, content, votes, Constraints(same=pairs[:1])).notes
