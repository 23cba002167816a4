"""Pick the best match, then the best of the rest (Asarina and Simek 2013, Figure 1)."""

from labeling.hits.kinds.goals import RANKINGS
from labeling.hits.kinds.kind import Kind, read_ranks
from labeling.models import Hit

KIND = Kind(
    goal=RANKINGS,
    settings=(),
    question="Which name most likely refers to the same person?",
    guide=(
        "Each task shows one thing to match, and up to five candidates.",
        "Choose the best match, and it leaves the list. Repeat until all are in order.",
    ),
    first_step=lambda project: Hit.Step.RANK,
    read=lambda payload, keys, step: {"ranks": read_ranks(payload, keys)},
    most_candidates=5,
)
