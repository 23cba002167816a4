"""The rules by which a golden record takes each value from one of its entity's rows.

They are written as `{"price": "least", "street,city,zip": "latest:updated", "*": "source:crm,shop"}`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from labeling.contents.joins import target_of
from labeling.contents.roles import is_truth_like
from labeling.errors import InputError, listed, quoted
from labeling.tables.table import column_key

RULES = {
    "commonest": "The commonest real value",
    "longest": "The longest",
    "least": "The least",
    "greatest": "The greatest",
    "latest": "The latest, by a column of dates",
    "source": "From the first of these sources that has one",
}
OTHERS = "*"


@dataclass(frozen=True)
class Rule:
    columns: tuple[str, ...]
    """Their values come from one row."""
    name: str = "commonest"
    by: tuple[str, ...] = ()
    """The column of dates, or the sources in their order."""


def golden_columns(roles: Mapping[str, str]) -> list[str]:
    """Not those that name a row or hold the truth, nor those that are read as another."""
    aside = ("id", "source", "truth")
    hidden = [name for name, role in roles.items() if role == "ignored" and is_truth_like(name)]
    return [name for name, role in roles.items() if role not in aside and not target_of(role) and name not in hidden]


def golden_rules(written: object, roles: Mapping[str, str], sources: Collection[str] | None = None) -> list[Rule]:
    """A rule for every column. The names of sources are checked if `sources` are given."""
    if not isinstance(written, Mapping) or not all(isinstance(text, str) for pair in written.items() for text in pair):
        raise InputError('Give the golden rules as columns and their rules, such as {"price": "least"}.')
    columns = golden_columns(roles)
    known = {column_key(name): whole for name, role in roles.items() if (whole := target_of(role) or name) in columns}
    rules, ruled = [], set[str]()
    for names, text in written.items():
        if names != OTHERS:
            together = [_column(name, known) for name in ([names] if column_key(names) in known else names.split(","))]
            if twice := ruled.intersection(together):
                raise InputError(f"The column {quoted(min(twice))} has two golden rules.")
            ruled.update(together)
            rules.append(Rule(tuple(dict.fromkeys(together)), *_rule(text, known, sources)))
    default = _rule(written.get(OTHERS, "commonest"), known, sources)
    return rules + [Rule((name,), *default) for name in columns if name not in ruled]


def _column(name: str, known: Mapping[str, str]) -> str:
    if column_key(name) not in known:
        have = listed(list(dict.fromkeys(known.values())))
        raise InputError(f"A golden rule names the column {quoted(name)}, but the golden records have {have}.")
    return known[column_key(name)]


def _rule(text: str, known: Mapping[str, str], sources: Collection[str] | None) -> tuple[str, tuple[str, ...]]:
    name, _, by = (part.strip() for part in text.partition(":"))
    name = name.lower()
    if name not in RULES or bool(by) != (name in ("latest", "source")):
        choices = "commonest, longest, least, greatest, latest:COLUMN or source:FIRST,SECOND"
        raise InputError(f"There is no golden rule {quoted(text)}. Choose from {choices}.")
    if name == "latest":
        return name, (_column(by, known),)
    order = tuple(source.strip() for source in by.split(",") if by)
    if sources is not None and (unknown := [source for source in order if source not in sources]):
        have = f"The sources are {listed(sorted(sources))}." if sources else "There is only one."
        raise InputError(f"A golden rule names the source {quoted(unknown[0])}. {have}")
    return name, order
