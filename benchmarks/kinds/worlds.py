"""Generated tables of no particular kind: each seed draws its own fields, entities, look-alikes and ways of writing.

A scorer that is fitted on a few real tables learns their habits. These show it how many other habits there are.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

import polars as pl

from benchmarks.kinds.making import Row, shuffled, zipf
from benchmarks.lookalikes.making import slip, vocabulary


@dataclass(frozen=True)
class Field:
    draw: Callable[[], str]
    given: float
    """The chance that a row has it."""
    inherited: float
    """The chance that a look-alike has the same value."""
    values: int = 1
    """How many values an entity has, of which a row shows any. With 0, it belongs to the row and says nothing."""
    worded: bool = True


def world(seed: int) -> pl.DataFrame:
    rng = Random(seed)
    fields = [_name(rng), *(_detail(rng) for _ in range(rng.choice([1, 2, 2, 3, 3, 4, 5, 7])))]
    columns, lists = _columns(rng, len(fields)), rng.choice([0, 0, 0, 0, 2, 2, 4])
    writers = [_writer(rng, fields) for _ in range(max(lists, 1))]
    rows, most = list[Row](), int(300 * 6 ** rng.random())
    for entity, (values, sources) in enumerate(zip(_entities(rng, fields), _sources(rng, lists, most), strict=False)):
        for source in sources:
            said = writers[source](values)
            cells = {f"c{place}": " ".join(said[at] for at in parts if said[at]) for place, parts in enumerate(columns)}
            rows.append(cells | {"entity": entity} | ({"source": source} if lists else {}))
        if len(rows) >= most:
            break
    return shuffled(rng, rows)


def _phrase(rng: Random, word: Callable[[], str], fewest: int, most: int) -> Callable[[], str]:
    return lambda: " ".join(word() for _ in range(rng.randint(fewest, most)))


def _name(rng: Random) -> Field:
    """What tells entities apart: a rare word or two, a title of common words, or a brand and a code."""
    rare, common = (partial(zipf, rng, vocabulary(rng, size), flat) for size, flat in ((6000, 3000), (2500, 10)))
    brand = partial(zipf, rng, vocabulary(rng, 30), 3)
    draws = [
        _phrase(rng, rare, 1, 1),
        _phrase(rng, rare, 1, 2),
        _phrase(rng, common, 2, 3),
        _phrase(rng, common, 3, 9),
        lambda: f"{brand()} {rng.choice('ABDKSX')}{rng.randrange(10, 3000)}",
    ]
    return Field(rng.choice(draws), 1, 0)


def _detail(rng: Random) -> Field:
    word = partial(zipf, rng, vocabulary(rng, rng.choice([12, 60, 400, 4000])), rng.choice([2, 10, 100]))
    stock = partial(zipf, rng, [_phrase(rng, word, 1, 4)() for _ in range(rng.choice([3, 10, 40]))], 3)
    top = rng.choice([10, 30, 1000, 1_000_000])
    draw, worded = rng.choice(
        [
            (word, True),
            (stock, True),
            (stock, True),
            (_phrase(rng, word, 1, 5), True),
            (_phrase(rng, word, 2, rng.choice([3, 25])), True),
            (lambda: str(top + rng.randrange(top)), False),
        ]
    )
    values = rng.choice([0, 0, 1, 1, 1, 1, 2, 10])
    return Field(draw, rng.choice([1, 1, 0.9, 0.6, 0.3]), rng.choice([0, 0.5, 0.9, 1]), values, worded)


def _columns(rng: Random, count: int) -> list[list[int]]:
    """The fields of each column. A column may hold several, or all."""
    columns, joined = list[list[int]](), rng.choice([0, 0, 0.4, 1])
    for place in rng.sample(range(count), count) if rng.random() < 0.4 else range(count):
        if not columns or rng.random() >= joined:
            columns.append([])
        columns[-1].append(place)
    return columns


def _entities(rng: Random, fields: list[Field]) -> Iterator[list[list[str]]]:
    """The values of each field. A look-alike keeps some details of an earlier entity, and a part of its name."""
    made, names, imitated = list[list[list[str]]](), set[str](), rng.choice([0, 0.1, 0.3, 0.6])
    while True:
        values = [[field.draw() for _ in range(field.values)] for field in fields]
        if made and rng.random() < imitated:
            model = rng.choice(made)
            values = [model[at] if rng.random() < field.inherited else values[at] for at, field in enumerate(fields)]
            old, new = model[0][0].split(), values[0][0].split()
            kept = rng.randint(0, len(old) * 2 // 3)
            values[0] = [" ".join(old[:kept] + new[min(kept, len(new) - 1) :])]
        if values[0][0] not in names:
            names.add(values[0][0])
            made.append(values)
            yield values


def _sources(rng: Random, lists: int, rows: int) -> Iterator[list[int]]:
    """For each entity, the list of each of its rows. With no lists, a few entities may have very many rows."""
    repeated, mean, is_skewed = rng.choice([0.03, 0.15, 0.5, 0.9]), rng.choice([0.3, 1, 4]), rng.random() < 0.45
    flat, share, again = rng.choice([2, 5, 20]), rng.uniform(0.15, 0.5), rng.choice([0, 0, 0, 0.4])
    for place in range(rows):
        if lists:
            sources = rng.sample(range(lists), rng.randint(2, lists) if rng.random() < max(repeated, 0.15) else 1)
            yield sources + [1] * (rng.random() < again) * rng.randint(1, 3) * (1 in sources)
        elif is_skewed:
            yield [0] * (1 + int(rng.uniform(0.5, 1.5) * share * rows / (place + flat)))
        else:
            yield [0] * (1 + (rng.random() < repeated) * (1 + int(rng.expovariate(1 / mean))))


def _writer(rng: Random, fields: list[Field]) -> Callable[[list[list[str]]], list[str]]:
    """How one list writes an entity: with slips, with words left out or cut short, and now and then a wrong value."""
    slips, dropped, cut, wrong = (rng.choice([0, 0.2, 0.5, 1]) * most for most in (0.4, 0.25, 0.12, 0.12))

    def written(field: Field, values: list[str]) -> str:
        if rng.random() >= field.given:
            return ""
        text = rng.choice(values) if values and (field is fields[0] or rng.random() >= wrong) else field.draw()
        if not field.worded:
            return text
        words = text.split()
        words = [word for word in words if len(words) < 3 or rng.random() >= dropped] or words
        text = " ".join(
            word[:4] if len(words) > 1 and word.isalpha() and rng.random() < cut else word for word in words
        )
        return slip(rng, text) if rng.random() < slips else text

    return lambda values: [written(field, own) for field, own in zip(fields, values, strict=True)]
