"""Files of answers, told apart by their columns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from labeling.contents.candidates import keyed_names
from labeling.contents.foreign_answers import MARKS, in_our_layout
from labeling.contents.items import item_pairs, known_ids, with_ids_respelled
from labeling.contents.roster import SOURCE_COLUMNS, Roster
from labeling.contents.spellings import respelled
from labeling.errors import InputError, listed, quoted
from labeling.tables.cells import booleans, not_numbers, numbers
from labeling.tables.reader import Source, read_table
from labeling.tables.table import Table

LAYOUTS = {
    "pairs": ("worker", "left", "right", "same"),
    "groupings": ("worker", "hit", "item", "group"),
    "rankings": ("worker", "query", "candidate", "rank"),
    "ratings": ("worker", "item", "rating"),
}
STATUSES = ("counted", "late", "excluded")


@dataclass(frozen=True)
class Answers:
    layout: str
    frame: pl.DataFrame
    """The layout's columns (rankings have `rank`, `rating` and the names' texts), and those of `hit`, `step`,
    `shown`, `status`, `seconds` and the `MARKS` that the file has."""
    notes: tuple[str, ...] = ()
    roster: Roster | None = None
    """The items that were known, or else those that the file names with their sources."""

    def counted(self) -> "Answers":
        if "status" not in self.frame.columns:
            return self
        frame = self.frame.filter(pl.col("status") == "counted")
        if frame.is_empty():
            raise InputError("Every answer is marked late or excluded, so none counts.")
        left_out = self.frame.height - frame.height
        notes = [f"Rows marked late or excluded were left out: {left_out:,}."] if left_out else []
        return replace(self, frame=frame, notes=(*self.notes, *notes))


def read_answers(
    source: Source,
    mapping: Mapping[str, str] | None = None,
    *,
    ids: Roster | None = None,
    candidates: pl.DataFrame | None = None,
    may_be_gone: bool = False,
) -> Answers:
    """`mapping` gives the file's name for our columns. Rows may refer to `ids` and `candidates` only.

    Where items `may_be_gone`, the rows about them are left out.
    """
    table = in_our_layout(read_table(source), mapping or {})
    layout = _layout_of(table)
    table = _without_odd_numbers(with_ids_respelled(table, ids))
    for name in ("worker", "hit", "group"):
        table = respelled(table, [name])
    ids = ids or Roster.named_in(table)
    if ids and (may_be_gone or table.has("status")):
        # An export marks the answers about a removed item as excluded.
        may_go = may_be_gone or table.trimmed("status") == "excluded"
        table = ids.about_known(table, [name for name in LAYOUTS[layout] if name in SOURCE_COLUMNS], may_go)
    frame = pl.DataFrame([table.keys("worker"), *_details(table)])
    match layout:
        case "pairs":
            frame = frame.hstack(item_pairs(table, ids)).with_columns(booleans(table, "same"))
        case "groupings":
            frame = _groupings(table, frame, ids)
        case "rankings":
            frame = _rankings(table, frame, candidates)
        case "ratings":
            frame = frame.with_columns(known_ids(table, "item", ids), numbers(table, "rating"))
    frame = frame.select(*LAYOUTS[layout], pl.exclude(LAYOUTS[layout]))
    return Answers(layout, frame, table.notes, ids)


def as_groupings(votes: pl.DataFrame) -> pl.DataFrame:
    """Each vote as a HIT of two items."""
    second = pl.when(pl.col("same")).then(pl.lit("1")).when(~pl.col("same")).then(pl.lit("2"))
    return votes.select(
        pl.exclude("left", "right", "same", "hit", "shown"),
        hit=pl.format("pair-{}", pl.int_range(1, pl.len() + 1)),
        item=pl.concat_list("left", "right"),
        group=pl.concat_list(pl.when(pl.col("same").is_not_null()).then(pl.lit("1")), second),
    ).explode("item", "group")


def answer_layout(table: Table, mapping: Mapping[str, str] | None = None) -> str:
    return _layout_of(in_our_layout(table, mapping or {}))


def _layout_of(table: Table) -> str:
    """The layout that fits best, so that a missing column is named as such."""
    if table.find("query", "query_id") and table.find("candidate", "candidate_id"):
        return "rankings"
    shares = {name: sum(map(table.has, columns[1:])) / len(columns[1:]) for name, columns in LAYOUTS.items()}
    layout = max(shares, key=lambda name: shares[name])
    if shares[layout] > 0.5:
        return layout
    raise InputError(
        f"Answers need the columns {' or '.join(map(','.join, LAYOUTS.values()))}, or a mapping to them. "
        f"The file has {listed(table.columns)}."
    )


def _without_odd_numbers(table: Table) -> Table:
    """These columns only describe an answer, so a bad cell in one does not cost it."""
    for name in filter(None, map(table.find, ("seconds", "shown"))):
        if (odd := not_numbers(table, name)).any():
            note = f"Cells of {quoted(name)} that are not numbers were read as blank: {odd.sum():,}"
            table = replace(table, cells=table.cells.with_columns(table.cells[name].set(odd, "")))
            table = table.noting(f"{note}, from row {table.rows.filter(odd)[0]} on.")
    return table


def _details(table: Table) -> list[pl.Series]:
    details = [table.trimmed(name) for name in ("hit", "step") if table.has(name)]
    if table.has("shown"):
        details.append(numbers(table, "shown").cast(pl.Int32, strict=False))
    if table.has("status"):
        status = table.trimmed("status").str.to_lowercase()
        status = status.replace({"": "counted", "submitted": "counted", "approved": "counted", "rejected": "excluded"})
        problem = "the status is {status}. Write counted, late or excluded."
        table.refuse(~status.is_in(STATUSES), problem, status=status)
        details.append(status)
    if table.has("seconds"):
        details.append(numbers(table, "seconds"))
    return details + [booleans(table, mark).fill_null(False) for mark in MARKS if table.has(mark)]


def _refuse_repeats_in_answer(table: Table, frame: pl.DataFrame, problem: str, *columns: str) -> None:
    keys = [frame[name] for name in ("worker", "hit", "step", "status", *columns) if name in frame.columns]
    table.refuse_repeats(keys, problem, **{name: frame[name] for name in ("worker", *columns)})


def _groupings(table: Table, frame: pl.DataFrame, ids: Roster | None) -> pl.DataFrame:
    frame = frame.with_columns(
        table.keys("hit"), known_ids(table, "item", ids), table.trimmed("group").replace("", None)
    )
    _refuse_repeats_in_answer(table, frame, "the item {item} is repeated in one HIT of {worker}.", "item")
    return frame


def _rankings(table: Table, frame: pl.DataFrame, known: pl.DataFrame | None) -> pl.DataFrame:
    if not table.find("rank", "rating"):
        raise InputError(f"The column 'rank' or 'rating' is missing. The file has {listed(table.columns)}.")
    frame = frame.hstack(keyed_names(table, known)).with_columns(
        numbers(table, name) if table.has(name) else pl.lit(None, pl.Float64).alias(name) for name in ("rank", "rating")
    )
    rating = frame["rating"]
    if table.has("rating"):
        problem = "the rating is {rating}, but ratings run from 1 to 5."
        table.refuse(~rating.is_between(1, 5), problem, rating=table.trimmed("rating"))
    if rating.is_null().all() and frame["rank"].is_null().all():
        raise InputError("Every rank and rating is blank.")
    problem = "the candidate {candidate} is repeated in the ranking of {query} by {worker}."
    _refuse_repeats_in_answer(table, frame, problem, "query", "candidate")
    return frame
