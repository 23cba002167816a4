"""An audit's sample for entities that were found earlier. The engine's present view only guides where to look."""

from dataclasses import replace

import numpy as np

from aggregation.maths.audit.interest import Interest
from aggregation.maths.audit.sampling import Sample, draw_sample
from aggregation.maths.entities.clustering import Entities
from labeling.maths.arrays import Floats, Pairs
from learning.engine.workflow import Workflow
from learning.maths.planning.blind import blind_evidence
from learning.maths.unfindable import unfindable_matches

CHANCE_SHORTFALL = 0.02
"""Rows with blanks may lack this share of the matches by chance, which should not cap the recall."""


def audit_sample(flow: Workflow, entities: Entities, *, hits: int, seed: int) -> Sample:
    """An item with the label -1 is left out, such as one that was added after the entities were found."""
    known = entities.labels >= 0
    labels = np.unique(np.where(known, entities.labels, -1 - np.arange(len(known))), return_inverse=True)[1]
    pairs, chance = _neighbours(flow)
    keep = known[pairs.left] & known[pairs.right]
    interest = Interest(labels, entities.confidence, pairs[keep], chance[keep])
    sample = draw_sample(interest, flow.items.block_codes, hits=hits, hit_size=flow.settings.hit_size, seed=seed)
    unfindable = float(unfindable_matches(flow.items, labels).sum())
    return replace(sample, unfindable=unfindable * (unfindable > CHANCE_SHORTFALL * sample.pairs_together))


def _neighbours(flow: Workflow) -> tuple[Pairs, Floats]:
    """The pairs that could be missed matches, and the chance of each."""
    if len(flow.evidence.pairs):
        return flow.evidence.pairs, flow.probability(flow.evidence.pairs)
    pairs = blind_evidence(flow.items, flow.settings.seed).pairs | flow.votes.pairs
    return pairs, flow.resolution.probability(pairs).clip(0.01)
