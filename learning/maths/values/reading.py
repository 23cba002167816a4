"""Each type's values in one spelling, with the parts by which they are compared."""

from collections.abc import Callable

import numpy as np
import polars as pl

from labeling.maths.cells.amounts import has_decimal_comma, has_own_unit, in_one_unit, read_amounts, with_decimal_points
from labeling.maths.cells.companies import without_legal_form
from labeling.maths.cells.contacts import calling_codes, read_emails, read_phones, read_places, read_urls
from labeling.maths.cells.dates import in_known_forms, is_day_first, read_dates
from labeling.maths.cells.text import rewritten, with_numerals, words
from labeling.maths.cells.types import SAMPLE

Habits = dict[str, float]
"""How a column writes its values, as concluded from all of them. A reader fills in what it is not given."""

_TIME_UNITS = np.array([1e-3, 1, 60])
_NEARLY_ALL = 0.9
_MILLION = 1e6
"""A bare number beside $5M is not in millions."""
_NO_CODE = rf"^(0+|x{{2,}}|9{{6,}}|\pL{{0,3}}({'|'.join(f'{digit}{{8,}}' for digit in range(10))}))$"
_DOORS = (
    (r"\b(?:apartment|apt|appt|flat|unit|suite|ste|n|no|nr|number|m|lok|д|дом|кв) (\d)", "${1}"),
    (r"\b(?:apartment|apt|flat|unit|suite|ste) (\pL\b)", "${1}"),
    (r"(\d) ?(?:丁目|番地?|号室?|号楼|栋|单元|室|번지|o\b)", "${1} "),
    *((f"{numeral}丁目", f"{n} ") for n, numeral in enumerate("一二三四五六七八九", 1)),
    (r"(\d)o(\pL)\b", "${1} ${2}"),
    (r"(\d) ?bis\b", "${1}b"),
    (r"(\d) ?ter\b", "${1}c"),
    (" +$| ( )", "${1}"),
)
"""The words that stand beside the numbers of houses and flats, and that many leave out."""
_NO_ADDRESS = r"^(no-?e?-?mail|none|unknown|n/?a|dummy|x{2,})@.*"


