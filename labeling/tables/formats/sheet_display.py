"""What calamine's values leave out: zeros that a number format puts in front, early dates, and cells with no value."""

import datetime
import re
import zipfile
from collections import defaultdict
from itertools import chain
from xml.etree import ElementTree

from labeling.tables.values import as_text

PLACE = rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"'
ERROR = re.compile(PLACE + rb'[^>]* t="e"')
# A formula whose result is the empty text has an empty value too, but is marked as text.
NEVER_CALCULATED = re.compile(PLACE + rb'(?![^>]* t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
LITERAL = re.compile(r'\[[^\]]*\]|_.|\\(.)|"([^"]*)"')
BUILT_IN_DATES = {str(number): "d" for number in (14, 15, 16, 17, 22)}
DAY_ZERO = datetime.datetime(1899, 12, 30)


def shown_otherwise(book: zipfile.ZipFile, sheet: str) -> tuple[dict[int, list[tuple[int, str]]], list[str]]:
    """By the row's number, the place and text of each cell that Excel shows otherwise than its value; and notes."""
    about = ElementTree.fromstring(book.read("xl/workbook.xml"))
    cells = book.read(_path_of(book, about, sheet))
    formats = _number_formats(book)
    padded = {style: code for style, code in formats.items() if re.fullmatch(r"0[^.,%Ee/]*", _bare(code))}
    dates = [style for style, code in formats.items() if re.search("[dy]", _bare(code), re.IGNORECASE)]
    shown = defaultdict(list)
    for letters, row, style, digits in _styled(cells, list(padded), rb"\d+"):
        shown[int(row)].append((_column(letters), _in_mask(digits.decode(), padded[style])))
    from_1904 = about.find("{*}workbookPr[@date1904='1']") is not None
    early = _styled(cells, dates, rb"-(?:[1-6]?\d{1,5})(?:\.\d+)?")
    for letters, row, _, days in early:
        moment = DAY_ZERO + datetime.timedelta(days=max(float(days) + 1462 * from_1904, -693_593))
        shown[int(row)].append((_column(letters), as_text(moment)))
    remarks = {
        "Dates before 1900, which Excel cannot show, may be a day out": early,
        "Cells that show an error, such as #N/A, were read as blank": ERROR.findall(cells) if b't="e"' in cells else [],
        "Formulas with no stored result were read as blank. Open the file in Excel and save it": (
            NEVER_CALCULATED.findall(cells) if b"<f" in cells else []
        ),
    }
    return shown, [f"{text}: {_named(found)}." for text, found in remarks.items() if found]


def _path_of(book: zipfile.ZipFile, about: ElementTree.Element, sheet: str) -> str:
    entry = next(entry for entry in about.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = next(other.attrib["Target"] for other in links if other.get("Id") == link).lower()
    return next(name for name in book.namelist() if name.lower() in (target.lstrip("/"), f"xl/{target}"))


def _number_formats(book: zipfile.ZipFile) -> dict[bytes, str]:
    """The format of each style, by its number."""
    if "xl/styles.xml" not in book.namelist():
        return {}
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    own = {one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/*")}
    codes = BUILT_IN_DATES | own
    return {b"%d" % at: codes.get(xf.get("numFmtId", ""), "") for at, xf in enumerate(styles.iterfind("{*}cellXfs/*"))}


def _styled(cells: bytes, styles: list[bytes], value: bytes) -> list[tuple[bytes, ...]]:
    """The column, row, style and value of the numbers in these styles."""
    number = rb'(?: t="n")? s="(%s)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<(?:\w+:)?v>(%s)<' % (b"|".join(styles), value)
    return re.findall(PLACE + number, cells) if styles else []


def _bare(code: str) -> str:
    return LITERAL.sub("", code)


def _in_mask(digits: str, code: str) -> str:
    """2134 in `00000` is 02134, and 21341234 in `00000\\-0000` is 02134-1234."""
    masks = [LITERAL.sub(r"\1\2", part).replace("#", "0") for part in code.split(";")]
    mask = next((mask for mask in masks if mask.count("0") >= len(digits)), "")
    filling = chain("0" * (mask.count("0") - len(digits)), digits)
    return re.sub("0", lambda _: next(filling), mask).strip() or digits


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _named(cells: list[tuple[bytes, ...]]) -> str:
    more = f" and {len(cells) - 3:,} more" if len(cells) > 3 else ""
    return ", ".join((cell[0] + cell[1]).decode() for cell in cells[:3]) + more
