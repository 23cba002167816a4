"""Numbers as they are written: with either decimal mark, a currency or a unit, or as a length of time."""

import re
from fractions import Fraction

import numpy as np
import polars as pl

from labeling.maths.cells.text import rewritten

_UNITS: dict[str, dict[str, float]] = {
    "kg": {"mcg μg": 1e-9, "mg": 1e-6, "g gr": 1e-3, "kg kgs kilo kilos": 1, "t tonnes": 1e3}
    | {"oz ounce ounces": 0.028349523125, "lb lbs pound pounds": 0.45359237},
    "m": {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "mi mile miles": 1609.344}
    | {'in inch inches "': 0.0254, "ft foot feet '": 0.3048, "yd yard yards": 0.9144},
    "m2": {"m2 qm sqm": 1, "ft2 sqft": 0.09290304, "ha": 1e4, "acre acres": 4046.8564224},
    "l": {"ml cc": 1e-3, "cl": 0.01, "dl": 0.1, "l ltr": 1, "floz": 0.0295735295625, "gal gallon gallons": 3.785411784},
    "gb": {"kb": 1e-6, "mb": 1e-3, "gb": 1, "tb": 1e3},
    "w": {"w watt watts": 1, "kw": 1e3},
    "hz": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "v": {"v volt volts": 1, "kv": 1e3},
    "ah": {"mah": 1e-3, "ah": 1},
    "s": {"ms": 1e-3},
    "": {"k": 1e3, "万": 1e4, "million mio mn": 1e6, "亿": 1e8, "billion bn": 1e9, "% pcs": 1},
    "usd": {"$ us$ usd dollar dollars": 1},
    "eur": {"€ eur euro euros": 1},
    "gbp": {"£ gbp": 1},
    "yen": {"¥ jpy cny rmb 円 元": 1},
    "inr": {"₹ inr rs": 1},
    "rub": {"₽ rub руб": 1},
    "krw": {"₩ krw 원": 1},
    "brl": {"r$ brl": 1},
    "pln": {"zl pln": 1},
    "kr": {"kr sek nok dkk": 1},
    **{
        code: {code: 1} for code in ("chf", "cad", "aud", "nzd", "mxn", "zar", "czk", "huf", "try", "aed", "thb", "idr")
    },
}
UNIT = {name: unit for unit, sizes in _UNITS.items() for names in sizes for name in names.split()}
PHYSICAL_UNITS = ("kg", "m", "m2", "l", "gb", "w", "hz", "v", "ah")
SIZE = {name: float(size) for sizes in _UNITS.values() for names, size in sizes.items() for name in names.split()}
_AMOUNT = (
    r"^(?<minus>[-(])?\+?(?<before>[\pL\p{Sc}]*)\.? ?(?<minus_too>-)?"
    r"(?<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?<power>e[-+]\d\d?)?(?<minus_after>-)?"
    r" ?(?<after>(?:fl\.? ?oz|sq\.? ?|[mt]2|[\pL\pM\p{Sc}%\x22'°])*)\.?\)?$"
)
_PREFIXES = {
    "": "",
    "k": "kilo|quilo|chilo|кило|к|千|きろ|킬로",
    "c": "[cz]enti|санти|с|厘|せんち|센티",
    "m": "mill?i|милли|м|毫|みり|밀리",
}
_STEMS = {
    "g": r"gram(?:m?[aeio]?s?|ow)|грамм?\pL*|克|ぐらむ|그램",
    "m": r"met(?:ern?|r[aeio]?)s?|метр\pL*|м|米|めーとる|미터",
    "l": r"lit(?:ern?|r[aeioy]?)s?|литр\pL*|л|升|りっとる|리터",
}
_OTHER_NAMES = {"kg": "кг|公斤", "mg": "мг", "km": "公里", "gb": "гб", "tb": "тб", "mb": "мб", "w": "вт"}
_SYMBOLS = {p + s: f"(?:{_PREFIXES[p]})(?:{_STEMS[s]})" for p in _PREFIXES for s in _STEMS}
_SPELT_UNIT = rf"\d ?(?:(?:{'|'.join(_PREFIXES.values())})(?:{'|'.join(_STEMS.values())})|[гкмт][бг]?|公|вт)"
_ENDS = r"(?:(?<end>[^\pL\pM]|[\p{Han}\p{Hangul}])|$)"
_TO_SYMBOLS = [
    *((rf"(\d) ?(?:{name}){_ENDS}", f"${{1}} {to}${{end}}") for to, name in (*_SYMBOLS.items(), *_OTHER_NAMES.items())),
    # After a year it stands for "year".
    (r"((?:^|\D)\d{1,3}) ?г\b", "${1} g"),
]
_FRACTION = r"(?:\b(\d\d?) )?\b(1/2|[13]/4|[1357]/8)\b"
_SMALL_UNITS = {"kg": "g", "m": "mm", "l": "ml", "gb": "gb", "w": "w", "hz": "mhz", "ah": "mah"}
_IN_TEXT = {
    name: _SMALL_UNITS[unit]
    for name, unit in UNIT.items()
    if unit in _SMALL_UNITS and f"{SIZE[name]:e}"[:8] == "1.000000" and name not in ("t", *_SMALL_UNITS.values())
} | {
    name: small
    for small, names in (("oz", "lb lbs pound pounds ounce ounces"), ("in", "ft foot feet"))
    for name in names.split()
}
"""The unit into which a quantity is turned where it stands among words."""
_QUANTITY = rf"(\d+(?:\.\d+)?) ?({'|'.join(_IN_TEXT)})\b"
_FEW_UNITS = 3
_CLOCK = r"^(?:(?<h>\d+):)?(?<m>\d+):(?<s>\d\d(?:\.\d+)?)$"
_SPELT_TIME = (
    r"^(?:pt)?(?:(?<h>[\d.]+) ?(?:h|hrs?|hours?|std|ч|小时|时间)\.?,? ?)?"
    r"(?:(?<m>[\d.]+) ?(?:m|mins?|minut\w+|мин|分钟?|분|$)\.?,? ?(?:and )?)?"
    r"(?:(?<s>[\d.]+) ?(?:s|secs?|sek|se[cgk][ou]nd\w*|сек|с|秒|초)\.?)?$"
)


