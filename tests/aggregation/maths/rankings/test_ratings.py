import numpy as np
import polars as pl
import pytest

from aggregation.maths.rankings import RANKING_METHODS, aggregate_ratings
from labeling.errors import InputError


def table(rows):
    return pl.DataFrame(rows, {"worker": pl.String, "item": pl.String, "rating": pl.Float64}, orient="row")


@pytest.mark.parametrize("method", RANKING_METHODS)
@pytest.mark.parametrize("workers", ["u", "uvw"])
@pytest.mark.parametrize("points", [[5, 4, 2, 1], [4, 4, 4, 4], [2]])
def test_unanimous_ratings_come_back_unchanged(method, workers, points):
    rows = [(worker, item, point) for worker in workers for item, point in zip("abcd", points, strict=False)]
    result = aggregate_ratings(table(rows), method=method)
    assert result.ratings["rating"].to_list() == points
    assert result.workers["answers"].to_list() == [len(points)] * len(workers)


def test_auto_allows_for_harsh_generous_and_random_raters():
    rng = np.random.default_rng(0)
    truth, rows = rng.integers(1, 6, 400), []
    for item, point in enumerate(truth):
        given = {
            "fair": point,
            "harsh": point - 1,
            "kind": point + 1,
            "r1": rng.integers(1, 6),
            "r2": rng.integers(1, 6),
        }
        rows += [(name, f"{item:03}", np.clip(given[name], 1, 5)) for name in rng.choice(list(given), 4, replace=False)]
    results = {method: aggregate_ratings(table(rows), method=method) for method in ("auto", "mean-rank")}
    right = {method: (r.ratings.sort("item")["rating"] == truth).mean() for method, r in results.items()}
    assert right["auto"] > 0.9 > 0.7 > right["mean-rank"]
    assert results["auto"].workers.filter(pl.col("quality") > 0.5)["worker"].to_list() == ["fair", "harsh", "kind"]


def test_a_worker_who_rates_an_item_twice_counts_once():
    result = aggregate_ratings(table([("u", "a", 5), ("u", "a", 5), ("u", "a", 5), ("v", "a", 1)]), method="mean-rank")
    assert result.ratings["score"].to_list() == [3]


def test_a_rating_off_the_scale_is_refused_with_its_row():
    with pytest.raises(InputError, match="row 2: the rating is not between 1 and 5"):
        aggregate_ratings(table([("u", "a", 5), ("u", "a", 9), ("v", "a", 1)]))
