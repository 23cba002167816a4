"""Dates in any usual order and language. A part may be missing, and a day may be one that no calendar has."""

import re
from datetime import date, timedelta
from functools import cache

import numpy as np
import polars as pl

from labeling.maths.cells.text import folded

_ENGLISH = "january february march april may june july august september october november december"
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro tr id ru uk bg el ca sl lt lv et hr ar he hi bn th fa"
_LANGUAGES += " sr ms sw ka hy az kk ta te mr ur is mk sq"
_TIME = r"(?:t|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(am|pm)? ?(?:z|utc|gmt|[+-]\d\d:?\d\d)?$"
_FILLERS = r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|of|the|del?|г|года|р|r)\b"
_YEAR = r"(?<y>[12]\d{3})"
_ANY_YEAR = r"(?<y>[12]\d{3}|\d\d)"
_NAMED = r"(?<m>[\pL\pM]{3,})"
_WEEKDAY = r"[\pL\pM]{2,12}(?: feira)?"
_NUMBERED = rf"(?<d>\d\d?) (?<m>\d\d?) {_ANY_YEAR}"
_LAYOUTS = (
    rf"{_YEAR} (?<m>\d\d?|[\pL\pM]{{3,}}) (?<d>\d\d?)(?: {_WEEKDAY})?",
    rf"{_YEAR}(?<m>[01]\d)(?<d>[0-3]\d)",
    _NUMBERED,
    rf"(?:{_WEEKDAY} )?(?<d>\d\d?) ?{_NAMED} ?{_ANY_YEAR}(?: {_WEEKDAY})?",
    rf"{_NAMED} (?<d>\d\d?) {_ANY_YEAR}",
    r"(?<d>[0-3]\d)(?<m>[0-3]\d)(?<y>(?:19|20)\d\d)",
    rf"(?<m>\d\d?|[\pL\pM]{{3,}}) {_YEAR}(?<d>)",
    rf"{_YEAR} (?<m>\d\d?)(?<d>)",
    r"(?<y>1\d{3}|20\d\d|\d\d)(?<m>)(?<d>)",
)
_BUDDHIST_ERA = 543
_ERAS = {"大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民国": 1911}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_ODD = rf"^\d{{5,6}}(\.0)?$|^({'|'.join(_ERAS)})|\b[ivx]+\b|(^|[^\pL\pM])[\pL\pM]+[^\pL\pM]+[\pL\pM]"
"""A spreadsheet's count of days, a date with no century, an era, a Roman month, or two words."""


def read_dates(texts: pl.Series, day_first: bool = True) -> pl.DataFrame:
    """`year, month, day, second` of folded texts. What is not said is 0, and the year is null if this is no date.

    A year of two digits stays so. `either` marks the dates in which the day and the month could be the other way round.
    """
    parts = _parts(texts)
    frame = pl.DataFrame({"text": texts, "year": None, "month": None, "day": None, "either": False})
    frame = frame.cast(dict.fromkeys(("year", "month", "day"), pl.Int32))
    year, month, day, either = (frame[name] for name in ("year", "month", "day", "either"))
    at = parts.str.contains(r"\d").arg_true()
    has_letters = parts.str.contains("[^0-9 ]").any()
    for layout in _LAYOUTS:
        if not len(at):
            break
        # The class of all letters takes longer to compile than a few thousand dates take to read.
        pattern = f"^{layout}$" if has_letters else f"^{layout}$".replace(r"\pL\pM", "a-z")
        fits = parts.gather(at).str.contains(pattern)
        if not fits.any():
            continue
        here, at = at.filter(fits), at.filter(~fits)
        found = parts.gather(here).str.extract_groups(pattern).struct.unnest()
        m, d = _months(found["m"]), found["d"].cast(pl.Int32, strict=False).fill_null(0)
        if layout in (_NUMBERED, _LAYOUTS[5]):
            turned = (d <= 12) & ((m > 12) | (not day_first))
            m, d = d.zip_with(turned, m), m.zip_with(turned, d)
            either.scatter(here, d <= 12)
        year.scatter(here, found["y"].cast(pl.Int32))
        month.scatter(here, m)
        day.scatter(here, d)
    y = pl.col("year")
    return pl.DataFrame([year, month, day, either, _seconds(texts)]).with_columns(
        year=pl.when(pl.col("month") <= 12).then(y - _BUDDHIST_ERA * y.is_between(2400, 2700))
    )


