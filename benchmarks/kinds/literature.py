"""Generated bibliographies. Some papers appear again in a journal, and some columns have one title every year."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import polars as pl

from benchmarks.kinds.making import Row, faker, language, shuffled, sometimes, spaced, zipf
from benchmarks.lookalikes.making import slip, vocabulary

_VENUES = [
    ("CPG Conference", "International Conference on Plant Genetics"),
    ("SSW", "Symposium on Soil and Water"),
    ("J. Crop Res.", "The Journal of Crop Research"),
    ("Trans. Agr. Syst.", "Transactions on Agricultural Systems (TAS)"),
    ("CPG Bulletin", "The CPG Bulletin"),
]
_COLUMNS = ["Editor's Notes", "Book Reviews", "From the Chair", "Guest Editorial", "Author Index"]


class _Paper(NamedTuple):
    title: str
    authors: list[tuple[str, str]]
    venue: tuple[str, str]
    year: int


def _papers(rng: Random, count: int) -> Iterator[_Paper]:
    words, fake = language(rng), faker(rng)
    people = [(fake.first_name(), surname) for surname in vocabulary(rng, count)]
    for _ in range(count):
        title = [zipf(rng, words) for _ in range(rng.randint(3, 8))]
        title.insert(rng.randrange(1, len(title)), rng.choice(["of", "for", "in", "and", "with", "on the"]))
        circle = rng.randrange(count - 12)
        authors = rng.sample(people[circle : circle + 12], rng.choice([1, 2, 2, 3, 3, 4, 6]))
        yield (paper := _Paper(" ".join(title), authors, rng.choice(_VENUES), rng.randint(1994, 2003)))
        if (luck := rng.random()) < 0.09:
            sequel = spaced(*rng.sample(title, len(title) // 2 + 1), *(zipf(rng, words) for _ in range(3)))
            yield _Paper(paper.title if luck < 0.025 else sequel, authors, rng.choice(_VENUES), paper.year + 1)
        elif luck < 0.095:
            column = rng.choice(_COLUMNS)
            yield from (_Paper(column, authors[:1], _VENUES[-1], paper.year + issue // 2) for issue in range(6))


def libraries(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Two well-kept lists, with most papers in both."""
    rng, made = Random(seed), list[Row]()
    for entity, (title, authors, venue, year) in enumerate(_papers(rng, rows // 2)):
        mixed = [spaced(*name) for name in rng.sample(authors, len(authors))]
        short = [spaced(given if rng.random() < 0.85 else f"{given[0]}.", surname) for given, surname in authors]
        titles = spaced(title, sometimes(rng, 0.05, "(Abstract)")), slip(rng, title) if rng.random() < 0.05 else title
        for source, names in enumerate((mixed, short)):
            if rng.random() < 0.9:
                cells = {"title": titles[source], "authors": ", ".join(names), "venue": venue[source], "year": year}
                made.append({"entity": entity, "source": source} | cells)
    return shuffled(rng, made)


def citations(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """A well-kept list, and a larger scraped one that names a paper many times and mixes its fields up."""
    rng, made = Random(seed), list[Row]()
    for entity, (title, authors, venue, year) in enumerate(_papers(rng, rows // 2)):
        names, is_listed = [f"{given[0]} {surname}" for given, surname in authors], entity < rows // 6
        cells = {"title": title, "authors": ", ".join(names), "venue": venue[0], "year": year}
        made += [{"entity": entity, "source": 0} | cells] * is_listed
        for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 8]) if is_listed else 1):
            place = venue[1][: rng.randint(8, 40)]
            garbled = [
                slip(rng, slip(rng, title)),
                title.rsplit(" ", 2)[0],
                f"{names[-1]}, {title}",
                f"{title}. {place}",
            ]
            cells = {
                "title": rng.choice(garbled) if rng.random() < 0.45 else title,
                "authors": ", ".join(names[: rng.choice([1, 3, 4, 9, 9])]),
                "venue": rng.choice(["", "", venue[0], f"Proceedings of the {place}"]),
                "year": sometimes(rng, 0.45, year),
            }
            made.append({"entity": entity, "source": 1} | cells)
    return shuffled(rng, made)
