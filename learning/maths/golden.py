"""One row for each entity, built column by column from the best value that any of its rows has."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from labeling.contents.golden_rules import Rule, golden_columns
from labeling.contents.items import ItemTable
from labeling.contents.resolved import in_order_of
from labeling.maths.groups import firsts, stable_order
from labeling.tables.table import unused_name
from learning.maths.golden_choice import Contest
from learning.maths.shards import Arrays

Overrule = tuple[str, str, str]
"""The key of an item, a column, and the value that a reviewer chose for that item's entity."""


def golden_records(
    table: ItemTable,
    entities: pl.DataFrame,
    rules: Sequence[Rule],
    overrules: Iterable[Overrule] = (),
    memo: Arrays | None = None,
) -> pl.DataFrame:
    """`entity`, the columns, and for each `COLUMN_from`: the id of the row that gave the value.

    With several sources there is also `COLUMN_from_source`. Both are blank for a blank, or a value that was typed.
    The choices are noted in `memo`. Given it again, an entity whose rows say the same as then is not read.
    """
    entity, chosen = golden_values(table, entities, rules, overrules, memo)
    golden = {"entity": entity}
    names = {column: unused_name(column, ["entity"]) if column.lower() == "entity" else column for column in chosen}
    golden |= {names[column]: found["value"] for column, found in chosen.items()}
    origins = {"from": table.own_ids}
    if table.roster.has_sources or len(table.origins) > 1:
        origins["from_source"] = table.sources
    origins = {ending: each.extend_constant("", 1).rechunk() for ending, each in origins.items()}
    for column, found in chosen.items():
        rows = found["row"].fill_null(len(table.ids))
        for ending, origin in origins.items():
            golden[unused_name(f"{names[column]}_{ending}", golden)] = origin.gather(rows)
    return pl.DataFrame(golden)


def golden_values(
    table: ItemTable,
    entities: pl.DataFrame,
    rules: Sequence[Rule],
    overrules: Iterable[Overrule] = (),
    memo: Arrays | None = None,
) -> tuple[pl.Series, dict[str, pl.DataFrame]]:
    """The entities in order, and for each column their `value`, its `row` in the table, and if it is `overruled`."""
    rows = in_order_of(table.ids, entities).with_row_index("row").drop_nulls("entity")
    alone = rows.select("entity", "row").filter(rows["members"] == 1)
    rivals = rows.select("entity", "row", "canonical").filter(rows["members"] > 1)
    rivals = rivals[stable_order(table.codes.take(rivals["row"].to_numpy()))]
    rivals = rivals[stable_order(2 * rivals["entity"].to_numpy() + ~rivals["canonical"].to_numpy())]
    leads = firsts(rivals["entity"].to_numpy())
    leaders = pl.concat([rivals["entity"].filter(leads), alone["entity"]]).to_frame().with_row_index("was")
    leaders = leaders[stable_order(leaders["entity"].to_numpy())]
    cells = {name: table.trimmed(name) for name in golden_columns(table.roles)}
    contest = Contest(
        rivals["row"].to_numpy(), np.cumsum(leads) - 1, cells, table.sources, {} if memo is None else memo
    )
    chosen = {}
    for rule, winners in zip(rules, contest.winners(rules), strict=True):
        best = pl.Series(np.append(winners, alone["row"].to_numpy())).gather(leaders["was"])
        for name in rule.columns:
            chosen[name] = pl.DataFrame({"value": cells[name].gather(best), "row": best, "overruled": False})
    given = pl.DataFrame(list(overrules), dict.fromkeys(("id", "column", "value"), pl.String), orient="row")
    places = leaders.select("entity").with_row_index("place")
    named = rows.filter(pl.col("id").is_in(given["id"].implode())).select("id", "entity", "row")
    given = given.join(named, on="id").join(places, on="entity")
    given = given.sort("id", descending=True)
    for name, value, row, place in given.select("column", "value", "row", "place").iter_rows():
        if name in chosen:
            chosen[name][place, "value"], chosen[name][place, "overruled"] = value, True
            chosen[name][place, "row"] = row if cells[name][row] == value else None
    has_value = pl.when(pl.col("value") != "").then("row").alias("row")
    return leaders["entity"], {name: chosen[name].with_columns(has_value) for name in cells}
