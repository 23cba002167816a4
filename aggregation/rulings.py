"""Joining a requester's decisions into one set of rulings that never contradict each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product

Pair = tuple[int, int]


class Rulings:
    """Takes decisions strongest first, and keeps as much of each as the stronger ones allow."""

    def __init__(self, decisions: Iterable[Sequence[Sequence[int]]] = ()) -> None:
        self.same: list[Pair] = []
        self.different: list[Pair] = []
        # Not SciPy's `DisjointSet`: web requests use this, and importing that takes 0.3 s in each process.
        self._parent: dict[int, int] = {}
        self._apart: defaultdict[int, set[int]] = defaultdict(set)
        for groups in decisions:
            self.add(groups)

    def add(self, groups: Sequence[Sequence[int]]) -> None:
        """Items of one group are the same thing, and items of two groups are not."""
        for one, other in combinations([self._join_all(group) for group in groups], 2):
            for left, right in product(one, other):
                self._keep_apart(left, right)

    def verdict(self, left: int, right: int) -> bool | None:
        """Whether two items are the same, or None if no ruling says."""
        left, right = self.root(left), self.root(right)
        return True if left == right else False if right in self._apart.get(left, ()) else None

    def root(self, item: int) -> int:
        """The item that stands for all those ruled the same as this one."""
        while (parent := self._parent.get(item)) is not None:
            self._parent[item] = self._parent.get(parent, parent)
            item = parent
        return item

    def _join_all(self, group: Sequence[int]) -> list[int]:
        """Join what may be joined, and return one item of each part that is left."""
        parts: list[int] = []
        for item in group:
            if not any(self._join(part, item) for part in parts):
                parts.append(item)
        return parts

    def _join(self, left: int, right: int) -> bool:
        if (known := self.verdict(left, right)) is not None:
            return known
        kept, gone = self.root(left), self.root(right)
        self._parent[gone] = kept
        for other in self._apart.pop(gone, ()):
            self._apart[other].discard(gone)
            self._apart[other].add(kept)
            self._apart[kept].add(other)
        self.same.append((left, right))
        return True

    def _keep_apart(self, left: int, right: int) -> None:
        if self.verdict(left, right) is None:
            self._apart[self.root(left)].add(self.root(right))
            self._apart[self.root(right)].add(self.root(left))
            self.different.append((left, right))