def read_amounts(texts: pl.Series, decimal_comma: bool = False, any_unit: bool = False) -> pl.DataFrame:
    """`amount` in the standard `unit`, and the `size` of the unit as written. `step` is what its last digit counts.

    The amount is null if the folded text is no number. `decimal_comma` settles only what 1,234 and 1.234 mean.
    With `any_unit`, a word that is no known unit is passed over.
    """
    texts = rewritten(_with_symbols(texts), r"^\p{Sc}.*m$", [("m$", "mn")])
    # In 129,- the dash stands for no cents, and is no minus.
    texts = rewritten(texts, r"\d[.,]-", [(r"(\d[.,])-+", "${1}00")])
    found = texts.str.extract_groups(_AMOUNT).struct.unnest()
    digits = pl.col("digits").str.replace_all("[ ']", "").str.strip_chars_end(".,")
    grouped = r"^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}$"
    by_commas = digits.str.contains(r",.*[,.]") | (digits.str.contains(grouped) & (not decimal_comma))
    by_points = digits.str.contains(r"\..*,|^\d{1,3}(\.\d{3}){2,}$") | (
        digits.str.contains(r"^[1-9]\d{0,2}\.\d{3}$") & decimal_comma
    )
    digits = pl.when(by_points).then(digits.str.replace_all(r"\.", "")).otherwise(digits)
    digits = pl.when(by_commas).then(digits.str.replace_all(",", "")).otherwise(digits.str.replace(",", "."))
    found = found.with_columns(digits=digits, after=pl.col("after").str.replace_all(r"[. ]", ""))
    units = [pl.col(side).replace_strict(UNIT | {"": ""}, default=None) for side in ("before", "after")]
    size = pl.col("after").replace_strict(SIZE, default=1.0)
    # A unit stands after its number. Before it, as in M12, it would be part of a code.
    is_amount = pl.col("before").is_in(["", *_currencies()]) & (units[1].is_not_null() | any_unit)
    sign = 1 - 2 * pl.coalesce("minus", "minus_too", "minus_after").is_not_null().cast(pl.Int8)
    number = pl.concat_str("digits", "power", ignore_nulls=True).cast(pl.Float64, strict=False)
    amounts = found.select(
        amount=pl.when(is_amount).then(sign * number * size),
        unit=pl.when(units[0] != "").then(units[0]).otherwise(units[1].fill_null("")),
        size=size,
        step=size * 10.0 ** -pl.col("digits").str.extract(r"\.(\d+)").str.len_bytes().fill_null(0).cast(pl.Int32),
    )
    return _with_times(texts, amounts)


