"""What every method for pairs returns."""

from dataclasses import dataclass

from labeling.maths.arrays import Bools, Floats, Pairs


@dataclass(frozen=True)
class Consensus:
    """The crowd's verdict on each of `Votes.pairs`, and on each of `Votes.worker_names`."""

    pairs: Pairs
    probability: Floats
    same: Bools
    worker_quality: Floats
    """From 0 to 1; higher is better."""
    worker_weight: Floats
    """How much the worker's votes count, on the method's own scale; never negative."""
    iterations: int = 0
    tolerance: float = 0.0
    converged: bool = True
    notes: tuple[str, ...] = ()
