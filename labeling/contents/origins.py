"""Each file is a source, with its own id column and its own names for the columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import PurePath

import polars as pl
from anyascii import anyascii

from labeling.contents.correspondence import SAMPLE_ROWS, corresponding, name_the_same
from labeling.contents.joins import JOINED, parts_of, run_together, target_of
from labeling.contents.roles import (
    ID_NAMES,
    Roles,
    check_joins,
    column_with,
    columns_with,
    guess_roles,
    role_notes,
    secret_notes,
)
from labeling.errors import InputError, listed, quoted
from labeling.tables.table import Table, column_key

LONGEST_NAME = 100
_ENDINGS = re.compile(r"(?i)(\.[a-z]\w{0,7})?(\.(gz|zip))?$")
_ID_LIKE = re.compile(
    r"(?i:(^|[\W_])(id|no|nr|num|number|key|ref|reference|sku|code|uuid|guid|pk|numero|codigo|codice|kod|nomer)([\W_]|$)"
    r"|(nr|nummer|bianhao|fanhao|beonho)\.?$|#|^n ?deg)|[a-z]I[dD]$"
)
"""In a name that is written in Latin letters."""
_SERIAL = r"^\p{L}{0,6}[-_ ]?(\d{1,18})$"
_UUID = r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$"
_LEAST_ROWS, _WIDEST_GAP = 10, 3
# These tell what a thing is, and are the same in every list.
_FACTS = re.compile(
    r"(?i)phone|tel|mobil|handy|zip|post|street|house|haus|model|part|ssn|soc|tax|steuer|vat|pass|bar|seri"
)


@dataclass(frozen=True)
class Origin:
    """A source that came as a file of its own."""

    name: str
    id_column: str
    """Blank if its rows are numbered."""
    columns: list[str]


@dataclass(frozen=True)
class Layout:
    """The columns of all the files so far."""

    roles: Roles = field(default_factory=dict)
    origins: tuple[Origin, ...] = ()
    notes: tuple[str, ...] = ()
    """What was guessed about the last file."""

    def respelled(self, table: Table) -> Table:
        """The table, with the columns that are known already under their known spelling."""
        spelled = {column_key(name): name for name in self.roles}
        return replace(table, cells=table.cells.rename(lambda name: spelled.get(column_key(name), name)))

    def sources_in(self, table: Table, name: str) -> pl.Series:
        """Each row's source: what the source column says, or else the file's name."""
        column = column_with(self.roles, "source")
        parts = [part for part in parts_of(self.roles).get(column, []) if part in table.columns]
        return table.trimmed(parts[0]).replace("", name) if parts else pl.repeat(name, len(table), eager=True)

    def with_source(
        self, name: str, table: Table, earlier: pl.DataFrame, told: Mapping[str, str], *, is_alone: bool = False
    ) -> "Layout":
        """Take in a new source. `earlier` is a sample of the cells so far, and `told` may join their columns too.

        Only in a file that `is_alone` does a column called `source` tell the rows' sources unasked.
        """
        check_source_name(name)
        if name in [origin.name for origin in self.origins]:
            raise InputError(f"Two sources are called {quoted(name)}. Give each a name of its own.")
        table = self.respelled(table)
        spelled = {column_key(column): column for column in (*self.roles, *table.columns)}
        named = {spelled.get(column_key(column)) or table.require(column): role for column, role in told.items()}
        said = {column: role for column, role in named.items() if column in table.columns and not target_of(role)}
        joins = {c: JOINED + spelled.get(column_key(to), to) for c, role in named.items() if (to := target_of(role))}
        own = guess_roles(table, self._defaults(table, said, joins, is_alone) | said)
        roles = self._beside(own, said) | joins
        origin = Origin(name, column_with(own, "id"), table.columns)
        notes = role_notes(own, told)
        if origin.id_column not in (*said, "") and column_key(origin.id_column) not in ID_NAMES:
            notes.append(f"The ids are taken from {quoted(origin.id_column)}.")
        if self.origins:
            settled = {*named, *map(target_of, joins.values())}
            proposed = self._proposed(roles, origin, table.cells, earlier, settled)
            roles = _following(roles | proposed)
            notes += _join_notes(proposed)
            self._check_blocks(roles, origin)
        check_joins(roles)
        return Layout(roles, (*self.origins, origin), tuple(notes))

    def with_more(self, place: int, table: Table, told: Mapping[str, str]) -> "Layout":
        """Take in more rows of a source. They may have further columns, and those that are known keep their role."""
        origin, said = self.origins[place], {table.require(column): role for column, role in told.items()}
        if origin.id_column:
            table.require(origin.id_column)
        if column_with(said, "id") not in ("", origin.id_column):
            had = f"are in the column {quoted(origin.id_column)}" if origin.id_column else "are row numbers"
            raise InputError(f"The ids of {quoted(origin.name)} {had} already.")
        joins = {name: role for name, role in said.items() if target_of(role) and name not in self.roles}
        known = {name: "ignored" for name in table.columns if name in (*self.roles, *joins)}
        own = guess_roles(table, known | {name: role for name, role in said.items() if name not in known})
        own = {name: "ignored" if role == "id" else role for name, role in own.items()}
        roles = self._beside(own | said, said) | joins
        origin = replace(origin, columns=list(dict.fromkeys([*origin.columns, *table.columns])))
        if block := column_with(self.roles, "block"):
            table.require(next((part for part in parts_of(roles)[block] if part in table.columns), block))
        check_joins(roles)
        notes = secret_notes([name for name in columns_with(own, "model") if name not in said])
        return Layout(roles, (*self.origins[:place], origin, *self.origins[place + 1 :]), tuple(notes))

    def _defaults(self, table: Table, said: Roles, joins: Roles, is_alone: bool) -> Roles:
        """A first column such as `sku` or `Customer No` is the id."""
        defaults = {column: "ignored" for column in [table.find("source")] if column and not is_alone}
        if "id" in said.values() or table.find(*ID_NAMES):
            return defaults
        found = id_like(table, *(origin.id_column for origin in self.origins))
        return defaults | ({found: "id"} if found and found not in (*joins, *said) else {})

    def _beside(self, own: Roles, said: Roles) -> Roles:
        """A known column keeps its role, and a second block or truth is read as the first."""
        roles = dict(self.roles)
        for name, role in own.items():
            if name not in roles:
                first = column_with(self.roles, role) if role in ("block", "source", "truth") else ""
                roles[name] = JOINED + first if first else role
            elif name in said and role not in (roles[name], "id"):
                if roles[name] != "id":
                    raise InputError(f"The column {quoted(name)} is {roles[name]} already, so it cannot be {role}.")
                roles[name] = role
        return roles

    def _proposed(
        self, roles: Roles, origin: Origin, cells: pl.DataFrame, earlier: pl.DataFrame, settled: set[str]
    ) -> Roles:
        old, new = _content(earlier, roles), _content(cells, roles)
        found = corresponding(old, new, settled)
        # A town is little like a whole address, but much like the town that an earlier source gave to it.
        pieces = [name for name in self._pieces() if name in earlier.columns]
        left_over = [name for name in new.columns if name not in (*found, *found.values(), *old.columns, *pieces)]
        if pieces and left_over:
            more = corresponding(earlier.select(pieces).head(SAMPLE_ROWS), new.select(left_over), settled)
            found |= {name: target_of(roles[to]) for name, to in more.items() if name in left_over}
        # What is hidden from workers does not join what they see.
        proposed = {name: JOINED + to for name, to in found.items() if roles[name] != "model" or roles[to] == "model"}
        for theirs in dict.fromkeys(other.id_column for other in self.origins):
            are_codes = theirs and origin.id_column and column_key(theirs) not in ID_NAMES
            if are_codes and name_the_same(old, earlier[theirs], new, cells[origin.id_column]):
                return proposed | {origin.id_column: JOINED + theirs, theirs: "shown"}
        return proposed

    def _pieces(self) -> list[str]:
        """The columns that make up another together with others of their source."""
        joins = [{name: target_of(self.roles[name]) for name in origin.columns} for origin in self.origins]
        pieces = (name for own in joins for name, whole in own.items() if whole and [*own.values()].count(whole) > 1)
        return list(dict.fromkeys(pieces))

    def _check_blocks(self, roles: Roles, origin: Origin) -> None:
        if block := column_with(roles, "block"):
            parts = set(parts_of(roles)[block])
            for source in (*self.origins, origin):
                if not parts.intersection(source.columns):
                    raise InputError(f"{quoted(source.name)} has no column for the block, {quoted(block)}.")


def id_like(table: Table, *likely: str) -> str:
    """A column that has another value in every row, and says nothing else of it.

    That is one of these, or one of which two things hold: it comes first, it has a name such as `sku` or `Kundennr`,
    and its values are serial numbers.
    """

    def is_key(name: str) -> bool:
        is_first, is_named = name == table.columns[0], bool(_ID_LIKE.search(latin := anyascii(name)))
        if _FACTS.search(latin) or not (is_first or is_named):
            return False
        return (is_first and is_named) or _are_serial(table.trimmed(name))

    names = chain((name for name in likely if name in table.columns), filter(is_key, table.columns))
    return next((ids.name for ids in map(table.trimmed, names) if ids.n_unique() == len(ids) and (ids != "").all()), "")


def _are_serial(cells: pl.Series) -> bool:
    """Numbers that a system counted out, with few gaps, or UUIDs."""
    if len(cells) < _LEAST_ROWS:
        return False
    numbers = cells.str.extract(_SERIAL).cast(pl.Int64, strict=False)
    if numbers.has_nulls():
        return bool(cells.str.contains(_UUID).all())
    return bool((numbers.sort().diff() <= _WIDEST_GAP).sum() > len(numbers) / 2)


def source_name(file_name: str) -> str:
    """A file's name without its ending."""
    name = PurePath(file_name.replace("\\", "/")).name
    return "".join(filter(str.isprintable, _ENDINGS.sub("", name, count=1) or name))[:LONGEST_NAME].strip()


