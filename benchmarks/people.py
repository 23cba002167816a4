"""Generated person rows with known duplicates, for tables of any size."""

import numpy as np
import polars as pl

_SYLLABLES = [
    onset + vowel + coda
    for onset in ["", "b", "ch", "d", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "t", "v", "w"]
    for vowel in "aeiou"
    for coda in ["", "", "l", "n", "r", "s"]
]


def made_up_words(rng: np.random.Generator, count: int, vocabulary: int) -> pl.Series:
    """Made-up words, a few of them common and most of them rare, as names are."""
    parts = pl.Series(_SYLLABLES)
    first, second, third = (parts.gather(rng.integers(len(parts), size=vocabulary)) for _ in range(3))
    words = (first + second + third.set(pl.Series(rng.random(vocabulary) < 0.6), "")).str.to_titlecase()
    chance = 1 / (np.arange(vocabulary) + 10)
    return words.gather(rng.choice(vocabulary, count, p=chance / chance.sum()))


def _numbers(rng: np.random.Generator, count: int, low: int, high: int) -> pl.Series:
    return pl.Series(rng.integers(low, high, count)).cast(pl.String)


def _people(rng: np.random.Generator, count: int) -> pl.DataFrame:
    """Distinct people. About a third share their surname and address with another."""
    homes = pl.DataFrame(
        {
            "surname": made_up_words(rng, count, 50_000),
            "street": _numbers(rng, count, 1, 400)
            + " "
            + made_up_words(rng, count, 20_000)
            + pl.Series(rng.choice([" Street", " Road", " Avenue", " Lane"], count)),
            "city": made_up_words(rng, count, 2000),
            "postcode": _numbers(rng, count, 10_000, 100_000),
        }
    )
    home = np.where(rng.random(count) < 0.2, rng.integers(count, size=count), np.arange(count))
    return homes[home].select(
        made_up_words(rng, count, 3000).alias("given_name"),
        pl.all(),
        born=pl.Series(rng.integers(-15_000, 15_000, count)).cast(pl.Date).cast(pl.String),
        phone=_numbers(rng, count, 200, 1000) + "-" + _numbers(rng, count, 1_000_000, 10_000_000),
        entity=pl.int_range(count).cast(pl.String),
    )


def mistyped(rng: np.random.Generator, cells: pl.Series, rate: float, *, slips_only: bool = False) -> pl.Series:
    """Cells that lost a letter, had two swapped, or else were left blank or hold another row's value."""
    cell = pl.first()
    at = (pl.lit(pl.Series(rng.random(len(cells)))) * (cell.str.len_chars() - 1)).cast(pl.Int64)
    head, letter, tail = cell.str.slice(0, at), cell.str.slice(at, 1), cell.str.slice(at + 2)
    following = cell.str.slice(at + 1, 1)
    fault = pl.lit(pl.Series(rng.random(len(cells)) / rate))
    changed = (
        pl.when(fault < 0.3)
        .then(head + following + tail)
        .when(fault < 0.6)
        .then(head + following + letter + tail)
        .when(pl.lit(slips_only))
        .then(cell)
        .when(fault < 0.85)
        .then(pl.lit(""))
        .when(fault < 1)
        .then(cell.gather(rng.permutation(len(cells))))
        .otherwise(cell)
    )
    return cells.to_frame().select(changed.alias(cells.name)).to_series()


def people(rows: int, *, duplicates: float = 0.3, faults: float = 0.25, seed: int = 0) -> pl.DataFrame:
    """A share of `duplicates` among the rows repeat a person, with `faults` in that share of their cells."""
    rng = np.random.default_rng(seed)
    originals = _people(rng, rows - int(rows * duplicates))
    copies = originals[rng.integers(len(originals), size=rows - len(originals))]
    copies = copies.with_columns(mistyped(rng, column, faults) for column in copies.drop("entity"))
    table = pl.concat([originals, copies])[rng.permutation(rows)]
    return table.select(pl.int_range(rows).cast(pl.String).alias("id"), pl.all())
