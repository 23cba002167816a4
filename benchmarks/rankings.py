"""Ranking aggregation on real and simulated crowds, its speed beside crowd-kit, and the stop rule.

python -m benchmarks.rankings [real] [ratings] [simulated] [speed] [stopping] [--crowd-kit PYTHON]
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from aggregation.maths.rankings import (
    RANKING_METHODS,
    aggregate_rankings,
    aggregate_ratings,
    query_spearman,
)
from aggregation.maths.screening import screen_rankings
from benchmarks.data import read
from benchmarks.output import print_table, timed
from benchmarks.ranking_world import RankingWorld, simulate_rankings
from learning.maths.planning.rankings import plan_rankings
from learning.maths.simulation.rankings import RankingCrowd

QUERIES, CANDIDATES, WORKERS_PER_QUERY, CROWD = 1500, 10, 30, 200
SEEDS = range(101, 106)
DRAWS = 20

# One fit for each query, the peer's faster way. Turning rankings into pairs is not timed.
BRADLEY_TERRY = """
import sys, time
import pandas as pd
from crowdkit.aggregation import BradleyTerry
pairs = pd.read_csv(sys.argv[1])
start = time.process_time()
scores = pd.concat(BradleyTerry(n_iter=100).fit_predict(one) for _, one in pairs.groupby("query"))
print(time.process_time() - start)
scores.rename("score").rename_axis("item").to_csv(sys.argv[2])
"""


def accuracy(answers: pl.DataFrame, gold: pl.DataFrame, method: str = "auto") -> float:
    rankings = aggregate_rankings(answers, method=method).rankings
    return float(query_spearman(rankings, gold)["spearman"].to_numpy().mean())


def spread(values: Sequence[float], digits: int = 3) -> str:
    return f"{np.mean(values):.{digits}f}" + (f" ± {np.std(values):.{digits}f}" if len(values) > 1 else "")


def method_row(title: str, trials: list[tuple[pl.DataFrame, pl.DataFrame]]) -> list[str]:
    return [title, *(spread([accuracy(*trial, method) for trial in trials]) for method in RANKING_METHODS)]


def some_workers(answers: pl.DataFrame, count: int | None, spam: float, seed: int) -> pl.DataFrame:
    """A random crowd of so many of the real workers, a share of whom answer at random instead."""
    rng = np.random.default_rng(seed)
    crowd = rng.permutation(answers["worker"].unique().sort().to_list())[:count].tolist()
    spams = pl.col("worker").is_in(crowd[: round(spam * len(crowd))])
    random_rank = pl.col("luck").rank().over("worker", "query")
    answers = answers.with_columns(luck=rng.random(len(answers))).filter(pl.col("worker").is_in(crowd))
    return answers.with_columns(rank=pl.when(spams).then(random_rank).otherwise("rank"))


def real_rows() -> Iterator[list[str]]:
    for name, sizes in {"lee_ordering": (3, 5, 10, None), "dots_partial": (60, None), "sp_voting": (None,)}.items():
        answers, gold = (read(f"rankings/{name}/{part}.csv").cast({"rank": float}) for part in ("answers", "truth"))
        for spam in (0.0,) if name == "sp_voting" else (0.0, 0.4):
            for size in sizes:
                seeds = range(100, 100 + (DRAWS if size or spam else 1))
                trials = [(some_workers(answers, size, spam, seed), gold) for seed in seeds]
                yield method_row(f"{name}, {size or 'all'} workers, {spam:.0%} spam", trials)


def real(options: argparse.Namespace) -> None:
    print_table("Real rankings: mean Spearman with the truth", ["Crowd", *RANKING_METHODS], real_rows())


def ratings(options: argparse.Namespace) -> None:
    answers, gold = (read(f"ratings/web_relevance/{part}.csv").cast({"rating": float}) for part in ("answers", "truth"))
    rows = []
    for method in RANKING_METHODS:
        both = aggregate_ratings(answers, method=method).ratings.join(gold, on="item", suffix="_true")
        exact = (both["rating"] == both["rating_true"]).mean()
        rows.append([method, spearmanr(both["score"], both["rating_true"]).statistic, exact, both["confidence"].mean()])
    print_table("Real ratings (web_relevance)", ["Method", "Spearman", "Exactly right", "Mean confidence"], rows)


def simulation(seed: int, queries: int = QUERIES, **crowd: dict[str, float]) -> tuple[RankingWorld, RankingCrowd]:
    return RankingWorld.random(queries, CANDIDATES, seed), RankingCrowd.mixed(CROWD, seed, **crowd)


def simulated_rows() -> Iterator[list[str]]:
    def trials(workers: int, step: str = "rank", shuffle: bool = True, **crowd: dict[str, float]) -> list:
        worlds = [(seed, *simulation(seed, **crowd)) for seed in SEEDS]
        return [
            (simulate_rankings(world, people, workers, step=step, shuffle=shuffle, seed=seed), world.gold)
            for seed, world, people in worlds
        ]

    for workers in (3, 5, WORKERS_PER_QUERY):
        yield method_row(f"{workers} workers a query", trials(workers))
    clickers = {"top-to-bottom": 1 / 3}
    yield method_row("5, a third top to bottom", trials(5, bad=clickers))
    yield method_row("the same, all shown one order", trials(5, shuffle=False, bad=clickers))
    yield method_row("5, Rank-10 in one sitting", trials(5, "rate+order"))
    yield method_row("5 + 5, Rank-10 in two steps", trials(5, "order"))


def simulated(options: argparse.Namespace) -> None:
    print_table("Simulated crowds: mean Spearman with the truth", ["Crowd", *RANKING_METHODS], simulated_rows())


def bradley_terry(answers: pl.DataFrame, python: str) -> tuple[pl.DataFrame, float]:
    items = answers.select("worker", "query", "rank", item=pl.col("query") + " " + pl.col("candidate"))
    pairs = items.join(items, on=["worker", "query"]).filter(pl.col("rank") < pl.col("rank_right"))
    with tempfile.TemporaryDirectory() as folder:
        given, result = Path(folder, "pairs.csv"), Path(folder, "scores.csv")
        pairs.select("worker", "query", left="item", right="item_right", label="item").write_csv(given)
        seconds = float(subprocess.check_output([python, "-c", BRADLEY_TERRY, given, result]))
        scores = pl.read_csv(result)
    key = pl.col("item").str.split(" ").list
    return scores.select("score", query=key.first(), candidate=key.last()), seconds


def speed(options: argparse.Namespace) -> None:
    world, crowd = simulation(SEEDS[0])
    answers = simulate_rankings(world, crowd, WORKERS_PER_QUERY, seed=SEEDS[0])
    results = {m: timed(lambda m=m: aggregate_rankings(answers, method=m).rankings) for m in RANKING_METHODS}
    if options.crowd_kit:
        results["crowd-kit BradleyTerry"] = bradley_terry(answers, options.crowd_kit)
    rows = (
        [name, query_spearman(scores, world.gold)["spearman"].mean(), seconds, f"{seconds / results['auto'][1]:.1f}"]
        for name, (scores, seconds) in results.items()
    )
    print_table("1,500 x 10 x 30, simulated", ["Method", "Spearman", "CPU s", "Times auto's"], rows)


def until_settled(world: RankingWorld, crowd: RankingCrowd, screen: bool, seed: int) -> pl.DataFrame:
    """All the answers bought, also those of workers who were paused later."""
    rng = np.random.default_rng(seed)
    turn = rng.random((QUERIES, len(crowd)))
    bought, counted, paused = [], pl.DataFrame(), set[str]()
    names = world.gold["query"].unique()
    while not (plan := plan_rankings(counted, names, ceiling=WORKERS_PER_QUERY)).done:
        queries, nth = np.nonzero(np.arange(WORKERS_PER_QUERY) < plan.queries["more"].to_numpy()[:, None])
        waits = np.isin(np.arange(len(crowd)), [int(name[1:]) for name in plan.reserve])
        workers = np.argsort(turn + waits, axis=1)[queries, nth]
        turn[queries, workers] = np.inf
        bought.append(world.ask(crowd, workers, queries, world.shuffles(len(queries), rng), "rank", rng))
        counted = pl.concat(bought)
        if screen:
            paused |= {verdict.worker for verdict in screen_rankings(counted, paused=paused).verdicts if verdict.pause}
            turn[:, [int(name[1:]) for name in paused]] = np.inf
    return counted


def stopping(options: argparse.Namespace) -> None:
    results: dict[str, list[tuple[float, float]]] = {}
    for seed in SEEDS:
        world, crowd = simulation(seed)
        designs = {
            "em, 30 answers": (simulate_rankings(world, crowd, WORKERS_PER_QUERY, seed=seed), "em"),
            "auto, 13 answers": (simulate_rankings(world, crowd, 13, seed=seed), "auto"),
            "auto, until settled": (until_settled(world, crowd, False, seed), "auto"),
            "the same, bad workers paused": (until_settled(world, crowd, True, seed), "auto"),
        }
        for name, (answers, method) in designs.items():
            cost = len(answers) / CANDIDATES / QUERIES
            results.setdefault(name, []).append((cost, accuracy(answers, world.gold, method)))
    rows = ([name, spread([c for c, _ in runs], 1), spread([s for _, s in runs], 4)] for name, runs in results.items())
    print_table("The stop rule, simulated", ["Design", "Answers a query", "Spearman"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (real, ratings, simulated, speed, stopping)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--crowd-kit", metavar="PYTHON", help="an interpreter that has crowd-kit")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
