"""How good the entities are expected to be."""

from dataclasses import dataclass

from learning.maths.resolution import Resolution


@dataclass(frozen=True)
class Estimate:
    quality: float
    """Pairwise F1."""
    errors: float
    """Pairs of items that are wrongly together or apart."""


def estimate_quality(resolution: Resolution) -> Estimate:
    doubts, labels = resolution.all_doubts, resolution.entities.labels
    return Estimate(doubts.estimated_f1(labels), doubts.expected_errors(labels))
