"""One row for each entity, built column by column from the best value that any of its rows has."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from labeling.contents.golden_rules import Rule, golden_columns
from labeling.contents.items import ItemTable
from labeling.contents.resolved import in_order_of
from labeling.contents.roster import own_ids
from labeling.maths.arrays import Floats, Ints
from labeling.tables.table import unused_name
from learning.maths.values import Values
from learning.maths.values.column import Column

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
    rows = rows.with_columns(members=pl.len().over("entity")).sort("entity", "id")
    firsts, rivals = rows.filter(pl.col("entity").is_first_distinct()), rows.filter(pl.col("members") > 1)
    cells = {name: table.joined[name].str.strip_chars() for name in golden_columns(table.roles)}
    content = pl.DataFrame({name: column.gather(rivals["row"]) for name, column in cells.items()})
    values = {column.name: column for column in Values.of(content).columns} if content.height else {}
    contested, chosen = (firsts["members"] > 1).arg_true(), {}
    for rule in rules:
        best = firsts["row"].clone()
        if values:
            best.scatter(contested, _best(rule, rivals, content, values, table.sources.gather(rivals["row"])))
        for name in rule.columns:
            chosen[name] = pl.DataFrame({"value": cells[name].gather(best), "row": best, "overruled": False})
    given = pl.DataFrame(list(overrules), dict.fromkeys(("id", "column", "value"), pl.String), orient="row")
    places = firsts.select("entity").with_row_index("place")
    given = given.join(rows, on="id").join(places, on="entity").sort("id", descending=True)
    for name, value, row, place in given.select("column", "value", "row", "place").iter_rows():
        if name in chosen:
            chosen[name][place, "value"], chosen[name][place, "overruled"] = value, True
            chosen[name][place, "row"] = row if cells[name][row] == value else None
    has_value = pl.when(pl.col("value") != "").then("row").alias("row")
    return firsts["entity"], {name: chosen[name].with_columns(has_value) for name in cells}


def _best(rule: Rule, rows: pl.DataFrame, cells: pl.DataFrame, values: dict[str, Column], sources: pl.Series) -> Ints:
    """For each entity the row to take. Whatever the rule, a blank or a dummy such as "n/a" loses to a real value."""
    columns, texts = [values[name] for name in rule.columns], pl.DataFrame([cells[name] for name in rule.columns])
    filled = np.sum([column.codes > 0 for column in columns], axis=0)
    length = texts.select(pl.sum_horizontal(pl.all().str.len_chars())).to_series().to_numpy().astype(float)
    match rule.name:
        case "latest":
            merit = _order(values[rule.by[0]], cells[rule.by[0]])
        case "least" | "greatest":
            merit = _order(columns[0], cells[rule.columns[0]]) * (1 if rule.name == "greatest" else -1)
        case "source":
            order = {source: -float(rule.by.index(source)) for source in rule.by}
            merit = sources.replace_strict(order, default=-np.inf, return_dtype=pl.Float64).to_numpy()
        case _:
            merit = length if rule.name == "longest" else filled
    scored = rows.select(
        "entity",
        "row",
        "canonical",
        is_real=pl.Series(filled > 0),
        merit=pl.Series(merit, dtype=pl.Float64).fill_nan(-np.inf),
        meaning=pl.DataFrame([column.codes for column in columns], orient="col").to_struct(),
        spelling=texts.to_struct(),
        words=texts.select(pl.sum_horizontal(pl.all().str.count_matches(r"\S+"))).to_series(),
        is_filled=pl.Series(length > 0),
    ).with_columns(pl.len().over("entity", name).alias(name) for name in ("meaning", "spelling"))
    by = ("is_real", "is_filled", "merit", "meaning", "words", "spelling", "canonical")
    scored = scored.sort("entity", *by, descending=[False, *(True for _ in by)], maintain_order=True)
    return scored.filter(pl.col("entity").is_first_distinct())["row"].to_numpy()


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
