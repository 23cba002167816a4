"""Generated records, web pages and names, with their truth in the column `entity` or `rank`."""

from collections.abc import Callable

import numpy as np
import polars as pl

from benchmarks.people import made_up_words, mistyped, people

SEED = 11
"""No method was tuned on it."""
PAGES_A_NAME, PEOPLE_A_NAME = 100, 8
WORDS_A_PAGE, OWN_WORDS_A_PAGE, WORDS_A_PERSON = 400, 25, 80
CANDIDATES = 10


def records(count: int) -> pl.DataFrame:
    return people(count, seed=SEED)


def pages(count: int) -> pl.DataFrame:
    """Search results for namesakes: common words, and a few that belong to the person."""
    rng = np.random.default_rng(SEED)
    block = np.arange(count) // PAGES_A_NAME
    person = block * PEOPLE_A_NAME + rng.zipf(1.6, count) % PEOPLE_A_NAME
    names = _full_names(rng, int(block[-1]) + 1).gather(block)
    lives = made_up_words(rng, (int(person.max()) + 1) * WORDS_A_PERSON, 500_000)
    picked = person[:, None] * WORDS_A_PERSON + rng.integers(WORDS_A_PERSON, size=(count, OWN_WORDS_A_PAGE))
    common = made_up_words(rng, count * WORDS_A_PAGE, 50_000).str.to_lowercase()
    own, filler = (words.reshape((count, -1)).arr.join(" ") for words in (lives.gather(picked.ravel()), common))
    return pl.DataFrame(
        {
            "id": np.arange(count),
            "block": names,
            "url": "https://" + made_up_words(rng, count, 5000).str.to_lowercase() + ".example/",
            "text": names + " " + own + ". " + filler,
            "entity": person,
        }
    )


def names(queries: int) -> pl.DataFrame:
    """Each query's candidates are misspelt once more at each rank."""
    rng = np.random.default_rng(SEED)
    query = candidate = _full_names(rng, 2 * queries).unique(maintain_order=True).head(queries)
    ranks = []
    for rank in range(1, CANDIDATES + 1):
        candidate = mistyped(rng, candidate, 1.0).zip_with(pl.Series(rng.random(queries) < 0.9), query)
        spelt = (candidate + " " + made_up_words(rng, queries, 3000)).str.strip_chars()
        ranks.append(pl.DataFrame({"query": query, "candidate": spelt, "rank": rank}))
    return pl.concat(ranks).unique(["query", "candidate"], keep="first").sort("query", "rank")


def _full_names(rng: np.random.Generator, count: int) -> pl.Series:
    return made_up_words(rng, count, 3000) + " " + made_up_words(rng, count, 50_000)


TABLES: dict[str, Callable[[int], pl.DataFrame]] = {"records": records, "pages": pages, "names": names}
