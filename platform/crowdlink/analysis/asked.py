"""The file in which `--ask` keeps a person's answers from one run to the next. Rows are only ever added to it.

Beside each answer stands what the row said then. So an answer finds its row again where rows have no ids, and
lapses if the row has since become another thing.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np
import polars as pl

from labeling.contents.answers import as_groupings
from labeling.contents.edits import bearing, content_columns
from labeling.contents.items import ItemTable
from labeling.contents.roster import own_ids
from labeling.errors import InputError
from labeling.maths.arrays import Ints, Progress
from labeling.tables.reader import File, naming, read_table
from labeling.tables.table import Table
from labeling.tables.writers import write_table
from learning.engine.settings import Settings

ASKED = pl.Schema(dict.fromkeys(("worker", "hit", "item", "source", "group", "trusted", "row"), pl.String()))
WORKER = "me"
_CELL_LENGTH = 200


class ModelOptions(TypedDict, total=False):
    model_url: str | None
    model_name: str | None
    model_key: str | None
    model_token_cap: int | None
    model_instructions: str | None


class PersonOptions(TypedDict, total=False):
    ask: bool
    asked: str | os.PathLike[str] | None


@dataclass
class Settled:
    """The `ItemTable.hashes` of the rows that a sitting finished with. That work is not asked for again."""

    hashes: Ints


def with_own_answers(
    table: ItemTable,
    settings: Settings,
    given: pl.DataFrame,
    before: Table | None,
    settled: Settled,
    options: PersonOptions,
    progress: Progress,
) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
    """The given answers, those in the file `asked` or else of the run `before` and, with `ask`, new ones.

    It also returns the person's own as they are kept, and notes if there are any.
    """
    path = Path(file) if (file := options.get("asked")) else None
    if path and path.exists():
        with naming(path):
            earlier = asked = _asked_in(read_table(File(path, header="1")))
    else:
        write_asked(earlier := _asked_in(before) if before else ASKED.to_frame(), path)
        asked = earlier

    def keep(answers: pl.DataFrame) -> None:
        nonlocal asked
        write_asked(asked := as_asked(table, answers, earlier), path)

    if options.get("ask"):
        # Imported here, since it brings an HTTP client that nothing else needs.
        from crowdlink.analysis.person_answers import ask_person

        # Whoever deletes their answers starts again.
        old = np.isin(table.hashes, settled.hashes) & (earlier.height > 0)
        if ask_person(table, settings, _beside(given, still_holding(table, earlier)), old, keep, progress):
            settled.hashes = table.hashes
    if asked.is_empty():
        return given, asked, []
    own = still_holding(table, asked)
    note = f"Your own answers count: {own['hit'].n_unique():,}" + (f", kept in {path}." if path else ".")
    lapsed = f"What they say about rows that are gone or have changed does not: {asked.height - own.height:,} times."
    return _beside(given, own), asked, [note, *([lapsed] if own.height < asked.height else [])]


def _beside(given: pl.DataFrame, own: pl.DataFrame) -> pl.DataFrame:
    """The table of answers that a run writes holds the person's too, and may be given back."""
    if given.is_empty():
        return own
    given = as_groupings(given) if "same" in given.columns else given
    answers = pl.concat(
        [given.join(own, ["worker", "hit"], "anti", maintain_order="left"), own], how="diagonal_relaxed"
    )
    answers = answers.drop("status", strict=False)
    return answers.with_columns(pl.col(pl.Boolean).fill_null(False))


def _asked_in(table: Table) -> pl.DataFrame:
    return pl.DataFrame({name: table.cells[table.require(name)] for name in ASKED})


def write_asked(asked: pl.DataFrame, path: Path | None) -> None:
    if path and asked.height:
        write_table(asked, path, "csv")


def as_asked(table: ItemTable, answers: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The earlier rows, and after them these: `hit, item, group`, with the items' keys."""
    rows = answers["item"].replace_strict(table.ids, pl.int_range(len(table.ids), eager=True), return_dtype=pl.Int64)
    last = earlier.select(pl.col("hit").str.extract(r"(\d+)$").cast(pl.Int64, strict=False).max()).item() or 0
    new = answers.select(
        worker=pl.lit(WORKER),
        hit=pl.format("asked-{}", pl.col("hit").cast(pl.Int64).rank("dense") + last),
        item=own_ids(answers["item"]),
        source=table.sources.gather(rows),
        group=pl.col("group").fill_null(""),
        trusted=pl.lit("1"),
        row=_content(table)[rows].to_struct().struct.json_encode(),
    )
    return pl.concat([earlier, new])


def still_holding(table: ItemTable, asked: pl.DataFrame) -> pl.DataFrame:
    """`worker, hit, item, group, trusted` with today's keys, for the rows that are still what they were."""
    now = _content(table) if asked.height else pl.DataFrame()
    try:
        said = [json.loads(row) for row in asked["row"]]
        names = [name for name in now.columns if any(name in row for row in said)]
        then = pl.DataFrame({name: [str(row.get(name, "")) for row in said] for name in names})
    except (ValueError, TypeError, AttributeError):
        raise InputError("The column 'row' of the answers that were asked has been changed.") from None
    rows = _rows_today(table, asked, then, pl.DataFrame([now[name] for name in names])) if names else None
    if rows is None or not (found := rows.is_not_null()).any():
        return asked.clear().select("worker", "hit", "item", "group").with_columns(trusted=True)
    rows, asked = rows.filter(found), asked.filter(found)
    holds = ~bearing(then.filter(found), pl.DataFrame([now[name].gather(rows) for name in names]), now.head(3000))
    answers = asked.select("worker", "hit", item=table.ids.gather(rows), group=pl.col("group").replace("", None))
    return answers.filter(holds).unique(["worker", "hit", "item"], maintain_order=True).with_columns(trusted=True)


def _content(table: ItemTable) -> pl.DataFrame:
    cells = (table.cells[name].str.strip_chars().str.slice(0, _CELL_LENGTH) for name in content_columns(table.roles))
    return pl.DataFrame(list(cells))


def _rows_today(table: ItemTable, asked: pl.DataFrame, then: pl.DataFrame, now: pl.DataFrame) -> pl.Series:
    """By source and id. Failing that, as when a file has another name or no ids, by content that no other row has."""
    places = pl.int_range(len(table.ids), eager=True)
    by_id = table.roster.find(asked["item"], asked["source"]).replace_strict(table.ids, places, default=None)
    texts, wanted = (frame.select(text=pl.concat_str(pl.all(), separator="\0"))["text"] for frame in (now, then))
    is_numbered = pl.Series([not origin.id_column for origin in table.origins]).gather(table.places)
    by_id = by_id.set((is_numbered.gather(by_id) & (texts.gather(by_id) != wanted)).fill_null(False), None)
    alone = texts.is_unique()
    return by_id.fill_null(wanted.replace_strict(texts.filter(alone), places.filter(alone), default=None))
