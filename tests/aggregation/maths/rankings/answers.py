import polars as pl

from aggregation.maths.rankings import aggregate_rankings, query_spearman
from benchmarks.ranking_world import RankingWorld, simulate_rankings
from learning.maths.simulation.rankings import RankingCrowd


def ballots(*orders, query="q"):
    """One worker for each order, a string of candidates from best to worst."""
    rows = [
        (f"w{worker}", query, candidate, float(rank))
        for worker, order in enumerate(orders)
        for rank, candidate in enumerate(order, 1)
    ]
    return pl.DataFrame(rows, ["worker", "query", "candidate", "rank"], orient="row")


def order_of(result):
    return "".join(result.rankings["candidate"])


def simulated(workers, *, queries=150, step="rank", shuffle=True, **crowd):
    world, people = RankingWorld.random(queries, 10, seed=1), RankingCrowd.mixed(30, seed=1, **crowd)
    return simulate_rankings(world, people, workers, step=step, shuffle=shuffle), world.gold, people


def accuracy(answers, gold, method="auto"):
    return query_spearman(aggregate_rankings(answers, method=method).rankings, gold)["spearman"].mean()
