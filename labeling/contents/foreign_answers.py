"""Answers collected elsewhere: crowd-kit's tables, and result files of Mechanical Turk and Turkle."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from labeling.errors import InputError, listed, quoted
from labeling.tables.cells import TRUTH_OF
from labeling.tables.table import Table, column_key
from labeling.tables.values import as_text

# What kind of worker gave an answer.
MARKS = ("simulated", "trusted", "is_model")
FIELDS = (
    *("worker", "left", "right", "same", "hit", "item", "group", "query", "candidate", "query_id"),
    *("candidate_id", "rank", "rating", "step", "shown", "status", "seconds", *MARKS),
)
# The columns that other tools always name alike.
USUAL = {
    "worker": ("Turkle.Username", "WorkerId", "worker_id", "performer"),
    "hit": ("HITId", "hit_id"),
    "status": ("AssignmentStatus",),
    "seconds": ("WorkTimeInSeconds",),
}
# What a requester can have put into a task. Their `Input.status` or `Input.rank` is about the thing, not the answer.
ASKED = ("left", "right", "item", "query", "candidate", "query_id", "candidate_id")
ANSWERED = (*ASKED, "same", "group", "rank", "rating", "worker")
PAIR_IN_TASK = r"""^\s*[(\[]?\s*['"]?([^|,;'"]+?)['"]?\s*[|,;]\s*['"]?([^|,;'"]+?)['"]?\s*[)\]]?\s*$"""


def in_our_layout(table: Table, mapping: Mapping[str, str]) -> Table:
    """A `*` in a mapped name stands for the number in columns such as `Answer.group1`, `Answer.group2`."""
    if unknown := [field for field in mapping if field not in FIELDS]:
        raise InputError(f"Answers have no column {quoted(unknown[0])} to map. Choose from {', '.join(FIELDS)}.")
    table = _with_choices(_with_crowd_form(table))
    named = {field: table.require(name) for field, name in mapping.items() if "*" not in name}
    for field in FIELDS:
        if field not in mapping and (name := _usual_column(table, field)):
            named[field] = name
    table = replace(table, cells=table.cells.drop(_displaced(table, named)).hstack(_renamed(table, named)))
    if table.has("HITId") and "worker" in named:
        table = _with_anonymous_workers(table)
    if numbered := {field: name for field, name in mapping.items() if "*" in name}:
        return _one_row_an_item(table, numbered)
    return _from_crowd_kit(table) if table.has("label") and not table.find("same", "group", "rank", "rating") else table


def _usual_column(table: Table, field: str) -> str | None:
    names = [field, *USUAL.get(field, ())]
    names += [f"Answer.{field}"] * (field in ANSWERED) + [f"Input.{field}"] * (field in ASKED)
    # `Assignment Status` too, or rejected work would count.
    spelled = {column_key(name).replace("_", ""): name for name in table.columns}
    found = [spelled[key] for name in names if (key := column_key(name).replace("_", "")) in spelled]
    # Turkle leaves the user name blank for anonymous workers.
    return next((name for name in found if name == field or (table.cells[name] != "").any()), next(iter(found), None))


def _with_anonymous_workers(table: Table) -> Table:
    """Nothing says which of Turkle's anonymous rows are one person's, so each is a worker of its own."""
    workers = table.trimmed("worker")
    if table.has("WorkerId"):
        workers = workers.zip_with(workers != "", table.trimmed("WorkerId"))
    named = workers.zip_with(workers != "", "anonymous " + table.rows.cast(pl.String))
    note = f"Rows with no worker each count as a worker of their own: {(workers == '').sum():,}."
    return replace(table, cells=table.cells.with_columns(worker=named)).noting(*[note] * (workers == "").any())


def _with_choices(table: Table) -> Table:
    """Mechanical Turk writes `{}` for a blank, and radio buttons as `Answer.same.yes` and `Answer.same.no`."""
    answers = [name for name in table.columns if name.lower().startswith("answer.")]
    cells = table.cells.with_columns(pl.col(answers).replace("{}", ""))
    buttons: dict[str, dict[str, str]] = {}
    for name in answers:
        question, _, choice = name.rpartition(".")
        if "." in question and not table.has(question):
            buttons.setdefault(question, {})[choice] = name
    for question, choices in buttons.items():
        on = (pl.when(pl.col(name).str.to_lowercase() == "true").then(pl.lit(of)) for of, name in choices.items())
        # A classifier's one column holds its label, and a check box's true or false.
        chosen = pl.coalesce(*on, pl.lit("")) if len(choices) > 1 else pl.col(*choices.values())
        cells = cells.with_columns(chosen.alias(question))
    return replace(table, cells=cells)


def _displaced(table: Table, named: Mapping[str, str]) -> list[str]:
    return list(filter(None, map(table.find, named)))


def _renamed(table: Table, named: Mapping[str, str]) -> list[pl.Series]:
    return [table.cells[name].alias(field) for field, name in named.items()]


def _with_crowd_form(table: Table) -> Table:
    """Mechanical Turk's newer forms put a whole answer in one cell, as JSON."""
    if not table.has("Answer.taskAnswers"):
        return table
    forms = []
    for row, cell in zip(table.rows, table.trimmed("Answer.taskAnswers"), strict=True):
        try:
            forms.append({f"Answer.{name}": _chosen(value) for name, value in json.loads(cell)[0].items()})
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            raise InputError(f"Row {row}: 'Answer.taskAnswers' is not a JSON list that holds one object.") from None
    return replace(table, cells=table.cells.with_columns(pl.DataFrame(forms, infer_schema_length=None).fill_null("")))


