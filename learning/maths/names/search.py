"""The likeliest candidates for each query in a long list of names."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix

from aggregation.maths.rankings.groups import codes
from labeling.errors import InputError
from labeling.maths.arrays import Ints
from labeling.maths.groups import rank_within
from learning.maths.names.matchers import Matcher, as_names, score_names
from learning.maths.names.words import name_words
from learning.maths.products import top_products

ALL_PAIRS = 200_000
"""Up to here every pair is scored."""

SHORTLIST = 50
LOOK_UPS = 20_000
"""A query follows its rarest keys until they have named this many names, however long the list is."""


def likeliest_candidates(
    queries: Iterable[str], names: Iterable[str], k: int, matcher: str | Matcher = "auto"
) -> pl.DataFrame:
    """`query, name, score`: positions in the two lists, up to k rows for each query, the best first.

    In a long list, a name that shares no run of letters or consonants with the query is never found.
    """
    if k < 1:
        raise InputError("Ask for at least one candidate for each query.")
    queries, names = as_names(queries), as_names(names)
    # Searching in alphabetical order settles ties the same way however the list was sorted.
    order = names.arg_sort().to_numpy().astype(np.int64)
    names = names.gather(order)
    query: Ints
    name: Ints
    if len(queries) * len(names) <= ALL_PAIRS or len(names) <= SHORTLIST + k:
        query, name = np.indices((len(queries), len(names))).reshape(2, -1)
    else:
        query, name = _shortlist(queries, names, SHORTLIST + k)
    score = score_names(queries.gather(query), names.gather(name), matcher)
    keep = (rank_within(query, score) < k) if len(score) else np.zeros(0, bool)
    found = pl.DataFrame({"query": query, "name": order[name], "score": score}).filter(keep)
    return found.sort("query", "score", descending=[False, True], maintain_order=True)


def _shortlist(queries: pl.Series, names: pl.Series, count: int) -> tuple[Ints, Ints]:
    keys = _keys(pl.concat([queries, names]))
    asked, listed = keys[: len(queries)].tocoo(), keys[len(queries) :]
    frequency = np.bincount(listed.indices, minlength=keys.shape[1])
    rarity = np.log((len(names) + 1) / (frequency + 0.5)).astype(np.float32)
    listed = csr_matrix(listed.multiply((1 + listed @ rarity**2)[:, None] ** -0.5)).T.tocsr()
    # A key that very many names have keeps only so many of them.
    listed.data[np.arange(listed.nnz) - np.repeat(listed.indptr[:-1], frequency) >= LOOK_UPS] = 0
    listed.eliminate_zeros()

    wanted = pl.DataFrame({"query": asked.row, "key": asked.col, "cost": frequency[asked.col]})
    wanted = wanted.sort("query", "cost", "key")
    wanted = wanted.filter((pl.col("cost").cum_sum() - pl.col("cost")).over("query") < LOOK_UPS)
    query, key = wanted["query"].to_numpy(), wanted["key"].to_numpy()
    found = top_products(csr_matrix((rarity[key] ** 2, (query, key)), asked.shape), listed, count)
    found.sort_indices()
    return np.repeat(np.arange(len(queries)), np.diff(found.indptr)), found.indices


def _keys(names: pl.Series) -> csr_matrix:
    """Names by keys: the words' trigrams and consonants, and the consonants of every two near words."""
    words = [name_words(name) for name in names]
    spellings = [word.spelling for name in words for word in name]
    owner = np.repeat(np.arange(len(names)), [len(name) for name in words])
    table = pl.DataFrame(
        {"name": owner, "spelling": spellings, "bones": [word.skeleton for name in words for word in name]},
        schema_overrides={"spelling": pl.String, "bones": pl.String},
    )
    mine, padded = pl.col("bones"), "<" + pl.col("spelling") + ">"
    keys = [("=" + mine), *(padded.str.slice(at, 3) for at in range(10))]
    for step in (1, 2, 3):
        theirs = pl.when(pl.col("name").shift(step) == pl.col("name")).then(mine.shift(step))
        keys.append(pl.when(mine < theirs).then(mine + "+" + theirs).otherwise(theirs + "+" + mine))
        keys += ["=" + theirs + mine] * (step == 1)
    entries = pl.concat(table.select("name", key.alias("key")) for key in keys)
    entries = entries.filter(pl.col("key").str.len_bytes() >= 3 - pl.col("key").str.starts_with("=").cast(pl.Int32))
    distinct, key = codes(entries["key"])
    matrix = csr_matrix((np.ones(len(key), np.float32), (entries["name"], key)), (len(names), len(distinct) + 1))
    return matrix.sign()
