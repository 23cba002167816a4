"""Keeping text from becoming a spreadsheet formula in a CSV file, in a way that reading undoes.

A cell that a spreadsheet would run gets an apostrophe in front. So does one that has apostrophes there
already, which makes the change reversible. Where Excel splits on semicolons it takes our quotes for text, so
a new cell begins after every semicolon and line break, and those places are guarded as well.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

SIGNS = "=+-@\t\r\n"
FORMULA = r"(?:[\t\r\n]|\s*[=+\-@])"
SPLIT, AFTER_SPLIT = r"([;\t\r\n])", r"""('*[" ]*[=+\-@])"""
NEGATIVE_NUMBER = r"^'*-\d+(?:\.\d+)?$"


def _starts_formula(text: pl.Expr, lead: str) -> pl.Expr:
    return text.str.contains(f"^{lead}{FORMULA}") & ~text.str.contains(NEGATIVE_NUMBER)


def is_harmless(lines: bytes, count: int, separator: str = ",") -> bool:
    """Whether `count` whole rows of CSV surely hold neither a formula nor a guard against one.

    Most do, and their bytes show it ten times sooner than their cells would.
    """
    codes = np.frombuffer(lines, np.int8)
    if b"\t" in lines or b"\r" in lines or np.count_nonzero(codes == ord("\n")) != count:
        return False
    if signs := [sign for sign in b"=+-@" if sign in lines]:
        # Spaces, quotes and line ends lie below the comma, and so do the signed bytes of all that is not ASCII.
        opens = (codes <= ord(",")) | (codes == ord(";")) | (codes == min(ord(separator), 127))
        return lines[0] not in signs and not any((opens[:-1] & (codes[1:] == sign)).any() for sign in signs)
    return True


def holding(texts: Mapping[str, str], marks: str) -> list[str]:
    return [name for name, text in texts.items() if any(mark in text for mark in marks)]


def whole_texts(frame: pl.DataFrame) -> dict[str, str]:
    """Each column's cells as one text, which is searched sooner than they are one by one."""
    return {column.name: column.str.join().item() for column in frame if column.dtype == pl.String}


def escape(frame: pl.DataFrame, texts: Mapping[str, str] | None = None) -> pl.DataFrame:
    """`texts` are its `whole_texts`, if those are at hand."""
    texts = texts or whole_texts(frame)
    signed = frame.select(pl.col(holding(texts, SIGNS)).str.contains(f"^'*{FORMULA}").any())
    split = holding({column.name: texts[column.name] for column in signed}, ";\t\r\n")
    text = pl.col([column.name for column in signed if column.item() or column.name in split])
    frame = frame.with_columns(text.str.replace_all(SPLIT + AFTER_SPLIT, "${1}'${2}"))
    return frame.with_columns(pl.when(_starts_formula(text, "'*")).then("'" + text).otherwise(text).name.keep())


def unescape(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(holding(whole_texts(frame), "'"))
    bare = pl.when(_starts_formula(text, "'+")).then(text.str.slice(1)).otherwise(text)
    return frame.with_columns(bare.str.replace_all(f"{SPLIT}'{AFTER_SPLIT}", "${1}${2}"))


def escape_names(names: list[str]) -> list[str]:
    return escape(pl.DataFrame({"name": names}))["name"].to_list()


def unescape_names(names: list[str]) -> list[str]:
    return unescape(pl.DataFrame({"name": names}))["name"].to_list()


def has_bare_formula(frame: pl.DataFrame) -> bool:
    """If so, we did not write the file, and its apostrophes were typed."""
    begun = frame.select(pl.col(holding(whole_texts(frame), SIGNS)).str.contains(f"^{FORMULA}").any())
    signed = pl.col([column.name for column in begun if column.item()])
    return any(column.item() for column in frame.select(_starts_formula(signed, "").any()))
