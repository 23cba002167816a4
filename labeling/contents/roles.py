"""What each column of an items file is for: as the requester says, and otherwise as we guess."""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from labeling.contents.confidential import confidential_columns
from labeling.contents.joins import JOINED, target_of
from labeling.errors import InputError, listed, quoted
from labeling.tables.grid import UNNAMED
from labeling.tables.reader import Source, preview
from labeling.tables.table import Table, column_key

ROLES = {
    "shown": "Shown to workers, and learnt from",
    "image": "Shown as a picture",
    "model": "Learnt from, but not shown",
    "id": "Your id for the item",
    "block": "Block: only items of one block can match",
    "source": "Source: the list that the item came from",
    "truth": "True entity, to score results against",
    "ignored": "Ignored",
}
SINGLE = ("id", "block", "source", "truth")

Roles = dict[str, str]
"""Each column, by its name in the file and in the file's order, and its role."""

SAMPLE = 200
# Pages may come in any order, so it takes more of them to see that names repeat.
PAGES_SAMPLE = 1000
ID_NAMES = ("id", "item_id", "record_id", "rec_id", "unique_id", "row_id", "_id")
TRUTH_LIKE = re.compile(
    r"entit(y|ies)(_?id|_confidence|_size|_\d+)?|(ground_?)?truth|gold|(true|gold)_(id|entity|cluster|label)"
    r"|cluster(_?id)?|annotation_\d+"
)
PICTURE_URL = r"(?i)^https?://\S+\.(jpe?g|png|gif|webp|avif)(\?\S*)?$"
PICTURE_NAME = re.compile(r"(image|img|photo|picture|thumbnail)(_?(url|link))?")


def told_roles(**columns: str | Iterable[str] | None) -> Roles:
    """From options such as `id="Ref", ignored=["notes", "date"]`."""
    told: Roles = {}
    for role, names in columns.items():
        for name in filter(None, [names] if isinstance(names, str) else names or ()):
            if told.setdefault(column_key(name), role) != role:
                raise InputError(f"The column {quoted(name)} cannot be both {told[column_key(name)]} and {role}.")
    return told


def sample_of(source: Source) -> Table:
    """The first rows of a file: enough for `guess_roles` to guess as it would from all of them."""
    sample = preview(source, SAMPLE)
    return preview(source, PAGES_SAMPLE) if sample.has("name", "url") else sample


def checked_roles(table: Table, told: Mapping[str, str]) -> Roles:
    given = {table.require(name): role for name, role in told.items()}
    for name, role in given.items():
        if target := target_of(role):
            given[name] = JOINED + table.require(target)
        elif role not in ROLES:
            raise InputError(f"The role of {quoted(name)} is {quoted(role)}. Choose from {', '.join(ROLES)}.")
    for role in SINGLE:
        if len(names := columns_with(given, role)) > 1:
            raise InputError(f"Only one column can be the {role}, not {listed(names)}.")
    return given


def check_joins(roles: Roles) -> None:
    for name, role in roles.items():
        if (target := target_of(role)) and target not in roles:
            raise InputError(f"{quoted(name)} cannot be read as {quoted(target)}, since there is no such column.")
        if target and (roles[target] == "id" or target_of(roles[target])):
            raise InputError(f"{quoted(name)} cannot be read as {quoted(target)}, which is an id or read as another.")


def guess_roles(table: Table, told: Mapping[str, str] | None = None) -> Roles:
    """A role for every column. Those in `told` are checked and kept."""
    given = checked_roles(table, told or {})
    sample = table.head(SAMPLE)
    guesses = {
        "id": _id_column(sample),
        "block": _block_column(table.head(PAGES_SAMPLE)),
        "source": sample.find("source"),
    }
    for role, column in guesses.items():
        if column and role not in given.values():
            given.setdefault(column, role)
    secret = confidential_columns(table.cells, (name for name in table.columns if name not in given))
    roles = {name: given.get(name) or _content_role(name, sample.cells[name], name in secret) for name in table.columns}
    check_joins(roles)
    return roles


def is_role(role: str) -> bool:
    return role in ROLES or bool(target_of(role))


def columns_with(roles: Mapping[str, str], *wanted: str) -> list[str]:
    return [name for name, role in roles.items() if role in wanted]


def column_with(roles: Mapping[str, str], role: str) -> str:
    """The one column with this role, or the empty string."""
    return next(iter(columns_with(roles, role)), "")


def is_truth_like(name: str) -> bool:
    return bool(TRUTH_LIKE.fullmatch(column_key(name)))


def role_notes(roles: Roles, told: Mapping[str, str] | None = None) -> list[str]:
    """The guesses that a user would want to hear of."""
    said = {column_key(name) for name in told or ()}
    guessed = {name: role for name, role in roles.items() if column_key(name) not in said}
    notes = [] if column_with(roles, "id") else ["There is no id column, so the items are numbered from 1."]
    if (block := column_with(guessed, "block")) and column_key(block) != "block":
        notes.append(f"The pages are split into blocks by {quoted(block)}: only pages of one name can match.")
    if hidden := [name for name in guessed if is_truth_like(name)]:
        notes.append(f"Neither shown nor learnt from, as it looks like the truth: {listed(hidden)}.")
    return notes + secret_notes(columns_with(guessed, "model"))


def secret_notes(columns: list[str]) -> list[str]:
    note = "Hidden from workers, as it looks like national ids, card or bank numbers or passwords"
    return [f"{note}: {listed(columns)}. It is still learnt from."] if columns else []


def _id_column(sample: Table) -> str | None:
    column = sample.find(*ID_NAMES)
    if column and column_key(column) != "id":
        ids = sample.trimmed(column)
        return column if ids.is_unique().all() and (ids != "").all() else None
    return column


def _block_column(sample: Table) -> str | None:
    """`block`, or else the name that a list of web pages was searched for: many pages share it."""
    if sample.has("block") or not sample.has("name", "url"):
        return sample.find("block")
    names, urls = sample.trimmed("name"), sample.trimmed("url")
    keys = {column_key(name) for name in sample.columns if not is_truth_like(name)}
    are_pages = "text" in keys or keys <= {"id", "name", "url", "title", "snippet", "rank"}
    shared = (names != "").all() and names.n_unique() * 5 <= urls.n_unique()
    return sample.find("name") if are_pages and (shared or (names.n_unique() == 1 and "text" in keys)) else None


def _content_role(name: str, cells: pl.Series, is_secret: bool) -> str:
    key = column_key(name)
    # Neighbouring ids are often duplicates, so a spare id or a data frame's index would leak the answer.
    if is_truth_like(name) or key in ("id", "unnamed:_0") or name.startswith(UNNAMED):
        return "ignored"
    if is_secret:
        return "model"
    filled = cells.filter(cells != "")
    pattern = r"^https?://\S+$" if PICTURE_NAME.fullmatch(key) else PICTURE_URL
    return "image" if len(filled) and filled.str.contains(pattern).all() else "shown"