def _name(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    return words(texts).to_frame("text")


def _address(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    return rewritten(words(texts.str.replace_all("/", " ")), r"\d| \pL\b", _DOORS).to_frame("text")


def _text(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    if texts.str.contains(r"\d[.,']").any():
        texts = texts.str.replace_all(r"(\d)'( |$)", "${1}ft${2}")
        if _decimal_comma(texts, habits):
            texts = with_decimal_points(texts)
    return in_one_unit(with_numerals(words(texts))).to_frame("text")


def _company(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    return without_legal_form(with_numerals(words(texts))).to_frame("text")


def _url(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    return read_urls(texts).str.replace_all(r"[^\pL\pM\d]+", " ").str.strip_chars().to_frame("text")


def _email(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    return read_emails(texts).str.replace(_NO_ADDRESS, "").to_frame("text")


def _code(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    # Spreadsheets drop the zeros at the front of a number, and add .0 at its end.
    code = texts.str.replace(r"^(\d+)\.0$", "$1").str.replace_all(r"[^\pL\pM\d+#]", "").str.strip_chars_start("#")
    # Among codes that have digits, a word such as "pending" is none, in whatever language.
    has_digit = code.str.contains(r"\d")
    if habits.setdefault("digits", int(has_digit.sum()) >= _NEARLY_ALL * int((code != "").sum())):
        code = code.set(~has_digit, "")
    return code.str.replace(_NO_CODE, "").str.strip_chars_start("0").to_frame("text")


def _phone(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    countries = calling_codes(texts)
    # Numbers of the column's own country are mostly written without its code.
    home = int(habits.setdefault("country", countries.drop_nulls().mode().min() or 0))  # type: ignore[arg-type]
    digits = read_phones(texts)
    digits = digits.zip_with((countries != home).fill_null(True), digits.str.strip_prefix(str(home)))
    return pl.DataFrame(
        {"text": digits.str.strip_chars_start("0").str.replace(_NO_CODE, ""), "parsed": digits.is_not_null()}
    )


def _date(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    if "day_first" not in habits:
        habits["day_first"] = is_day_first(texts)
    dates = read_dates(in_known_forms(texts), bool(habits["day_first"]))
    year, month, day, second = (pl.col(part) for part in ("year", "month", "day", "second"))
    # A year of two digits goes into the century that the column's other years suggest.
    middle = int(habits.setdefault("year", dates.select(year.filter(year >= 100).median()).item() or 1985))
    whole = pl.when(year < 100).then(middle - 50 + (year - middle + 50) % 100).otherwise(year)
    text = pl.concat_str(
        whole,
        pl.when(month > 0).then((month * 100 + day).cast(pl.String).str.zfill(4)).otherwise(pl.lit("")),
        pl.when(second > 0).then(pl.format(" {}", second)).otherwise(pl.lit("")),
    )
    return dates.with_columns(text=text, year=whole, parsed=year.is_not_null(), no_century=year < 100)


def _decimal_comma(texts: pl.Series, habits: Habits) -> bool:
    if "decimal_comma" not in habits:
        habits["decimal_comma"] = has_decimal_comma(texts)
    return bool(habits["decimal_comma"])


def _number(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    if "own_unit" not in habits:
        habits["own_unit"] = has_own_unit(texts.filter(texts != "").gather_every(len(texts) // SAMPLE + 1))
    habits.setdefault("plus", int(texts.str.starts_with("+").sum()) > len(texts) / 5)
    amounts = read_amounts(texts, _decimal_comma(texts, habits), bool(habits["own_unit"]))
    amount = amounts["amount"].to_numpy()
    with_unit = amounts.filter(pl.col("amount").is_not_null() & (pl.col("unit") != ""))
    times = with_unit.filter(pl.col("unit") == "s")["amount"]
    seconds = habits.setdefault("seconds", times.median() if 2 * len(times) > len(with_unit) else 0)  # type: ignore[arg-type]
    size = habits.setdefault("size", with_unit.filter(pl.col("size") < _MILLION)["size"].mode().min() or 1)  # type: ignore[arg-type]
    # A bare number is in the column's usual unit. Among times it is in the one that makes it an ordinary time.
    scale = np.full(len(amount), float(size))
    if seconds > 0:
        scale = _TIME_UNITS[np.abs(np.log(np.abs(amount[:, None]) * _TIME_UNITS / seconds + 1e-9)).argmin(axis=1)]
    scale = np.where(((amounts["unit"] == "") & (amounts["size"] == 1)).fill_null(False), scale, 1)
    amounts = amounts.with_columns(pl.col("amount", "step") * scale, parsed=pl.col("amount").is_finite())
    spread = amounts.select(pl.col("amount").quantile(0.9) - pl.col("amount").quantile(0.1)).item()
    habits.setdefault("spread", spread if spread and np.isfinite(spread) else 0)
    rounded = pl.col("amount").round(0) if seconds > 1 else pl.col("amount").round_sig_figs(15)
    text = pl.concat_str(rounded.cast(pl.String).str.strip_suffix(".0"), pl.lit(" "), pl.col("unit").replace("s", ""))
    return amounts.with_columns(text=text.str.strip_chars())


def _coordinates(texts: pl.Series, habits: Habits) -> pl.DataFrame:
    text = pl.format("{} {}", pl.col("latitude").round(5), pl.col("longitude").round(5))
    return read_places(texts).with_columns(text=text, parsed=text.is_not_null())


READERS: dict[str, Callable[[pl.Series, Habits], pl.DataFrame]] = {
    "person": _name,
    "company": _company,
    "address": _address,
    "date": _date,
    "number": _number,
    "phone": _phone,
    "email": _email,
    "url": _url,
    "code": _code,
    "coordinates": _coordinates,
    "text": _text,
    "page": _text,
}
"""From folded texts to a frame with their `text`. Where `parsed` is there and not true, the value is mere words."""