def in_one_unit(texts: pl.Series) -> pl.Series:
    """Texts that are `words`, with each kind of quantity in one unit: 1.5 kg is 1500g, and 50 kg is not 50g."""

    def converted(found: re.Match[str]) -> str:
        small = _IN_TEXT[found[2]]
        return f"{float(found[1]) * SIZE[found[2]] / SIZE[small]:.12g}{small}"

    def as_decimal(found: re.Match[str]) -> str:
        return str(int(found[1] or 0) + float(Fraction(found[2])))

    texts = _with_symbols(texts)
    for pattern, change in ((_FRACTION, as_decimal), (_QUANTITY, converted)):
        if len(at := texts.str.contains(pattern).arg_true()):
            texts = texts.clone().scatter(at, [re.sub(pattern, change, text) for text in texts.gather(at)])
    return texts


def has_own_unit(texts: pl.Series) -> bool:
    """Whether most are a number and one of a few words that we do not know, as 120 kcal is."""
    said = texts.str.extract(r"^[-+]?[\d.,]+(?: ([\pL\pM°]+)|([\pL\pM°]{2,}))\.?$", 0).str.replace(r"^[-+\d., ]+", "")
    unknown = said.filter(read_amounts(said.str.replace("^", "1 "))["amount"].is_null()).drop_nulls()
    return 2 * len(unknown) > len(texts) and unknown.n_unique() <= _FEW_UNITS


def with_decimal_points(texts: pl.Series) -> pl.Series:
    """Folded texts of a column that has decimal commas, in which 2.500 is a whole number and 1,250 is not."""
    return texts.str.replace_all(r"\b([1-9]\d{0,2})\.(\d{3})(\D|$)", "${1}${2}${3}").str.replace_all(
        r"(\d),(\d{3})(\D|$)", "${1}.${2}${3}"
    )


def has_decimal_comma(texts: pl.Series) -> bool:
    commas, points = (texts.str.contains(rf"\d[{mark}](\d\d?|\d{{4,}})([^\d.,]|$)").sum() for mark in ",.")
    return commas > points


def _with_symbols(texts: pl.Series) -> pl.Series:
    """Metric units have much the same names everywhere: 2 litros, 2 литра and 2升 are all 2 l."""
    return rewritten(texts, _SPELT_UNIT, _TO_SYMBOLS)


def _currencies() -> list[str]:
    units = list(_UNITS)
    return [name for name, unit in UNIT.items() if unit in units[units.index("usd") :]]


def _with_times(texts: pl.Series, amounts: pl.DataFrame) -> pl.DataFrame:
    at = (amounts["amount"].is_null() & texts.str.contains(r"\d")).arg_true()
    for pattern in (_CLOCK, _SPELT_TIME):
        here = at.filter(texts.gather(at).str.contains(pattern))
        if len(here):
            parts = texts.gather(here).str.extract_groups(pattern).struct.unnest().cast(pl.Float64, strict=False)
            seconds = parts.fill_null(0).to_numpy() @ np.array([3600.0, 60, 1])
            step = np.where(parts["s"].is_null(), 60.0, 1.0)
            said = {"amount": seconds, "unit": "s", "size": 1.0, "step": step}
            amounts = pl.DataFrame([amounts[name].scatter(here, value) for name, value in said.items()])
    return amounts
