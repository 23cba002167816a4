"""What would change if the requester minded the other mistake more."""

import numpy as np

from aggregation.maths.metrics import overlaps
from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.engine.report.sampling import chains
from learning.engine.report.shape import Preview
from learning.engine.settings import PREFERENCES
from learning.engine.workflow import Workflow

EXAMPLES = 3


def previews(flow: Workflow) -> list[Preview]:
    now, rows = flow.entities.labels, []
    for prefer in PREFERENCES:
        labels = flow.labels_if(prefer)
        both, then, before = overlaps(now, labels)
        examples = {
            "joined": _examples(flow.items, labels, now),
            "parted": _examples(flow.items, now, labels),
        }
        joined, parted = (int((sizes - both).sum()) // 2 for sizes in (then, before))
        count = int(labels.max(initial=-1)) + 1
        rows.append(Preview(prefer=prefer, entities=count, joined=joined, parted=parted, examples=examples))
    return rows


def _examples(items: Items, together: Ints, apart: Ints) -> list[list[str]]:
    """The ids of some pairs that the first labels join, and the second do not."""
    pairs = chains(together)
    pairs = pairs[apart[pairs.left] != apart[pairs.right]]
    rows = np.unique(np.linspace(0, len(pairs) - 1, min(EXAMPLES, len(pairs))).astype(int))
    return [[items.ids[int(pairs.left[row])], items.ids[int(pairs.right[row])]] for row in rows]
