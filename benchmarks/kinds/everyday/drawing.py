"""What the everyday tables share: seeded draws, the damage done to cells, and the finished table."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, timedelta
from functools import cache
from random import Random
from string import digits
from types import SimpleNamespace as Thing
from typing import Protocol

import polars as pl

from benchmarks.kinds.making import Choice, Row, shuffled, sometimes
from benchmarks.lookalikes.making import slip

Entities = Iterator[list[Row]]
_MASKS = {"#": digits, "?": "ABCDEFGHJKLMNPRSTUVWXY"}


class Maker(Protocol):
    __name__: str

    def __call__(self, rows: int, *, seed: int = 0) -> pl.DataFrame: ...


@cache
def listed(text: str) -> tuple[str, ...]:
    """The items of "a|b|c"."""
    return tuple(item.strip() for item in text.split("|"))


@cache
def paired(text: str) -> tuple[tuple[str, ...], ...]:
    """The items of "a=b|c=d", each split in turn."""
    return tuple(tuple(item.split("=")) for item in listed(text))


def plain(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def slug(text: str) -> str:
    return re.sub("[^a-z0-9]", "", plain(text).lower())


def but(thing: Thing, **changes: object) -> Thing:
    return Thing(**vars(thing) | changes)


def named(columns: str, *cells: object) -> Row:
    return dict(zip(listed(columns), cells, strict=True))


class Draw(Random):
    """The random choices behind one table of about `rows` rows."""

    def __init__(self, seed: str, rows: int) -> None:
        super().__init__(seed)
        self.rows = rows
        self.attempts = range(20 * rows)
        self._taken: set[Hashable] = set()

    def fresh(self, *key: Hashable) -> bool:
        """Claims the key. One made of what every row shows keeps different entities visibly different."""
        free = key not in self._taken
        self._taken.add(key)
        return free

    def population(
        self,
        new: Callable[[], Thing],
        key: Callable[[Thing], Hashable],
        relative: Callable[[Thing], Thing] | None = None,
        related: float = 0,
    ) -> Iterator[Thing]:
        """Things of distinct keys. The share `related` is drawn as relatives of earlier ones."""
        made: list[Thing] = []
        for _ in self.attempts:
            thing = relative(self.choice(made)) if relative and made and self.chance(related) else new()
            if self.fresh(key(thing)):
                made.append(thing)
                yield thing

    def chance(self, chance: float) -> bool:
        return self.random() < chance

    def maybe(self, chance: float, text: object, otherwise: object = "") -> str:
        return sometimes(self, chance, text) or str(otherwise)

    def among(self, *choices: object) -> str:
        return str(self.choice(choices))

    def one(self, choices: str) -> str:
        return self.choice(listed(choices))

    def skewed(self, choices: Sequence[Choice]) -> Choice:
        return choices[int(len(choices) * self.random() ** 2)]

    def mixed(self, choices: Sequence[Choice]) -> list[Choice]:
        return self.sample(choices, len(choices))

    def count(self, *weights: float) -> int:
        """1, 2, 3 and so on, by these weights."""
        return self.choices(range(1, len(weights) + 1), weights)[0]

    def some(self, choices: Sequence[Choice], *weights: float) -> list[Choice]:
        return self.sample(choices, self.count(*weights))

    def copies(self, second: float, further: float = 0.35, most: int = 8) -> range:
        """An entity's rows, by the chance of a second one and of each further one."""
        size = 1 + self.chance(second)
        while 1 < size < most and self.chance(further):
            size += 1
        return range(size)

    def long_tail(self, shape: float, most: int) -> range:
        return range(min(most, int(self.paretovariate(shape))))

    def code(self, mask: str) -> str:
        """A digit for each # and a capital for each ?."""
        return "".join(self.choice(_MASKS[mark]) if mark in _MASKS else mark for mark in mask)

    def day(self, year: int, years: int = 1) -> date:
        return date(year, 1, 1) + timedelta(self.randrange(365 * years))

    def later(self, day: date, least: int, most: int) -> date:
        return day + timedelta(self.randint(least, most))

    def typo(self, text: str, chance: float = 0.1) -> str:
        return slip(self, text) if self.chance(chance) else text

    def recased(self, text: str, chance: float = 0.12) -> str:
        return self.maybe(chance, self.among(text.upper(), text.lower()), text)

    def reworded(self, text: str, swaps: str, chance: float = 0.5) -> str:
        """Makes each swap of whole words in "long=short|long=short" by this chance."""
        for old, new in paired(swaps):
            if old in text and self.chance(chance):
                text = re.sub(rf"\b{re.escape(old)}(?!\w)", new, text)
        return text

    def exported(self, row: Row, losing: str, chance: float, null: str = "", capitals: float = 0) -> Row:
        """Each column in `losing` is null by this chance, and some rows are all in capitals."""
        if self.chance(capitals):
            row = {column: str(cell).upper() for column, cell in row.items()}
        return row | {column: null for column in listed(losing) if self.chance(chance)}


def table(most: int | None = None) -> Callable[[Callable[[Draw], Entities]], Maker]:
    """Turns a stream of entities, each a list of rows, into a maker. `most` rows are all a small vocabulary bears."""

    def maker(entities: Callable[[Draw], Entities]) -> Maker:
        def make(rows: int, *, seed: int = 0) -> pl.DataFrame:
            draw, made = Draw(f"{entities.__name__} {seed}", min(rows, most or rows)), list[Row]()
            for entity, mentions in enumerate(entities(draw)):
                for row in mentions:
                    made.append({"entity": entity} | {name: " ".join(str(cell).split()) for name, cell in row.items()})
                if len(made) >= draw.rows:
                    break
            return shuffled(draw, made)

        # functools.wraps would also pass off the stream's signature as the maker's.
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(make, attribute, getattr(entities, attribute))
        return make

    return maker
