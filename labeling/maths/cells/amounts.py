"""Numbers as they are written: with either decimal mark, a currency or a unit, or as a length of time."""

import re

import numpy as np
import polars as pl

_UNITS: dict[str, dict[str, float]] = {
    "kg": {"mg": 1e-6, "g gr gram grams gramm г": 1e-3, "kg kgs kilo kilos kilogram kilograms кг": 1, "t tonnes": 1e3}
    | {"oz ounce ounces": 0.028349523125, "lb lbs pound pounds": 0.45359237},
    "m": {"mm мм": 1e-3, "cm см": 0.01, "m meter meters metre metres м": 1, "km км": 1e3, "mi mile miles": 1609.344}
    | {'in inch inches "': 0.0254, "ft foot feet '": 0.3048, "yd yard yards": 0.9144},
    "l": {"ml cc мл": 1e-3, "cl": 0.01, "dl": 0.1, "l ltr liter liters litre litres л": 1, "floz": 0.0295735295625}
    | {"gal gallon gallons": 3.785411784},
    "gb": {"kb": 1e-6, "mb": 1e-3, "gb": 1, "tb": 1e3},
    "w": {"w watt watts": 1, "kw": 1e3},
    "hz": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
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
PHYSICAL_UNITS = ("kg", "m", "l", "gb", "w", "hz")
SIZE = {name: float(size) for sizes in _UNITS.values() for names, size in sizes.items() for name in names.split()}
_AMOUNT = (
    r"^(?<minus>[-(])?\+?(?<before>[\pL\p{Sc}]*)\.? ?(?<minus_too>-)?"
    r"(?<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?<power>e[-+]\d\d?)?(?:[.,]-)?"
    r" ?(?<after>(?:fl\.? ?oz|[\pL\p{Sc}%\x22'])*)\.?\)?$"
)
_SMALL_UNITS = {"kg": "g", "m": "mm", "l": "ml", "gb": "gb", "w": "w", "hz": "mhz"}
_METRIC = [
    name for name, unit in UNIT.items() if unit in _SMALL_UNITS and f"{SIZE[name]:e}"[:8] == "1.000000" and name != "t"
]
_QUANTITY = re.compile(rf"(\d+(?:\.\d+)?) ?({'|'.join(_METRIC)})\b")
_CLOCK = r"^(?:(?<h>\d+):)?(?<m>\d+):(?<s>\d\d(?:\.\d+)?)$"
_SPELT_TIME = (
    r"^(?:pt)?(?:(?<h>[\d.]+) ?(?:h|hrs?|hours?|std)\.?,? ?)?(?:(?<m>[\d.]+) ?(?:m|mins?|minutes?|minuten)\.?,? ?)?"
    r"(?:(?<s>[\d.]+) ?(?:s|secs?|sek|seconds?)\.?)?$"
)


def read_amounts(texts: pl.Series, decimal_comma: bool = False) -> pl.DataFrame:
    """`amount` in the standard `unit`, and the `size` of the unit as written. `step` is what its last digit counts.

    The amount is null if the folded text is no number. `decimal_comma` settles only what 1,234 and 1.234 mean.
    """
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
    is_amount = pl.col("before").is_in(["", *_currencies()]) & units[1].is_not_null()
    sign = 1 - 2 * (pl.col("minus").is_not_null() | pl.col("minus_too").is_not_null()).cast(pl.Int8)
    number = pl.concat_str("digits", "power", ignore_nulls=True).cast(pl.Float64, strict=False)
    amounts = found.select(
        amount=pl.when(is_amount).then(sign * number * size),
        unit=pl.when(units[0] != "").then(units[0]).otherwise(units[1]),
        size=size,
        step=size * 10.0 ** -pl.col("digits").str.extract(r"\.(\d+)").str.len_bytes().fill_null(0).cast(pl.Int32),
    )
    return _with_times(texts, amounts)


def in_one_unit(texts: pl.Series) -> pl.Series:
    """Texts that are `words`, with each kind of metric quantity in one unit: 1.5 kg is 1500g, and 50 kg is not 50g."""

    def converted(found: re.Match[str]) -> str:
        small = _SMALL_UNITS[UNIT[found[2]]]
        return found[0] if found[2] == small else f"{float(found[1]) * SIZE[found[2]] / SIZE[small]:.12g}{small}"

    others = "|".join(name for name in _METRIC if name not in _SMALL_UNITS.values())
    at = texts.str.contains(rf"\d ?({others})\b").arg_true()
    return (
        texts.clone().scatter(at, [_QUANTITY.sub(converted, text) for text in texts.gather(at)]) if len(at) else texts
    )


def has_decimal_comma(texts: pl.Series) -> bool:
    commas, points = (texts.str.contains(rf"\d[{mark}](\d\d?|\d{{4,}})([^\d.,]|$)").sum() for mark in ",.")
    return commas > points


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
