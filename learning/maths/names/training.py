"""Training the matcher on rankings: of two candidates for a query, the better ranked should score higher."""

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit

from aggregation.maths.rankings.groups import codes, ranks
from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import pairs_within
from learning.maths.names.features import MEASURES, RAMPS, NamePairs, ramps, weighted_sum
from learning.maths.names.matchers import DECIMALS, as_names
from learning.maths.names.model import NameModel, query_digests
from learning.maths.names.ranked_names import ranked_names

MOST_ROWS = 100_000
"""A few dozen weights need no more, so larger projects are sampled."""

LIST_LENGTH = 12
"""Longer lists are dealt into lists of about this length, as the pairs in a list grow with its square."""

UNTRAINED_WEIGHT = 1.5
CAUTION = 2.0
"""How firmly the weights are held to the untrained matcher's, in queries' worth of evidence."""

FEW_QUERIES = 30
FOLDS = 5
TEXTS = ["query_text", "candidate_text"]


def train_name_model(rankings: pl.DataFrame, *, seed: int = 0) -> NameModel:
    """From `query, candidate, rank`, with `query_text` and `candidate_text` where those are not the names."""
    table = _sampled(ranked_names(rankings), seed)
    return _trained(table, NamePairs(*table[TEXTS]), np.arange(len(table)), seed)[0]


def held_out_scores(rankings: pl.DataFrame, pairs: pl.DataFrame, seed: int) -> Floats:
    """Score each pair with a model trained on the rankings of other query names. Both have text columns."""
    table = _sampled(ranked_names(rankings), seed)
    both = pl.concat([table[TEXTS], pl.DataFrame({name: as_names(pairs[name]) for name in TEXTS})])
    distinct = both.unique(maintain_order=True)
    row = both.join(distinct.with_row_index(), on=TEXTS, maintain_order="left")["index"].to_numpy().astype(np.int64)
    names, name = codes(both["query_text"])
    digests, digest = np.unique(query_digests(names), return_inverse=True)
    fold = (np.random.default_rng(seed).permutation(len(digests)) % FOLDS)[digest[name]]
    (ranked_fold, pair_fold), (ranked_row, pair_row) = np.split(fold, [len(table)]), np.split(row, [len(table)])
    compared, scores = NamePairs(*distinct), np.zeros(len(pairs))
    for held in np.unique(pair_fold):
        model, features = _trained(table.filter(ranked_fold != held), compared, ranked_row[ranked_fold != held], seed)
        rows = pair_row[pair_fold == held]
        scores[pair_fold == held] = model.scores(features[rows]) * compared.kept[rows]
    return scores.round(DECIMALS)


def _trained(table: pl.DataFrame, compared: NamePairs, rows: Ints, seed: int) -> tuple[NameModel, Floats]:
    """The model of a table whose pairs are these rows of `compared`, and its features for all of `compared`."""
    rarity = compared.rarity(rows)
    features = compared.features(rarity)
    weights = fit_weights(features[rows], table, "auto", seed)

    count = table.filter(pl.col("rank").n_unique().over("query") > 1)["query"].n_unique()
    few = f"Only {count} queries have an order to learn from, so the model is close to the untrained matcher."
    metadata = {"queries": count, "pairs": len(table), "notes": [few] * (count < FEW_QUERIES)}
    scale = _scale(weighted_sum(features[rows], weights), compared.auto[rows])
    trained_on = np.unique(query_digests(table["query_text"].unique()))
    return NameModel(rarity, weights, scale, trained_on, metadata), features


def _sampled(table: pl.DataFrame, seed: int) -> pl.DataFrame:
    if len(table) <= MOST_ROWS:
        return table
    names, query = codes(table["query"])
    turn = np.random.default_rng(seed).permutation(len(names))[query]
    return table[np.sort(np.argsort(turn, kind="stable")[:MOST_ROWS])]


def fit_weights(features: Floats, table: pl.DataFrame, first: str, seed: int) -> Floats:
    """Non-negative weights that sum to 1, by logistic regression on the pairs of candidates (RankNet).

    They start on the measure `first`.
    """
    start = np.zeros((len(MEASURES), RAMPS))
    start[MEASURES.index(first)] = UNTRAINED_WEIGHT
    if table.is_empty():
        return start / start.sum()
    better, worse, gap = _preferences(codes(table["query"])[1], table["rank"].to_numpy(), seed)
    design = ramps(features)

    def loss(weights: Floats) -> tuple[float, Floats]:
        score, drift = design @ weights, weights - start.ravel()
        right = expit(score[better] - score[worse])
        wrong = gap * (1 - right)
        slope = np.bincount(worse, wrong, len(score)) - np.bincount(better, wrong, len(score))
        value = CAUTION * drift @ drift / 2 - gap @ np.log(right)
        return float(value), design.T @ slope + CAUTION * drift

    # The untrained score keeps a little weight, so that the sum is never constant.
    bounds = [(0.01 * weight, None) for weight in start.ravel()]
    weights = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", bounds=bounds).x
    return (weights / weights.sum()).reshape(start.shape)


def _preferences(query: Ints, rank: Floats, seed: int) -> tuple[Ints, Ints, Floats]:
    """The better and the worse row of each pair, and its weight: far places count more, as in Spearman's."""
    size = np.bincount(query)[query]
    place = ranks(query, rank) / size
    dealt = ranks(query, np.random.default_rng(seed).permutation(len(query))).astype(np.int64)
    first_row = np.searchsorted(query, query)
    one, other = pairs_within(first_row + dealt % -(-size // LIST_LENGTH))
    gap = place[other] - place[one]
    weight = np.abs(gap) / np.minimum(size, LIST_LENGTH)[one]
    keep = gap != 0
    return np.where(gap > 0, one, other)[keep], np.where(gap > 0, other, one)[keep], weight[keep]


def _scale(total: Floats, untrained: Floats) -> Floats:
    """A rising curve that gives the model's scores the untrained ones' spread, so that a threshold carries over."""
    shares = np.linspace(0, 1, 21)
    if not len(total):
        return np.array([shares, shares])
    knots, first = np.unique(np.r_[0, np.quantile(total, shares), 1].clip(0, 1), return_index=True)
    values = np.r_[0, np.quantile(untrained, shares), 1][first]
    return np.array([knots, 0.95 * values + 0.05 * knots]).clip(0, 1)
