"""Pack questions about pairs into HITs. Every two items of a HIT are compared, so related questions come free."""

import heapq
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from labeling.maths.arrays import Ints, Pairs, pair_keys
from learning.maths.planning.questions import Questions


class Packer:
    """Greedy: each place in a HIT goes to whatever adds most worth for the places that it takes."""

    def __init__(self, questions: Questions, blocks: Ints, copies: Ints | None = None) -> None:
        """Items with one code in `copies` are identical, and no HIT holds more than one such pair."""
        self.copies = np.arange(len(blocks)) if copies is None else copies
        keys, question = np.unique(pair_keys(questions.one, questions.other), return_inverse=True)
        pairs, worth = Pairs.from_keys(keys), np.bincount(question, questions.worth)
        one, other = pairs.left, pairs.right
        self.open: dict[int, dict[int, float]] = defaultdict(dict)
        self.queues: dict[int, list[tuple[int, int]]] = defaultdict(list)
        order = np.argsort(worth, kind="stable")
        columns = (one[order], other[order], worth[order], blocks[one[order]])
        for left, right, value, block in zip(*(column.tolist() for column in columns), strict=True):
            self.open[left][right] = self.open[right][left] = value
            self.queues[block].append((left, right))

    def hits(self, hit_size: int) -> Iterator[tuple[Ints, float]]:
        """HITs with their worth, each within one block, roughly the best first."""
        blocks = [(-self._best(block)[0], block) for block in self.queues]
        heapq.heapify(blocks)
        while blocks:
            block = heapq.heappop(blocks)[1]
            yield self._fill(block, hit_size)
            if best := self._best(block)[0]:
                heapq.heappush(blocks, (-best, block))

    def _best(self, block: int) -> tuple[float, tuple[int, ...]]:
        """The block's best question that no HIT holds yet, and its worth."""
        queue = self.queues[block]
        while queue and queue[-1][1] not in self.open[queue[-1][0]]:
            queue.pop()
        return (self.open[queue[-1][0]][queue[-1][1]], queue[-1]) if queue else (0.0, ())

    def _fill(self, block: int, hit_size: int) -> tuple[Ints, float]:
        members: set[int] = set()
        gains: dict[int, float] = defaultdict(float)
        total = 0.0
        while room := hit_size - len(members):
            value, pair = self._best(block)
            newcomers = [item for item in pair if item not in members]
            neighbour = max(gains, key=gains.__getitem__, default=None)
            if neighbour is not None and (len(newcomers) > room or 2 * gains[neighbour] >= value):
                newcomers = [neighbour]
            if not 0 < len(newcomers) <= room:
                break
            if len(members) + len(newcomers) - len(set(self.copies[[*members, *newcomers]].tolist())) > 1:
                if newcomers == [neighbour]:
                    del gains[newcomers[0]]
                else:
                    del self.open[pair[0]][pair[1]], self.open[pair[1]][pair[0]]
                continue
            for item in newcomers:
                total += gains.pop(item, 0.0)
                members.add(item)
                for other, value in list(self.open[item].items()):
                    if other in members:
                        del self.open[item][other], self.open[other][item]
                    else:
                        gains[other] += value
        return np.array(sorted(members)), total
