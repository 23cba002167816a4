"""Phone numbers, e-mail addresses, URLs and coordinates, each in one spelling. All take folded texts."""

import polars as pl

_EXTENSION = r" ?(?:x|ext\.?|extension|#) ?\d{1,6}$"
_DEGREES = r"""([nsew])? ?([-+]?\d{1,3}(?:\.\d+)?) ?°? ?(?:(\d\d?(?:\.\d+)?) ?['′] ?)?(?:([\d.]+) ?(?:"|''|′′) ?)?"""
_PLACE = rf"^(point ?)?[(\[]?{_DEGREES}([ns])?[,;/ ]+{_DEGREES}([ew])?[)\]]?$"


def read_phones(texts: pl.Series) -> pl.Series:
    """The digits, with no extension and none of the zeros that are dialled first. Null if there are too few."""
    number = texts.str.replace(_EXTENSION, "").str.replace(r"\.0$|\(0\)", "").str.replace_all(r"\D", "")
    return number.str.strip_chars_start("0").set(number.str.len_bytes() < 6, None)


def calling_codes(texts: pl.Series) -> pl.Series:
    """The country's code of each number that is written with one. No code is the beginning of another."""
    digits = texts.str.extract(r"^\D*?(?:\+|00) ?([1-9].*)").str.replace_all(r"\D", "")
    return digits.str.extract(r"^([17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})").cast(pl.Int32)


def read_emails(texts: pl.Series) -> pl.Series:
    """The address alone, with no name before it and no +tag."""
    address = texts.str.replace(r"^.*<(.+@.+)>$|^mailto:", "${1}").str.replace(r"\+[^@]*@", "@")
    return address.str.replace_all(r"\s", "")


def read_urls(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(
        r"^(https?://)?(www\d?\.)?|[?&](utm_\w+|fbclid|gclid)=[^&#]*|(/index\.\w+|/)?(#[^/!]*)?$", ""
    )


def read_places(texts: pl.Series) -> pl.DataFrame:
    """`latitude, longitude` in degrees, from decimals or from degrees, minutes and seconds. Null for other text."""

    def angle(first: int) -> pl.Expr:
        before, degrees, minutes, seconds, after = (pl.col(str(first + n)) for n in range(5))
        parts = [part.cast(pl.Float64, strict=False) for part in (degrees, minutes, seconds)]
        size = parts[0].abs() + parts[1].fill_null(0) / 60 + parts[2].fill_null(0) / 3600
        negative = degrees.str.starts_with("-") | pl.coalesce(before, after, pl.lit("")).is_in(["s", "w"])
        return pl.when(negative).then(-size).otherwise(size)

    # Well-known text, POINT (x y), has the longitude first.
    turned = pl.col("1").is_not_null()
    latitude, longitude = (pl.when(turned).then(angle(x)).otherwise(angle(y)) for x, y in ((7, 2), (2, 7)))
    on_earth = (latitude.abs() <= 180) & (longitude.abs() <= 180)
    # A column may hold one of the two angles alone.
    found = texts.str.replace(r"^([-+]?\d+)[.,](\d+)°?$", "${1}.${2} 0").str.extract_groups(_PLACE).struct.unnest()
    return found.select(latitude=pl.when(on_earth).then(latitude), longitude=pl.when(on_earth).then(longitude))
