"""The methods for pairs, by their public names."""

from collections.abc import Callable

from aggregation.maths.pairs.auto import auto
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.dawid_skene import dawid_skene
from aggregation.maths.pairs.majority import majority
from aggregation.maths.pairs.mutual_dependency import mutual_dependency
from aggregation.maths.pairs.similarity import similarity
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError

PairMethod = Callable[[Votes], Consensus]

PAIR_METHODS: dict[str, PairMethod] = {
    "auto": auto,
    "majority": majority,
    "similarity": similarity,
    "mutual-dependency": mutual_dependency,
    "dawid-skene": dawid_skene,
}


def pair_method(name: str) -> PairMethod:
    if name not in PAIR_METHODS:
        raise InputError(f"There is no method {name!r} for pairs. Choose from {', '.join(PAIR_METHODS)}.")
    return PAIR_METHODS[name]
