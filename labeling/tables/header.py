"""Which of a file's first rows is its header. Where a guess could cost a row of data, the user is asked instead."""

import re
import statistics
from collections.abc import Mapping, Sequence

from labeling.errors import InputError, quoted

Row = Sequence[str]
Head = Mapping[int, Row]
"""The first rows that are not blank, by their numbers."""

HEAD_ROWS = 60
TITLE_ROWS = 12
UNNAMED = "unnamed column"
# The tables of one column that the manual describes.
LISTS = ("name", "query", "candidate", "url")
CODE = re.compile(r"\d|\w@|://")
LOWER_CASE_WORDS = re.compile(r"[a-z_ ]+")


def header_row(head: Head) -> int:
    sizes = {number: sum(1 for cell in row if cell.strip()) for number, row in head.items()}
    if max(sizes.values()) == 1:
        return _list_header(head)
    header = _below_the_title(head, sizes)
    if (sign := heading_sign(head, header)) < 0:
        raise _maybe_none(head, header)
    if not sign and (rival := _rival(head, header)):
        raise _either(head, header, rival)
    return header


def header_notes(head: Head, header: int) -> list[str]:
    """What the user should know of a guess that was not in doubt enough to ask."""
    if header > min(head):
        return [f"Row {_shown(head, header)} was taken as the header, and the rows above it as a title."]
    is_list = max(map(len, head.values())) == 1
    if names_a_list(head[header]) if is_list else heading_sign(head, header) > 0:
        return []
    return [f"Row {_shown(head, header)} was taken as the header. If it is data, set the header to none."]


def _rival(head: Head, header: int) -> int | None:
    """A title may be as wide as the table. The header then stands after a gap, or right above the first id."""
    first_cells = {number: row[:1] for number, row in head.items()}
    # It takes a few rows to show what the data is like.
    for later in list(head)[:-3][:TITLE_ROWS]:
        stands_out = later - 1 not in head or (later <= header + 2 and _sign_of_cells(first_cells, later) > 0)
        if later > header and stands_out and _sign_of_cells(head, later) > 0:
            return later
    return None


def _below_the_title(head: Head, sizes: Mapping[int, int]) -> int:
    """The first row that fills the table's width, or a narrower one above it, since a column may have no heading."""
    usual = max(2, statistics.median_low(list(sizes.values())[len(sizes) // 2 :]))
    full = next(number for number, size in sizes.items() if size >= usual)
    # One cell above three or more is a title, and cannot be a header.
    narrow = next(number for number, size in sizes.items() if size > 1 or usual == 2)
    sign = heading_sign(head, full)
    if narrow == full or sign < 0 or heading_sign(head, narrow) > 0:
        return narrow
    slim = all(size <= max(2, usual / 2) for number, size in sizes.items() if number < full)
    set_apart = full - 1 not in head
    if slim + set_apart + sign >= 2:
        return full
    if sign or set_apart or 2 * sizes[narrow] <= usual or len(head[narrow]) < usual:
        raise _either(head, narrow, full)
    return narrow


def heading_sign(head: Head, number: int) -> int:
    """1 if the row reads like headings for the rows below it, -1 if it reads like one of them, and else 0."""
    lower = [bool(LOWER_CASE_WORDS.fullmatch("".join(row))) for at, row in head.items() if at >= number]
    return 1 if lower[0] and not any(lower[1:]) else _sign_of_cells(head, number)


def _sign_of_cells(head: Head, number: int) -> int:
    row = head[number]
    below = [other for at, other in head.items() if at > number and other != row]
    words_over_codes = codes_over_codes = repeats = 0
    for at, cell in enumerate(cell.strip() for cell in row):
        column = [text for other in below if at < len(other) and (text := other[at].strip())]
        if cell and column and CODE.search(cell):
            codes_over_codes += _shape(cell) in map(_shape, column)
        elif cell and column:
            words_over_codes += all(map(CODE.search, column))
            repeats += cell in column
    if words_over_codes > codes_over_codes / 2:
        return 1
    return -1 if not words_over_codes and (codes_over_codes or repeats) else 0


def _shape(code: str) -> str:
    """What the values of one column share: `C12` and `C7` are both `C0`."""
    if "@" in code or "://" in code:
        return "@"
    return "0" if re.match(r"\W*\d", code) else re.sub(r"\d+", "0", code[:100])


def names_a_list(row: Row) -> bool:
    return "".join(row).strip().lower() in LISTS


def _list_header(head: Head) -> int:
    first = next(iter(head))
    for number in list(head)[:TITLE_ROWS]:
        if number - 1 not in head and names_a_list(head[number]):
            return number
    if heading_sign(head, first) > 0:
        return first
    raise _maybe_none(head, first, " If each line holds several columns, set the separator.")


def _shown(head: Head, number: int) -> str:
    return f"{number} ({quoted(', '.join(cell.strip() for cell in head[number] if cell.strip()))})"


def _maybe_none(head: Head, number: int, more: str = "") -> InputError:
    return InputError(
        f"Is row {_shown(head, number)} a header, or data like the rows below it? Set the header to the number of "
        f"the row that names the columns, or to none if no row does.{more}"
    )


def _either(head: Head, upper: int, lower: int) -> InputError:
    return InputError(
        f"Is the header row {_shown(head, upper)} or row {_shown(head, lower)}? Set the header to {upper} or {lower}."
    )
