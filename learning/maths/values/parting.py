"""When one detail, such as a given name or a size, is enough to part two records that are otherwise the same.

That depends on the table. Where plain duplicates differ only by slips and spellings, nobody replaced a word by
accident. Where they often differ by much, a replaced word is one more accident.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.cells.types import hinted_by
from learning.maths.values.column import Column
from learning.maths.values.contradictions import ELSEWHERE, RARE, TELLING, Contradictions
from learning.maths.values.idle import WORDED
from learning.maths.values.inherent import SAME_AMOUNT
from learning.maths.values.likeness import edits, ramp, strings

_LOOSE, _UNRELATED = 0.7, 0.25
_TIDY, _UNTIDY = 0.07, 0.14
"""Shares of loose matches. The public tables whose duplicates often contradict each other lie above the second."""
_SLIPS, _SLIPPED = 2, 0.25
"""So many slips make a short word loose, but such a match counts for only so much."""
_TIDY_MATCHES = 16
"""So many are taken to have been seen already, lest three garbled rows of a small table decide."""
_SELDOM_BRIDGED, _OFTEN_BRIDGED = 0.2, 0.4
_DRIFTING = 0.2
_FEWEST_MATCHES, _FEWEST_RETYPED = 4, 8
_SAMPLE_CELLS = 50_000
_LONG_TEXT = 200
_FIRM, _FIRM_SIGNALS = 1.5, {"number", "mark", "name", "distance", "passage"}
"""An answer that shows two words to be one spelling must not join 64 GB to 128 GB, or a wife to her husband."""


def parted(table: Contradictions, left: Ints, right: Ints, trust: Floats) -> Floats:
    """By pair, the `tidiness` of the most trusted column in which it has a contradiction. More for a firm one."""
    strongest = table.certain(left, right) * np.float32(_FIRM)
    if found := {int(place): table.columns[place].compare(left, right) for place in np.flatnonzero(trust)}:
        firmness = np.ones((len(trust), len(left)), np.float32)
        for place, each in found.items():
            for signal in each.conflicts.keys() & _FIRM_SIGNALS:
                firmness[place, each.at[each.conflicts[signal] > 0.99]] = _FIRM
        strongest = np.maximum(strongest, (table.between(left, right, found) * firmness * trust[:, None]).max(axis=0))
    return strongest


def tidiness(table: Contradictions, left: Ints, right: Ints, across: float = 0) -> Floats:
    """From a table's likely matches, for each column: how far a contradiction in it parts two records, from 0 to 1.

    `across` is the share of the matches that lie between two lists, which may well word a detail differently.
    """
    at = among_some_rows(left, right, _SAMPLE_CELLS // max(len(table.columns), 10))
    matches = _Matches.of(table, left[at], right[at])
    trust = np.array([matches.bearing(place) for place in range(len(table.columns))], float)
    trust *= ramp(matches.loose_share(trust > 0.5), _UNTIDY, _TIDY) * matches.beyond_accidents()
    as_written = ((matches.alike == 1).sum(axis=1) + _FEWEST_MATCHES) / (matches.filled + _FEWEST_MATCHES)
    trust *= 1 - across * ramp(as_written, 0.4, 0.2)
    unbridged = ramp(matches.bridged(trust > 0), _OFTEN_BRIDGED, _SELDOM_BRIDGED)
    if table.of_people:
        # A name's parts may stand in several columns, and only the whole shows in how many ways it is written.
        unbridged = unbridged.clip(max=unbridged[matches.is_name].min())
    if table.names:
        # If even the names differ by accident, so does the rest. If they are worded in many ways, so is other text.
        is_text = [column.type == "text" for column in table.columns]
        trust = trust.clip(max=np.where(is_text, *(each[matches.is_name].max() for each in (trust * unbridged, trust))))
    return (trust * unbridged).astype(np.float32)


def among_some_rows(left: Ints, right: Ints, count: int) -> Ints:
    """The places of about so many pairs, which are all that some rows have with each other.

    A row shares the lot of its first partner, so that the rows of a family are drawn together in a table of any size.
    """
    if len(left) <= count:
        return np.arange(len(left))
    first = np.arange(max(left.max(), right.max()) + 1)
    np.minimum.at(first, np.maximum(left, right), np.minimum(left, right))
    lots = np.random.default_rng(0).random(len(first))[first[first]]
    return np.sort(np.argpartition(np.maximum(lots[left], lots[right]), count)[:count])


@dataclass(frozen=True)
class _Matches:
    """Each array is columns by pairs."""

    table: Contradictions
    ends: Ints
    alike: Floats
    """NaN where a cell is blank, misplaced or unreadable."""
    within: Floats
    clear: Bools
    weight: Floats
    """A column is judged by the pairs that agree best in the others, since the rest may be no matches."""

    @classmethod
    def of(cls, table: Contradictions, left: Ints, right: Ints) -> "_Matches":
        found = {place: column.compare(left, right) for place, column in enumerate(table.columns)}
        alike, within = likeness = np.full((2, len(found), len(left)), np.nan)
        for place, each in found.items():
            likeness[:, place, each.at] = each.alike, each.within
            if "parsed" in (column := table.columns[place]).values:
                likeness[:, place, ~column.values["parsed"].to_numpy()[column.codes[[left, right]]].all(axis=0)] = (
                    np.nan
                )
        likeness[:, table.moved(left, right)] = np.nan
        clear = table.between(left, right, found)
        differing = clear | (alike < _LOOSE)
        if table.is_named:
            # A column that differs in most matches says nothing of which are true.
            is_name = [column.name in table.names for column in table.columns]
            differing &= ((2 * differing.sum(axis=1) < len(left)) | is_name)[:, None]
        weight = 0.03 ** np.minimum(differing.sum(axis=0) - differing, 30) * ~np.isnan(alike)
        return cls(
            table,
            np.stack([left, right]),
            alike,
            within,
            clear,
            weight / weight.max(axis=1, keepdims=True, initial=1e-99),
        )

    @property
    def is_name(self) -> Bools:
        return np.array([column.name in self.table.names for column in self.table.columns])

    @property
    def filled(self) -> Ints:
        return (~np.isnan(self.alike)).sum(axis=1)

    def _slipped(self, among: Bools) -> Bools:
        """Those of these cells in which only a few letters differ."""
        found = np.zeros(among.shape, bool)
        for place, column in enumerate(self.table.columns):
            if column.type != "date" and len(at := np.flatnonzero(among[place])):
                one, other = (column.texts.gather(side).str.head(_LONG_TEXT) for side in column.codes[self.ends[:, at]])
                most = np.minimum(one.str.len_chars().to_numpy() // 2, _SLIPS)
                found[place, at] = (edits(strings(one), strings(other)) <= most) & (one != other).to_numpy()
        return found

    def _retyped(self, place: int) -> Bools:
        """The pairs with a slip in the words of another column, and no contradiction in their names."""
        worded = np.array(
            [each.type in (*WORDED, "address") and each.usual_rarity >= RARE for each in self.table.columns]
        )
        worded[place] = False
        is_near = ((self.alike > _LOOSE) & (self.alike < 1) & ~self.clear)[worded].any(axis=0)
        return np.asarray(is_near & ~self.clear[self.is_name].any(axis=0))

    def bearing(self, place: int) -> float:
        """0 for a column that differs among matches as it does among strangers, such as the day that a row was made."""
        column, alike, weight = self.table.columns[place], self.alike[place], self.weight[place]
        if not column.usual_share:
            return 0
        if column.name in self.table.names | self.table.traits:
            return 1
        drifts = weight @ ((alike > _UNRELATED) & (alike < SAME_AMOUNT)) > _DRIFTING * (weight.sum() + 1)
        if not self._may_part(column, drifts):
            return 0
        # A town, an employer or a note may change, so such a column must prove steadier than a birthday or a size.
        if is_aside := column.type in ("text", "company"):
            weight = (weight > 0) * ~(self.clear | (self.alike < _LOOSE))[self.is_name].any(axis=0)
        # Strangers' addresses differ in more than a number.
        differing = alike < ELSEWHERE if column.type == "address" else self.clear[place] | (alike < _LOOSE)
        shares = column.counts / max(column.counts.sum(), 1)
        share = weight[differing].sum() / max((1 - shares @ shares) * (weight.sum() + 1), 1e-9)
        # Accidents strike retyped rows as often as others. If those agree, the rest are look-alikes.
        retyped = self._retyped(place) & ~np.isnan(alike)
        if retyped.sum() >= _FEWEST_RETYPED and self.clear[place].any():
            share = min(share, (differing[retyped].sum() + 1) / max((1 - shares @ shares) * retyped.sum(), 1e-9))
        return float(ramp(np.asarray(share), *((0.4, 0.25) if is_aside else (0.75, 0.55))))

    def loose_share(self, trusted: Bools) -> Floats:
        """Of the pairs with no contradiction. A contradiction is what is in question, so it speaks for neither."""
        worded = trusted & [column.type not in ("number", "code") for column in self.table.columns]
        # A town may lack its "City", a firm its form and an address its postcode, and a long text may be cut short.
        columns = self.table.columns
        is_short = [np.mean(column.texts.str.len_bytes().to_numpy()) < _LONG_TEXT for column in columns]
        is_whole = np.array([each.type not in ("company", "address") for each in columns]) & is_short
        is_telling = is_whole & [each.usual_rarity >= TELLING for each in columns]
        is_loose = (np.where(is_telling[:, None], self.alike, self.within) < _LOOSE) & worded[:, None]
        loose = is_loose * np.where(self._slipped(is_loose), _SLIPPED, 1)
        has_moved = (self.within[[column.type == "address" for column in self.table.columns]] < ELSEWHERE).any(axis=0)
        calm = ~self.clear[trusted].any(axis=0) & ~has_moved
        # One family of look-alikes has many pairs, and must not speak louder for that.
        weight = calm / np.bincount(self.ends.ravel())[self.ends].max(axis=0, initial=1)
        weight *= calm.sum() / max(weight.sum(), 1e-9)
        return np.asarray((weight @ loose.max(axis=0) + _TIDY * _TIDY_MATCHES / 2) / (calm.sum() + _TIDY_MATCHES))

    def beyond_accidents(self) -> Floats:
        """Look-alikes differ in some columns, and accidents happen in all. So the steadiest shows how often they do."""
        witnesses = (2 * self.filled > self.alike.shape[1]) & [each.usual_rarity >= RARE for each in self.table.columns]
        total = self.weight.sum(axis=1).clip(1)
        accidents = (((self.alike < _UNRELATED) * self.weight).sum(axis=1) - 1) / total
        if witnesses.sum() < 3 or accidents[witnesses].min() <= 0:
            return np.ones(len(total))
        share = (self.clear * self.weight).sum(axis=1) / total
        # Nor are accidents the cause where most names differ, as those of an album's tracks do.
        is_shown = (self.is_name & (share > 0.5)) | [column.is_inherent for column in self.table.columns]
        return np.maximum(ramp(share / accidents[witnesses].min(), 10, 20), is_shown)

    def bridged(self, trusted: Bools) -> Floats:
        """For each column, the share of its contradictions in which a third row has a value that fits both sides.

        Few rows are both a husband and his wife. Where many are, the column only lists the same thing in many ways.
        """
        rows, ends = np.unique(self.ends, return_inverse=True)
        ends, shares = ends.reshape(2, -1), np.zeros(len(trusted))
        for place in np.flatnonzero(trusted & self.clear.any(axis=1)):
            fitting = ends[:, ~self.clear[place] & ~np.isnan(self.alike[place])]
            both_ways = np.hstack([fitting, fitting[::-1]])
            links = sparse.csr_matrix((np.ones(both_ways.shape[1]), tuple(both_ways)), (len(rows), len(rows)))
            one, other = ends[:, self.clear[place]]
            shares[place] = np.count_nonzero(links[one].multiply(links[other]).sum(axis=1)) / (len(one) + _TIDY_MATCHES)
        return shares

    def _may_part(self, column: Column, drifts: bool) -> bool:
        """A price, a phone number or the day of a visit may change, and the thing stays the same."""
        if column.type == "number":
            return not drifts or bool(column.habits["seconds"]) or "ordinal" in hinted_by(column.name)
        if column.type == "code":
            return not self.table.of_people
        if column.type == "date":
            return not (self.table.of_people and self.table.is_named)
        return column.type not in ("phone", "email", "url")
