"""One row for each entity, built column by column from the best value that any of its rows has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from labeling.contents.golden_rules import Rule, golden_columns
from labeling.contents.items import ItemTable
from labeling.contents.resolved import in_order_of
from labeling.contents.roster import own_ids
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import firsts, sharing
from labeling.tables.table import unused_name
from learning.maths.values import Usual, Values
from learning.maths.values.column import Column

_SAMPLE = 30_000

Overrule = tuple[str, str, str]
"""The key of an item, a column, and the value that a reviewer chose for that item's entity."""


def golden_records(
    table: ItemTable, entities: pl.DataFrame, rules: Sequence[Rule], overrules: Iterable[Overrule] = ()
) -> pl.DataFrame:
    """`entity`, the columns, and for each `COLUMN_from`: the id of the row that gave the value.

    With several sources there is also `COLUMN_from_source`. Both are blank for a blank, or a value that was typed.
    """
    entity, chosen = golden_values(table, entities, rules, overrules)
    golden = {"entity": entity}
    names = {column: unused_name(column, ["entity"]) if column.lower() == "entity" else column for column in chosen}
    golden |= {names[column]: found["value"] for column, found in chosen.items()}
    ids = own_ids(table.ids)
    for column, found in chosen.items():
        golden[unused_name(f"{names[column]}_from", golden)] = ids.gather(found["row"]).fill_null("")
        if table.roster.has_sources or len(table.origins) > 1:
            sources = table.sources.gather(found["row"]).fill_null("")
            golden[unused_name(f"{names[column]}_from_source", golden)] = sources
    return pl.DataFrame(golden)


def golden_values(
    table: ItemTable, entities: pl.DataFrame, rules: Sequence[Rule], overrules: Iterable[Overrule] = ()
) -> tuple[pl.Series, dict[str, pl.DataFrame]]:
    """The entities in order, and for each column their `value`, its `row` in the table, and if it is `overruled`."""
    rows = in_order_of(table.ids, entities).with_row_index("row").drop_nulls("entity")
    alone, rivals = rows.filter(pl.col("members") == 1), rows.filter(pl.col("members") > 1)
    rivals = rivals.sort("entity", "canonical", "id", descending=[False, True, False])
    leads = firsts(rivals["entity"].to_numpy())
    leaders = pl.concat([rivals.filter(leads), alone]).select("entity", "row").with_row_index("was").sort("entity")
    cells = {name: table.joined[name].str.strip_chars() for name in golden_columns(table.roles)}
    contest = _Contest(rivals["row"].to_numpy(), np.cumsum(leads) - 1, cells, table.sources)
    chosen = {}
    for rule in rules:
        best = pl.Series(np.append(contest.winners(rule), alone["row"].to_numpy())[leaders["was"].to_numpy()])
        for name in rule.columns:
            chosen[name] = pl.DataFrame({"value": cells[name].gather(best), "row": best, "overruled": False})
    given = pl.DataFrame(list(overrules), dict.fromkeys(("id", "column", "value"), pl.String), orient="row")
    places = leaders.select("entity").with_row_index("place")
    given = given.join(rows.select("id", "entity", "row"), on="id").join(places, on="entity")
    given = given.sort("id", descending=True)
    for name, value, row, place in given.select("column", "value", "row", "place").iter_rows():
        if name in chosen:
            chosen[name][place, "value"], chosen[name][place, "overruled"] = value, True
            chosen[name][place, "row"] = row if cells[name][row] == value else None
    has_value = pl.when(pl.col("value") != "").then("row").alias("row")
    return leaders["entity"], {name: chosen[name].with_columns(has_value) for name in cells}


@dataclass(frozen=True)
class _Contest:
    """The `rows` of the entities that have several, entity by entity and with the most typical row first."""

    rows: Ints
    entity: Ints
    cells: dict[str, pl.Series]
    sources: pl.Series

    def winners(self, rule: Rule) -> Ints:
        """For each entity the row to take. Where its rows all say the same, nothing is read."""
        follows = ~firsts(self.entity)
        best = self.rows[~follows]
        is_open = np.full(len(best), rule.name in ("latest", "source"))
        for name in rule.columns:
            said = self.cells[name].hash().to_numpy()[self.rows]
            is_open[self.entity[firsts(said) & follows]] = True
        at = np.flatnonzero(is_open[self.entity])
        if len(at):
            best[is_open] = self.rows[at[_highest(self.entity[at], self._merits(rule, self.rows[at], self.entity[at]))]]
        return best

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
        rows = self.rows[self.entity % (len(self.rows) // _SAMPLE + 1) == 0]
        return Values.of(pl.DataFrame({name: cells.gather(rows) for name, cells in self.cells.items()})).usual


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