def in_known_forms(texts: pl.Series) -> pl.Series:
    """Folded texts of a column of dates, in which even what would be no date by itself is one."""
    if not len(at := texts.str.contains(_ODD).arg_true()):
        return texts
    at = at.filter(read_dates(texts.gather(at))["year"].is_null())
    return texts.clone().scatter(at, pl.Series(map(_in_known_form, texts.gather(at)), dtype=pl.String))


def _in_known_form(text: str) -> str:
    if re.fullmatch(r"\d{5}(\.0)?", text):
        return str(_SPREADSHEET_EPOCH + timedelta(float(text)))
    if found := re.fullmatch(r"(\d\d)([01]\d)([0-3]\d)", text):
        return "{2} {1} {0}".format(*found.groups()) if int(found[1]) > 31 else text
    if text[:2] in _ERAS:
        return re.sub(r"^.. ?(\d+|元)", lambda year: str(_ERAS[text[:2]] + int(year[1].replace("元", "1"))), text)
    # Of the words only the month matters. The weekday, which may look like one, mostly comes first.
    parts = [_ENGLISH.split()[_ROMAN.index(part)] if part in _ROMAN else part for part in re.split(r"[-\s.,/]+", text)]
    months = [part for part in parts if len(part) > 2 and (part in _english_months() or part in _other_months())]
    kept = [part for part in parts if part.isdigit() or [part] == months[-1:]]
    return " ".join(kept) if len(kept) == 3 else text


def is_day_first(texts: pl.Series) -> bool:
    """Whether 03/04/2020 is in April, going by the dates beside it that can be read in one way only."""
    found = _parts(texts).str.extract_groups(f"^{_NUMBERED}$").struct.unnest().cast(pl.Int32)
    return (found["d"] > 12).sum() >= (found["m"] > 12).sum()


def _parts(texts: pl.Series) -> pl.Series:
    parts = texts.str.replace(_TIME, "").str.replace_all(_FILLERS, " ").str.replace(r"(\d)(?:st|nd|rd|th|er|o)\b", "$1")
    return parts.str.replace_all(r"[-\s.,/'()\[\]年月日년월일]+", " ").str.strip_chars()


def _seconds(texts: pl.Series) -> pl.Series:
    if not texts.str.contains(":", literal=True).any():
        return pl.Series("second", np.zeros(len(texts), np.int32))
    time = texts.str.extract_groups(_TIME).struct.unnest()
    hour, minute, second = (pl.col(part).cast(pl.Int32).fill_null(0) for part in "123")
    hour = pl.when(pl.col("4").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("4") == "pm"))
    return time.select(second=(hour * 60 + minute) * 60 + second).to_series()


def _months(said: pl.Series) -> pl.Series:
    numbers = said.replace("", "0").cast(pl.Int32, strict=False)
    for names in (_english_months, _other_months):
        if numbers.has_nulls():
            numbers = numbers.fill_null(said.replace_strict(names(), default=None, return_dtype=pl.Int32))
    return numbers


@cache
def _english_months() -> dict[str, int]:
    return {name[:size]: month for month, name in enumerate(_ENGLISH.split(), 1) for size in (3, 4, None)}


@cache
def _other_months() -> dict[str, int]:
    from babel.dates import get_month_names

    found = [
        (name, month)
        for language in reversed(_LANGUAGES.split())
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for month, name in get_month_names(width, context, language).items()
    ]
    names = folded(pl.Series([name for name, _ in found])).str.replace(r"^de |^d'|\.$", "")
    return dict(zip(names, (month for _, month in found), strict=True))