def check_source_name(name: str) -> None:
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or name != name.strip():
        raise InputError(f"{quoted(name)} cannot name a source. Use a line of 1 to {LONGEST_NAME} characters.")


def _content(cells: pl.DataFrame, roles: Roles) -> pl.DataFrame:
    """Those of the columns that say what a row is, as they are read."""
    content = columns_with(roles, "shown", "model", "image", "block")
    held = {name: [part for part in parts if part in cells.columns] for name, parts in parts_of(roles).items()}
    return pl.DataFrame({name: run_together(cells.head(SAMPLE_ROWS), held[name]) for name in content if held[name]})


def _following(roles: Roles) -> Roles:
    """A column that was read as one which now joins another follows it there."""
    return {
        name: roles[to] if target_of(roles.get(to := target_of(role), "")) else role for name, role in roles.items()
    }


def _join_notes(proposed: Roles) -> list[str]:
    wholes = dict.fromkeys(filter(None, map(target_of, proposed.values())))
    read = [f"{listed(columns_with(proposed, JOINED + whole))} as {quoted(whole)}" for whole in wholes]
    shared = [
        f"The ids in {quoted(name)} are the same in both, so they count too."
        for name in columns_with(proposed, "shown")
    ]
    return [f"Columns that correspond are read as one: {'; '.join(read)}."] * bool(read) + shared
