"""Which of an entity's rows gives its golden record a value."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from labeling.contents.golden_rules import Rule
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import firsts, hashed_rows, paired_off, sharing
from learning.maths.shards import Arrays
from learning.maths.values import Usual, Values
from learning.maths.values.column import Column

_SAMPLE = 10_000


@dataclass(frozen=True)
class Contest:
    """The `rows` of the entities that have several, entity by entity and with the most typical row first."""

    rows: Ints
    entity: Ints
    cells: dict[str, pl.Series]
    sources: pl.Series
    memo: Arrays
    """The choices of an earlier contest, which this one replaces with its own."""

    def winners(self, rules: Sequence[Rule]) -> Ints:
        """For each rule and each entity, the row to take."""
        starts = np.flatnonzero(firsts(self.entity))
        terms = np.array([repr((list(rules), list(self.cells)))])
        if not np.array_equal(self.memo.get("terms", ()), terms):
            self.memo.clear()
        places, signatures = np.zeros((len(rules), len(starts)), np.int32), self._signatures(starts)
        known = paired_off(signatures, self.memo.get("signatures", signatures[:0]))
        if (known >= 0).any():
            places[:, known >= 0] = self.memo["places"][:, known[known >= 0]]
        unknown = np.flatnonzero(known[self.entity] < 0)
        for own, rule in zip(places, rules, strict=True):
            if len(at := self._disputed(rule, unknown)):
                at = at[_highest(self.entity[at], self._merits(rule, self.rows[at], self.entity[at]))]
                own[self.entity[at]] = at - starts[self.entity[at]]
        self.memo.update(terms=terms, signatures=signatures, places=places)
        return self.rows[starts + places]

    def _signatures(self, starts: Ints) -> Ints:
        """For each entity, a hash of all that its rows say, in their order."""
        said = hashed_rows([self.sources, *self.cells.values()])[self.rows]
        places = np.arange(len(self.rows)) - starts[self.entity]
        return np.add.reduceat(hashed_rows(map(pl.Series, (said, places))), starts)

    def _disputed(self, rule: Rule, at: Ints) -> Ints:
        """Of these whole entities, those that need reading. Where all the rows say the same, the first will do."""
        if rule.name in ("latest", "source"):
            return at
        entity, is_disputed = self.entity[at], np.zeros(len(self.entity), bool)
        for name in rule.columns:
            said = self.cells[name].gather(self.rows[at]).hash().to_numpy()
            is_disputed[entity[firsts(said) & ~firsts(entity)]] = True
        return at[is_disputed[entity]]

    def _merits(self, rule: Rule, rows: Ints, entity: Ints) -> Iterator[Floats | Ints | Bools]:
        """The weightiest first. Whatever the rule, a blank or a dummy such as "n/a" loses to a real value."""
        texts = pl.DataFrame([self.cells[name].gather(rows) for name in rule.columns])
        columns = list(map(self._read, texts))
        filled = np.sum([column.codes > 0 for column in columns], axis=0)
        length = texts.select(pl.sum_horizontal(pl.all().str.len_chars())).to_series().to_numpy()
        yield from (filled > 0, length > 0)
        match rule.name:
            case "latest":
                dates = self.cells[rule.by[0]].gather(rows)
                yield _order(self._read(dates), dates)
            case "least" | "greatest":
                yield _order(columns[0], texts[:, 0]) * (1 if rule.name == "greatest" else -1)
            case "source":
                order = {source: -float(rule.by.index(source)) for source in rule.by}
                yield self.sources.gather(rows).replace_strict(order, default=-np.inf).to_numpy()
            case _:
                yield length if rule.name == "longest" else filled
        yield sharing(pl.DataFrame([column.codes for column in columns], orient="col").hash_rows().to_numpy(), entity)
        yield texts.select(pl.sum_horizontal(pl.all().str.count_matches(r"\S+"))).to_series().to_numpy()
        yield sharing(texts.hash_rows().to_numpy(), entity)

    def _read(self, cells: pl.Series) -> Column:
        return Column.of(cells, None, self._usual.n_rows, self._usual.columns[cells.name])

    @cached_property
    def _usual(self) -> Usual:
        """The columns' types, habits and dummies."""
        if "usual.about" not in self.memo:
            rows = self.rows[self.entity % (len(self.rows) // _SAMPLE + 1) == 0]
            sample = pl.DataFrame({name: cells.gather(rows) for name, cells in self.cells.items()})
            self.memo.update(Values.of(sample).usual.pack())
        return Usual.unpack(self.memo)


def _highest(entity: Ints, merits: Iterable[Floats | Ints | Bools]) -> Ints:
    """Each entity's best row by the first merit, with ties settled by the next. NaN is the lowest."""
    at = np.arange(len(entity))
    for merit in merits:
        scores, starts = np.fmax(merit[at], -np.inf), np.flatnonzero(firsts(entity[at]))
        at = at[scores == np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(at)))]
    return at[firsts(entity[at])]


def _order(column: Column, cells: pl.Series) -> Floats:
    """Numbers that sort as the values do: dates by time, amounts by size, and text by the alphabet."""
    if column.type not in ("date", "number"):
        parsed = (Column.of(cells, kind, len(cells)) for kind in ("date", "number"))
        column = next((found for found in parsed if found.values["parsed"].slice(1).all()), column)
    if column.type == "date":
        day = pl.col("year").cast(pl.Float64) * 10_000 + pl.col("month") * 100 + pl.col("day")
        keys = day * 100_000 + pl.col("second").fill_null(0)
    else:
        keys = pl.col("amount") if column.type == "number" else pl.int_range(pl.len())
    order = column.values.select(keys.cast(pl.Float64)).to_series().to_numpy()
    return np.where(column.codes > 0, order[column.codes], np.nan)