def _chosen(value: object) -> str:
    """Radio buttons come as `{"yes": true, "no": false}`, and a classifier as `{"label": "yes"}`."""
    if not isinstance(value, dict):
        return as_text(value)
    return as_text(value.get("label")) or next((str(name) for name, on in value.items() if on is True), "")


def _one_row_an_item(table: Table, numbered: Mapping[str, str]) -> Table:
    columns: dict[str, dict[str, str]] = {}
    for field, name in numbered.items():
        pattern = re.compile(r"(\d+)".join(map(re.escape, column_key(name).split("*", 1))))
        found = {match[1]: column for column in table.columns if (match := pattern.fullmatch(column_key(column)))}
        if not found:
            raise InputError(f"No column matches {quoted(name)}. The file has {listed(table.columns)}.")
        columns[field] = found
    shared = table.cells.select(field for field in FIELDS if field in table.columns and field not in numbered)
    parts = []
    for number in dict.fromkeys(number for found in columns.values() for number in found):
        named = {field: table.require(name.replace("*", number, 1)) for field, name in numbered.items()}
        own = pl.DataFrame(_renamed(table, named))
        # The last HIT of a batch often has fewer items than columns.
        used = own.select(pl.any_horizontal(pl.all() != "")).to_series()
        parts.append(replace(table, cells=own.hstack(shared)).filter(used))
    return Table.joined(parts)


def _from_crowd_kit(table: Table) -> Table:
    label = table.trimmed("label")
    yes_or_no = label.str.to_lowercase().is_in([*TRUTH_OF, ""]).all()
    if table.has("left", "right"):
        won = (label == table.trimmed("left")) | (label == table.trimmed("right"))
        if won.all() or (won.any() and not yes_or_no):
            return _from_comparisons(table, label)
        return replace(table, cells=table.cells.with_columns(same=label))
    if not table.has("task"):
        return table
    task = table.keys("task")
    if not yes_or_no:
        return replace(table, cells=table.cells.with_columns(item=task, rating=label))
    pair = task.str.extract_groups(PAIR_IN_TASK).struct.rename_fields(["left", "right"]).struct.unnest()
    joined = task.str.extract_groups(r"^([^_]+)_([^_]+)$|^([^-]+)-([^-]+)$").struct.unnest()
    pair = pair.with_columns(
        left=pl.coalesce("left", joined["1"], joined["3"]),
        right=pl.coalesce("right", joined["2"], joined["4"]),
    )
    problem = "the task {task} does not name two items. Write it as a|b, or add the columns left and right."
    table.refuse(pair["left"].is_null(), problem, task=task)
    return replace(table, cells=table.cells.with_columns(*pair, same=label))


def _from_comparisons(table: Table, winner: pl.Series) -> Table:
    """Each comparison is a ranking of two candidates."""
    left, right = table.keys("left"), table.keys("right")
    table.refuse((winner != left) & (winner != right), "the label {label} is neither left nor right.", label=winner)
    query = table.find("query", "task")
    shared = pl.DataFrame([table.keys("worker"), table.rows.cast(pl.String).alias("hit")]).with_columns(
        query=table.keys(query) if query else pl.lit("all")
    )
    sides = (
        shared.with_columns(candidate=side, rank=((side != winner).cast(pl.Int8) + 1).cast(pl.String))
        for side in (left, right)
    )
    return Table.joined(replace(table, cells=cells) for cells in sides)
