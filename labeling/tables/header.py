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
CODE = re.compile(r"\d|\w@\w|://")
LOWER_CASE_WORDS = re.compile(r"[a-z_ ]+")


def header_row(head: Head) -> int:
    numbers = list(head)
    sizes = {number: sum(1 for cell in row if cell.strip()) for number, row in head.items()}
    if max(sizes.values()) == 1:
        return _list_header(head)
    header = _below_the_title(head, sizes)
    if (sign := heading_sign(head, header)) < 0:
        raise _maybe_none(head, header)
    for later in numbers[:TITLE_ROWS]:
        # A title as wide as the table, such as a few labelled facts, shows only by the gap below it.
        if later > header and later - 1 not in head and not sign and heading_sign(head, later) > 0:
            raise _either(head, header, later)
    return header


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
    if sign or set_apart or 2 * sizes[narrow] <= usual:
        raise _either(head, narrow, full)
    return narrow


def heading_sign(head: Head, number: int) -> int:
    """1 if the row reads like headings for the rows below it, -1 if it reads like one of them, and else 0."""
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
    if words_over_codes > codes_over_codes / 2 or _alone_in_lower_case(row, below):
        return 1
    return -1 if not words_over_codes and (codes_over_codes or 2 * repeats >= len(row)) else 0


def _shape(code: str) -> str:
    """What the values of one column share: `C12` and `C7` are both `C0`."""
    if "@" in code or "://" in code:
        return "@"
    return "0" if re.match(r"\W*\d", code) else re.sub(r"\d+", "0", code[:100])


def _alone_in_lower_case(row: Row, below: Sequence[Row]) -> bool:
    lower = [bool(LOWER_CASE_WORDS.fullmatch("".join(cells))) for cells in (row, *below)]
    return lower[0] and not any(lower[1:])


def _list_header(head: Head) -> int:
    first = next(iter(head))
    for number in list(head)[:TITLE_ROWS]:
        if number - 1 not in head and "".join(head[number]).strip().lower() in LISTS:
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
