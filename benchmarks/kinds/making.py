"""What the generators of tables share: vocabularies, skewed draws, and the finished table."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

import polars as pl
from faker import Faker

from benchmarks.lookalikes.making import vocabulary

Choice = TypeVar("Choice")
Row = dict[str, object]


def zipf(rng: Random, choices: Sequence[Choice], flat: float = 10) -> Choice:
    """By Zipf's law, with about `flat` choices that are nearly as common as the first."""
    return choices[min(int(flat * ((1 + len(choices) / flat) ** rng.random() - 1)), len(choices) - 1)]


def faker(rng: Random, locale: str = "en_US") -> Faker:
    made = Faker(locale)
    made.seed_instance(rng.random())
    return made


def language(rng: Random) -> list[str]:
    """English words, and then many rare made-up ones."""
    return [word.title() for word in faker(rng).words(900, unique=True)] + vocabulary(rng, 5000)


def sometimes(rng: Random, chance: float, text: object) -> str:
    return str(text) if rng.random() < chance else ""


def spaced(*parts: str, gap: str = " ") -> str:
    return gap.join(filter(None, parts))


def shuffled(rng: Random, rows: list[Row]) -> pl.DataFrame:
    rng.shuffle(rows)
    return pl.DataFrame([{name: str(cell) for name, cell in row.items()} for row in rows]).select(
        pl.int_range(pl.len()).cast(pl.String).alias("id"), pl.all()
    )
