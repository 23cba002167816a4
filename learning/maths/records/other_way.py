"""The general scorer's view of a table if its sources mean the opposite of what they seem to. Answers choose.

Sources that look like separate lists may be no such thing. And a table with no sign of lists may be two, pasted
together, whose rows only their style tells apart.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats
from learning.maths.records.general import Looks, Network, SecondLook
from learning.maths.records.profile import Profile
from learning.maths.records.sources import HABITS
from learning.maths.records.styles import TRAITS, style_rule, styles
from learning.maths.records.table import Records
from learning.maths.shards import Arrays

FEWEST_ROWS, MOST_ROWS = 100, 30_000
"""A smaller table shows no styles. In a larger one, scoring every pair twice takes too long."""


@dataclass(frozen=True)
class OtherWay:
    style: Floats
    """The rule that puts each row in one of two lists. All zero, it puts them all in one."""
    profile: Profile

    @classmethod
    def of(cls, looks: Looks, records: Records, first: Network) -> tuple[Self, SecondLook]:
        if looks.habits[0] > 0.5:
            style = np.zeros(TRAITS * records.written.width + 1, np.float32)
        else:
            style = style_rule(records.written, looks.graph.pairs, looks.guess(first))
        look = _restyled(looks, records, style).second_look(first)
        return cls(style, look.profile), look

    def look(self, looks: Looks, records: Records, first: Network) -> SecondLook:
        return _restyled(looks, records, self.style).second_look(first, self.profile)

    def pack(self) -> Arrays:
        return {"style": self.style} | self.profile.pack("other")

    @classmethod
    def unpack(cls, arrays: Arrays, width: int) -> Self:
        style = arrays["style"].astype(np.float32).clip(-50, 50).reshape(TRAITS * width + 1)
        return cls(style, Profile.unpack(arrays, width, "other"))


def _restyled(looks: Looks, records: Records, style: Floats) -> Looks:
    sources = styles(records.written, style) if style.any() else np.zeros_like(records.sources)
    habits = np.full(len(HABITS), style.any(), np.float32)
    return replace(looks, graph=replace(looks.graph, sources=sources), habits=habits)
