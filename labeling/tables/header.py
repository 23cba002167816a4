"""Which of a file's first rows is its header. A row is taken only on evidence, and otherwise the user is asked."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from labeling.errors import InputError, quoted
from labeling.tables.cells import UNSURE

Head = Mapping[int, Sequence[str]]
"""The first rows that are not blank, by their numbers."""

HEAD_ROWS = 200
TITLE_ROWS = 12
# One sign, such as a name in lower case, is something that a row of data may show by chance.
ENOUGH = 2
# Among fewer, any value is the odd one out in some way, so only its case counts.
FEW_VALUES = 4
# The columns by which the manual's tables are known. Those tables must open even if they hold nothing but words.
LAYOUTS = ("id", "id entity", "name", "url", "query", "query candidate", "left right", "worker item", "worker task")
CODE = re.compile(r"\d|\w@|://")
# An e-mail address or link, a number, and letters before a longer number than a heading has.
CODE_STYLES = ("@|://", r"^\W*\d", r"\d{3}")
# A few short words, perhaps numbered; and a number, date, short code, e-mail address or link.
LABEL = re.compile(r"[^\s\d@,]{1,30}(?: [^\s\d]{1,20}){0,3} ?\d{0,3}")
FIGURES = re.compile(r"\A(?:\D{0,4}\d.{0,24}|\D{0,8}\d\S{0,24})\Z|\w@|://")


class HeaderQuestion(InputError):
    """The file does not show which row is its header. A page can offer the likely answers."""

    def __init__(self, message: str, *answers: int | str) -> None:
        super().__init__(message)
        self.answers = answers


def header_row(head: Head) -> tuple[int, list[str]]:
    """Its number, and a note if rows stand above it or the evidence was only just enough."""
    sizes = {number: len(_filled(head[number])) for number in list(head)[:TITLE_ROWS]}
    above = {number: max((sizes[at] for at in sizes if at < number), default=0) for number in sizes}
    starts = [at for place, at in enumerate(sizes) if place < 3 or sizes[at] > above[at] or at - 1 not in head]
    signs = {at: found for at in starts if (found := heading_signs(head, at)) >= ENOUGH}
    widest = max(sizes, key=sizes.__getitem__)
    best = max(signs, key=lambda at: (min(sizes[at], 3), signs[at]), default=0)
    if not best or (sizes[best] == 1 and sizes[widest] > 2):
        raise HeaderQuestion(
            f"Is row {_shown(head, widest)} a header, or data like the rows below it? Set the header to the number "
            "of the row that names the columns, or to none if no row does. If its cells look wrong, set the separator.",
            *sorted({next(iter(head)), widest}),
            "none",
        )
    if not above[best]:
        note = f"Row {_shown(head, best)} was taken as the header. If it is data, set the header to none."
        return best, [note] * (signs[best] == ENOUGH)
    is_apart, is_narrow = best - 1 not in head, above[best] <= max(2, sizes[best] / 2)
    is_list = sizes[best] == 1 and documented(head[best])
    is_title = is_apart or is_narrow if above[best] < sizes[best] else is_apart and is_list
    if not is_title or signs[best] < max(*signs.values(), ENOUGH + (not is_apart)):
        upper = max((at for at in sizes if at < best), key=sizes.__getitem__)
        raise HeaderQuestion(
            f"Is the header row {_shown(head, upper)} or row {_shown(head, best)}? "
            f"Set the header to {upper} or {best}, or to none if both are data.",
            upper,
            best,
            "none",
        )
    return best, [f"Row {_shown(head, best)} was taken as the header, and the rows above it as a title."]


def heading_signs(head: Head, number: int) -> int:
    """How many signs set this row apart from the rows below it. A cell that fits its column counts against it."""
    row, signs, fits, ours = head[number], 0, 0, documented(head[number])
    below = [other for at, other in head.items() if at > number]
    # Files that were joined end to end repeat their header, but a table of mere words may repeat any row.
    if len(_filled(row)) > 1 and (ours or any(CODE.search(cell) for other in below for cell in other[:50])):
        below = [other for other in below if other != row]
    for place, cell in enumerate(cell.strip()[:100] for cell in row[:50]):
        values = [value[:100] for value in _filled([other[place] for other in below if place < len(other)])]
        if cell in values or (CODE.search(cell) and style(cell) in map(style, values)):
            fits = min(max(fits + 1, 3 if CODE.search(cell) else 2), 5)
        elif values and LABEL.fullmatch(cell) and cell.lower() not in (*UNSURE, "unknown"):
            signs += _unlike(cell, values, is_list=len(row) == 1)
        # `ID` is also Idaho, and `id` Indonesian.
        if ours == {cell.lower()} == {"id"} and 2 * sum(len(v) == 2 and v.isalpha() for v in values) >= len(values):
            ours = set()
    return signs - fits + ENOUGH * len(ours)


def _unlike(cell: str, values: list[str], *, is_list: bool) -> int:
    """A label above figures, or above a few categories, is enough. A trait that hardly any value has is one sign."""
    are_categories = not is_list and len(values) > 30 and min(Counter(values).values()) > 1
    if not CODE.search(cell) and (are_categories or all(map(FIGURES.search, values))):
        return ENOUGH
    if len(values) < FEW_VALUES and _case(cell) in map(_case, values):
        return 0
    uses = Counter(word for text in (cell, *values) for word in set(text.split()))
    is_new = {text: all(uses[word] == 1 for word in text.split()) for text in (cell, *values)}
    traits: list[Callable[[str], object]] = [style, str.isalpha, *[is_new.get] * is_new[cell]]
    odd = sum(2 * (1 + list(map(trait, values)).count(trait(cell))) ** 2 <= len(values) for trait in traits)
    # An odd value is often odd in several ways, so they count as one. A list under `supplier` has no other column.
    return min(odd, ENOUGH if is_list and cell.islower() and cell.isalpha() else 1)


def _case(cell: str) -> tuple[bool, bool]:
    return cell.islower(), cell.isupper()


def style(cell: str) -> str:
    """What the values of one column share: `C12` and `C7` are both `C0`, and words go by their case."""
    if not CODE.search(cell):
        return "a" if cell.islower() else "A" if cell.isupper() else "Aa" if cell.istitle() else "Aa a"
    return next((kind for kind in CODE_STYLES if re.search(kind, cell)), re.sub(r"\d+", "0", cell[:100]))


def documented(row: Sequence[str]) -> set[str]:
    """Its cells that make it the header of a table in the manual. `Block` is a surname, so that one's case counts."""
    names = {cell.strip().lower() for cell in row}
    return {"block", "source"}.intersection(row).union(*filter(names.issuperset, map(str.split, LAYOUTS)))


def _filled(cells: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))


def _shown(head: Head, number: int) -> str:
    return f"{number} ({quoted(', '.join(_filled(head[number])))})"
