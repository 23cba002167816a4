"""Which HITs are most worth an answer now, and whether any is worth its price."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import best_within
from labeling.maths.items import Items
from learning.maths.planning.lessons import lesson_questions
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import Questions, covered, hope, pairs_in, stake, worth
from learning.maths.planning.spot_checks import largest_strangers, spot_checks, strangers
from learning.maths.resolution import Resolution

LEAST_GAIN = 0.1
"""The least that an answer must be expected to put right, in pairs."""
PRICE = 1.5e-4
"""It must also be expected to add this much to the F1 of the whole result."""
MANY_PASSES, PRICE_OF_A_PASS = 3.5, 0.015
"""Once the average item has been shown this often, showing them all once more must be worth this much F1."""
SURE = 0.01
"""A chance of being wrong under this only reflects the limit on how sure the content may be."""
QUESTIONS_PER_PLACE = 5
"""How many of the best questions are considered for each place in a round's HITs."""
CHECKS_FROM, CHECKS_OFTEN_UNTIL = 12, 40
"""From the first of these HITs on, one in six is of spot checks, and from the second one in twenty."""
_FILLER = 1e-6


@dataclass(frozen=True)
class Chooser:
    items: Items
    votes: Votes
    resolution: Resolution
    taken: Sequence[Ints]
    """HITs that are out or set aside. Their questions are not asked again."""
    hit_size: int
    workers_per_hit: int
    crowd_size: int
    settled: Bools | None = None

    def hits(self, room: int, *, trial: int, cost: float) -> list[Ints]:
        """Up to `room` HITs, the best first. The first `trial` are asked whatever the model thinks they are worth."""
        hits, price = list[Ints](), max(LEAST_GAIN, cost * self._price) * self.hit_size / 10
        questions = self._questions((room + 2) * self.hit_size, trial)
        checks = self._packed(self._checks(room * self.hit_size // 6 + self.hit_size))
        numbers = count(int(self.votes.answers_per_worker.sum()) + len(self.taken))
        for hit, gain in self._packed(questions):
            if len(hits) >= room or (gain <= price and len(hits) >= trial):
                break
            if _is_for_checks(next(numbers)) and (check := next(checks, None)):
                hits.append(check[0])
                next(numbers)
            hits.append(hit)
        # A check may be among the questions too.
        return list({hit.tobytes(): hit for hit in hits}.values())[:room]

    def _packed(self, questions: Questions) -> Iterator[tuple[Ints, float]]:
        one, other = self._shown_for[questions.one], self._shown_for[questions.other]
        own = one == other
        one, other = np.where(own, questions.one, one), np.where(own, questions.other, other)
        worths = questions.worth * self._hope(one, other)
        keep = worths > 0
        questions = Questions(one[keep], other[keep], worths[keep])
        return Packer(questions, self.items.block_codes, self._copies).hits(self.hit_size)

    def _questions(self, places: int, trial: int) -> Questions:
        doubts, value, seed = self.resolution.all_doubts, self._value, self.resolution.seed
        rows = np.flatnonzero(value > _FILLER)
        rows = rows[np.argsort(-value[rows], kind="stable")[: places * QUESTIONS_PER_PLACE]]
        parts = [Questions(doubts.one[rows], doubts.other[rows], value[rows])]
        if learnt := self.resolution.learnt:
            one, other, taught = lesson_questions(learnt, self._askable, places // 2, seed)
            # After the trial, lessons may not promise to put right more than is thought to be wrong.
            at_most = np.inf if trial > 0 else value[doubts.wrong > SURE].sum()
            parts.append(Questions(one, other, taught * min(1, at_most / (taught.sum() + _FILLER))))
        parts.append(largest_strangers(self.resolution.partition, self.items.block_codes, self.votes, self.taken))
        if trial > 0:
            constraints, shown = self.resolution.partition.constraints, np.zeros(len(self.items), bool)
            shown[np.concatenate([self.votes.pairs.left, self.votes.pairs.right, self.votes.unsure, *self.taken])] = 1
            shown |= constraints.pinned(len(shown)) | constraints.restricted(len(shown))
            one, other = strangers(self.items.block_codes, shown, trial * self.hit_size, seed)
            parts += [Questions(one, other, np.full(len(one), _FILLER)), self._checks(places)]
        return Questions(*map(np.concatenate, zip(*parts, strict=True)))

    def _checks(self, number: int) -> Questions:
        doubts = self.resolution.all_doubts
        rows = spot_checks(doubts, self._value > 0, number, self.resolution.seed)
        luck = np.random.default_rng(self.resolution.seed).random(len(rows))
        return Questions(doubts.one[rows], doubts.other[rows], _FILLER * (2 + luck))

    def _askable(self, pairs: Pairs) -> Bools:
        """For a lesson. A pair that has a vote has taught what it can."""
        partition, new = self.resolution.partition, self.votes.pairs.find(pairs.left, pairs.right) < 0
        same, apart = partition.constraints.settled(pairs, len(self.items))
        if (sources := partition.constraints.sources) is not None:
            apart |= (sources[pairs.left] >= 0) & (sources[pairs.left] == sources[pairs.right])
        return new & ~same & ~apart & (self._hope(self._shown_for[pairs.left], self._shown_for[pairs.right]) > 0)

    def _hope(self, one: Ints, other: Ints) -> Floats:
        unasked = self._asked.find(one, other) < 0
        return (unasked & self._is_open(one, other)) * hope(
            one, other, self.votes, workers_per_hit=self.workers_per_hit, crowd_size=self.crowd_size
        )

    def _is_open(self, one: Ints, other: Ints) -> Bools:
        """Old work is not bought again."""
        return np.ones(len(one), bool) if self.settled is None else ~(self.settled[one] & self.settled[other])

    @property
    def _price(self) -> float:
        """Of an answer about ten items, in pairs."""
        sizes, n_items = self.resolution.partition.sizes, max(len(self.items), 1)
        passes = (self.votes.answers_per_worker.sum() + len(self.taken)) * self.hit_size / n_items
        # Each block is a result of its own, so many names in one project are served as well as few.
        for_a_pass, for_a_block = PRICE_OF_A_PASS * 10 / n_items, PRICE / (self.items.block_codes.max(initial=0) + 1)
        share = max(for_a_block, for_a_pass if passes >= MANY_PASSES else min(PRICE, for_a_pass))
        return share * float(sizes @ stake(1, sizes - 1))

    @cached_property
    def _asked(self) -> Pairs:
        return pairs_in(self.taken)

    @cached_property
    def _value(self) -> Floats:
        doubts = self.resolution.all_doubts
        is_covered = covered(doubts, self.resolution.entities.labels, self.taken)
        return worth(doubts) * (~is_covered & self._is_open(doubts.one, doubts.other))

    @cached_property
    def _copies(self) -> Ints:
        """A code shared by identical items, unless answers have said that those can differ here."""
        learnt, votes, own = self.resolution.learnt, self.votes, np.arange(len(self.items))
        if not learnt or learnt.copies is None:
            return own
        said = votes.same[learnt.copies[votes.left] == learnt.copies[votes.right]]
        return own if 3 * np.count_nonzero(~said) > len(said) else learnt.copies

    @cached_property
    def _shown_for(self) -> Ints:
        """For each item, the one that stands for all its copies in its entity."""
        keys = (self._copies.astype(np.int64) << 32) | self.resolution.entities.labels
        kinds, kind = np.unique(keys, return_inverse=True)
        return best_within(kind, np.zeros(len(kind)), len(kinds))[kind]


def _is_for_checks(number: int) -> bool:
    return number >= CHECKS_FROM and number % (6 if number < CHECKS_OFTEN_UNTIL else 20) == 0
