"""The clustering paper's random design: within each block, every item in V HITs, and R workers for each."""

from collections import defaultdict

import numpy as np

from labeling.models import Hit, Item, Project
from learning.designs.plan import Plan
from learning.maths.planning.evenly import random_hits


def plan_evenly(project: Project) -> Plan:
    if project.planned_items == project.item_count:
        return Plan(done=True)
    blocks: dict[str, list[int]] = defaultdict(list)
    for block, number in Item.visible(project).order_by("number").values_list("block", "number").iterator(10_000):
        blocks[block].append(number)
    rng = np.random.default_rng([project.seed, project.planned_items])
    placed: list[tuple[float, list[int]]] = []
    for numbers in blocks.values():
        pool = _pool(np.array(numbers), project, rng)
        made = random_hits(len(pool), project.hit_size, project.hits_per_item, int(rng.integers(1 << 31)))
        placed += [(place / len(made), pool[hit].tolist()) for place, hit in enumerate(made)]
    # Blocks advance together, so that early results and a short budget cover them all.
    placed.sort(key=lambda entry: entry[0])
    return Plan({Hit.Step.GROUP: [(hit, project.workers_per_hit) for _, hit in placed]}, done=True)


def _pool(numbers: np.ndarray, project: Project, rng: np.random.Generator) -> np.ndarray:
    """A block's new items. If it has older ones, as many of those join them, to link the two."""
    new, old = numbers[numbers >= project.planned_items], numbers[numbers < project.planned_items]
    company = max(len(new), project.hit_size - len(new)) if len(new) else 0
    return np.concatenate([new, rng.permutation(old)[:company]])
