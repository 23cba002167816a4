"""Comparing values that are more than words: codes, phone numbers, e-mail addresses, dates, amounts and places."""

from collections.abc import Callable

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from learning.maths.values.likeness import Likeness, edits, ramp, strings
from learning.maths.values.reading import Habits

Measure = Callable[[Ints, Ints], Likeness]
"""Compares the values at these places."""

_LOCAL_DIGITS = 7
_METRES_IN_A_DEGREE = 111_195
_LONGEST_CODE = 200


def _codes(values: pl.DataFrame, habits: Habits) -> Measure:
    cut = values["text"].str.head(_LONGEST_CODE)
    texts, lengths = strings(cut), cut.str.len_chars().to_numpy().astype(np.float32)

    def compare(one: Ints, other: Ints) -> Likeness:
        distance, shorter = edits(texts[one], texts[other]).clip(1), np.minimum(lengths[one], lengths[other])
        longer = np.maximum(lengths[one], lengths[other])
        alike = (1 - 1.5 * distance / longer).clip(0)
        nested = (distance == longer - shorter) * ramp(shorter, 2, 6)
        return Likeness(alike, np.maximum(alike, nested), {"code": ramp(alike, 0.9, 0.4) * (1 - nested / 2)})

    return compare


def _phones(values: pl.DataFrame, habits: Habits) -> Measure:
    """One may have a country or an area code that the other leaves out."""
    tail = values["text"].str.tail(15)
    numbers, lengths = tail.cast(pl.Int64, strict=False).fill_null(0).to_numpy(), tail.str.len_bytes().to_numpy()
    as_codes = _codes(values.select(pl.col("text").str.tail(9)), habits)

    def compare(one: Ints, other: Ints) -> Likeness:
        found, shorter = as_codes(one, other), np.minimum(lengths[one], lengths[other]).astype(np.int64)
        same = (shorter >= _LOCAL_DIGITS) & ((numbers[one] - numbers[other]) % 10**shorter == 0)
        found.put(same, Likeness(np.float32(0.99), np.float32(1), {"code": np.float32(0)}))  # type: ignore[arg-type, dict-item]
        return found

    return compare


def _emails(values: pl.DataFrame, habits: Habits) -> Measure:
    """Strangers share a domain, so it counts only where the names before it are alike."""
    whole = _codes(values, habits)
    names = _codes(values.select(pl.col("text").str.replace("@.*", "")), habits)
    name = values["text"].str.replace("@.*", "").rank("dense").to_numpy()
    is_whole = values["text"].str.contains("@").to_numpy()

    def compare(one: Ints, other: Ints) -> Likeness:
        alike = whole(one, other).alike
        before = np.where(name[one] == name[other], 1, names(one, other).alike)
        alike = np.where(is_whole[one] & is_whole[other], before * (0.7 + 0.3 * alike), alike)
        alike = np.maximum(alike, ramp(whole(one, other).alike, 0.8, 0.95) * 0.85)
        return Likeness(alike, alike, {"code": ramp(alike, 0.85, 0.4)})

    return compare


def _dates(values: pl.DataFrame, habits: Habits) -> Measure:
    year, month, day = (values[part].fill_null(0).to_numpy() for part in ("year", "month", "day"))
    either, no_century = (values[flag].fill_null(False).to_numpy() for flag in ("either", "no_century"))
    digits = strings(values["text"].str.head(8))

    def compare(one: Ints, other: Ints) -> Likeness:
        years = year[one] - year[other]
        years = np.where(no_century[one] | no_century[other], (years + 50) % 100 - 50, years)
        has_month, has_day = (np.minimum(part[one], part[other]) > 0 for part in (month, day))
        days = np.abs(
            365.25 * years + 30.44 * has_month * (month[one] - month[other]) + has_day * (day[one] - day[other])
        )
        alike = 0.8 * ramp(np.log1p(days), np.log(2000), 0)
        slips = np.where(has_day, edits(digits[one], digits[other]), 8)
        alike = np.maximum(alike, np.select([slips == 1, slips == 2], [0.75, 0.35]))
        turned = (years == 0) & has_day & (month[one] == day[other]) & (day[one] == month[other])
        alike[turned] = np.where(either[one] | either[other], 0.97, 0.85)[turned]
        alike[days == 0] = np.where(has_day, 0.97, 0.85)[days == 0]
        far = ramp(np.log1p(days), np.log(30), np.log(3650)) * ~turned * np.where(slips == 1, 0.4, 1)
        return Likeness(alike, np.where(days == 0, 1, alike), {"distance": far})

    return compare


def _amounts(values: pl.DataFrame, habits: Habits) -> Measure:
    amount, step = (values[part].fill_null(0).to_numpy() for part in ("amount", "step"))
    unit = values["unit"].fill_null("").replace("", None).rank("dense").fill_null(0).to_numpy()
    is_whole, is_time = amount == np.round(amount), habits["seconds"] > 1

    def compare(one: Ints, other: Ints) -> Likeness:
        gap = np.abs(amount[one] - amount[other])
        size = np.maximum(np.abs(amount[one]), np.abs(amount[other]))
        share = gap / np.minimum(size, 2 * habits["spread"] or np.inf).clip(1e-300)
        other_unit = (unit[one] != unit[other]) & (unit[one] > 0) & (unit[other] > 0)
        share[other_unit] = 1
        alike = 0.9 * _nearness(share, 0.5, 0.001)
        # One may be the other rounded, as 2.2 lb is 1 kg.
        rounded = (gap <= np.maximum(step[one], step[other]) / 2 + is_time) & (gap < 0.03 * size) & ~other_unit
        alike[rounded] = np.where(gap == 0, 0.99, 0.95)[rounded]
        counted = is_whole[one] & is_whole[other] & ~rounded & (not is_time)
        return Likeness(
            alike, alike, {"distance": (1 - _nearness(share, 0.5, 0.02)) * ~rounded, "number": counted * 1.0}
        )

    return compare


def _places(values: pl.DataFrame, habits: Habits) -> Measure:
    north, east = (values[part].fill_null(0).to_numpy() for part in ("latitude", "longitude"))

    def compare(one: Ints, other: Ints) -> Likeness:
        across = ((east[one] - east[other] + 180) % 360 - 180) * np.cos(np.radians((north[one] + north[other]) / 2))
        metres = _METRES_IN_A_DEGREE * np.hypot(north[one] - north[other], across)
        alike = 0.99 * _nearness(metres, 20_000, 10)
        return Likeness(alike, alike, {"distance": 1 - _nearness(metres, 5000, 100)})

    return compare


def _nearness(gap: Floats, far: float, near: float) -> Floats:
    return ramp(np.log(gap.clip(near / 2)), np.log(far), np.log(near))


MEASURES: dict[str, Callable[[pl.DataFrame, Habits], Measure]] = {
    "code": _codes,
    "phone": _phones,
    "email": _emails,
    "date": _dates,
    "number": _amounts,
    "coordinates": _places,
}
