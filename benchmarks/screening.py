"""How soon screening stops simulated bad workers, and how often it stops honest ones, simulated or real.

Answers are replayed in order and screened after each turn of the crowd, with no gold. A paused worker
answers no more. As on the server, the adaptive design passes on what the items' content says.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.rankings import compare_with_gold
from aggregation.maths.screening import Screening, screen_groupings, screen_rankings
from benchmarks.data import read
from benchmarks.output import print_table
from benchmarks.page_crowd import PageCrowd, answer_hits
from benchmarks.ranking_world import RankingWorld, simulate_rankings
from benchmarks.weps_data import PAPER_NAMES, items_and_truth, other_names, pages_of
from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.engine.settings import Settings
from learning.engine.simulation import simulate
from learning.engine.workflow import Workflow
from learning.maths.evidence import pair_evidence
from learning.maths.planning.dealing import random_hits
from learning.maths.scorer import Evidence
from learning.maths.simulation.crowds import HONEST, LUMPER, SPAMMER, SPLITTER, BudgetCrowd, Crowd
from learning.maths.simulation.rankings import RankingCrowd

SOON = 10
TURNS = 20


def replay(answers: pl.DataFrame, task: str, screen: Callable[..., Screening]) -> dict[str, int]:
    """The number of HITs after which each paused worker was paused."""
    answers = answers.with_columns(turn=pl.col(task).is_first_distinct().cum_sum().over("worker"))
    answers = answers.with_columns(pl.col("turn").min().over("worker", task))
    paused: dict[str, int] = {}
    for turn in range(1, TURNS + 1):
        last = pl.col("worker").replace_strict(paused, default=turn, return_dtype=pl.Int64)
        for verdict in screen(answers.filter(pl.col("turn") <= last), paused=paused).verdicts:
            if verdict.pause:
                paused.setdefault(verdict.worker, turn)
    return paused


def answers_of(design: str, items: Items, truth: Ints, crowd: Crowd, evidence: Evidence, seed: int) -> pl.DataFrame:
    if design == "adaptive":
        flow = Workflow(items, Votes.none(len(items)), Settings(seed=seed), keeper=lambda _: evidence)
        return simulate(flow, truth, crowd=crowd, budget=TURNS * crowd.n_workers, screening=False).answers
    hits = [block[hit] for block in items.by_block() for hit in random_hits(len(block), 10, 5, seed)]
    order = np.random.default_rng(seed).permutation(len(hits))[: TURNS * crowd.n_workers // 5]
    return answer_hits(crowd, [hits[at] for at in order], items.ids, workers_per_hit=5, seed=seed)


def grouping_rows(seeds: range) -> Iterator[list[object]]:
    sets = {"WePS, paper": items_and_truth(pages_of(list(PAPER_NAMES)))}
    sets["WePS, other"] = items_and_truth(pages_of(other_names()))
    for name in ("abt_buy", "cora", "chicago_ece"):
        table = read(f"records/{name}.csv").sort("id")
        content = [column for column in table.columns if column not in ("id", "entity", "source")]
        sets[name] = Items.from_frame(table, content), table["entity"].rank("dense").to_numpy().astype(int)
    for name, (items, truth) in sets.items():
        evidence = pair_evidence(items)
        left, right = items.ids.gather(evidence.pairs.left), items.ids.gather(evidence.pairs.right)
        hints = pl.DataFrame({"left": left, "right": right, "probability": expit(evidence.prior)})
        cases = [("budget", "adaptive", hints)]
        if name.startswith("WePS"):
            cases += [("budget", "random", None), ("hard", "adaptive", hints), ("hard", "random", None)]
        for kind, design, given in cases:
            stopped = defaultdict(list)
            for seed in seeds:
                crowd: Crowd = BudgetCrowd(items, truth, seed=seed)
                if kind == "hard":
                    crowd = PageCrowd(truth, blocks=items.block_codes, hard=True, seed=seed)
                answers = answers_of(design, items, truth, crowd, evidence, seed)
                paused = replay(answers, "hit", partial(screen_groupings, hints=given))
                done = dict(answers.group_by("worker").agg(pl.col("hit").n_unique()).iter_rows())
                for worker, habit in enumerate(crowd.kinds):
                    turn = paused.get(f"simulated-{worker:02}", np.inf)
                    if habit == HONEST or done.get(f"simulated-{worker:02}", 0) >= SOON:
                        stopped[habit].append(turn <= (TURNS if habit == HONEST else SOON))
            shares = [_share(stopped[habit]) for habit in (SPAMMER, LUMPER, SPLITTER, HONEST)]
            yield [name, kind, design, *shares]


def ranking_rows(seeds: range) -> Iterator[list[object]]:
    for size, step in ((5, "rank"), (10, "rate+order")):
        stopped = defaultdict(list)
        for seed in seeds:
            crowd = RankingCrowd.mixed(50, seed)
            answers = simulate_rankings(RankingWorld.random(250, size, seed), crowd, 5, step=step, seed=seed)
            paused = {int(name[1:]): turn for name, turn in replay(answers, "query", screen_rankings).items()}
            for worker, habit in enumerate(crowd.habit):
                stopped[habit].append(paused.get(worker, np.inf) <= (TURNS if habit == "attentive" else SOON))
        yield [f"Rank-{size}", *(_share(stopped[h]) for h in ("random", "top-to-bottom", "reversed", "attentive"))]


def real_rows() -> Iterator[list[object]]:
    """A real worker counts as sound with a balanced accuracy of 0.75, or a mean Spearman of 0.3, against the truth."""
    for name in ("product", "restaurant", "restaurant_qt", "zencrowd", "dogs"):
        votes, truth = (
            read(f"votes/{name}/{file}.csv").with_columns(pl.col("same") == "1") for file in ("votes", "truth")
        )
        if "hit" not in votes.columns:
            votes = votes.with_columns(hit=(pl.int_range(pl.len()).over("worker") // 10).cast(pl.String))
        truth = pl.concat([truth, truth.rename({"left": "right", "right": "left"})], how="diagonal").unique()
        judged = votes.join(truth.rename({"same": "truth"}), on=["left", "right"])
        by_class = judged.group_by("worker", "truth").agg(right=(pl.col("same") == pl.col("truth")).mean())
        accuracy = dict(by_class.group_by("worker").agg(pl.col("right").mean()).iter_rows())
        paused = set(replay(votes, "hit", screen_groupings))
        paused |= {verdict.worker for verdict in screen_groupings(votes, paused=paused).verdicts if verdict.pause}
        yield _real_row(name, paused, accuracy, sound=0.75)
    for name in ("lee_ordering", "dots_partial", "sp_voting"):
        answers = read(f"rankings/{name}/answers.csv").with_columns(pl.col("rank").cast(pl.Float64))
        truth = read(f"rankings/{name}/truth.csv")
        accuracy = {row["worker"]: row["accuracy"] for row in compare_with_gold(answers, truth)["workers"]}
        yield _real_row(name, set(replay(answers, "query", screen_rankings)), accuracy, sound=0.3)


def _real_row(name: str, paused: set[str], accuracy: dict[str, float], *, sound: float) -> list[object]:
    return [
        name,
        *(_share([w in paused for w in accuracy if (accuracy[w] >= sound) == good]) for good in (True, False)),
    ]


def _share(stopped: list[bool]) -> str:
    return f"{sum(stopped)}/{len(stopped)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    title = (
        f"Simulated workers paused: the bad within {SOON} HITs (of those who did so many), the honest within {TURNS}"
    )
    header = ["Items", "Crowd", "Design", "Spammers", "Lumpers", "Splitters", "Honest"]
    print_table(title, header, grouping_rows(seeds))
    print_table(title, ["Task", "Random", "Top to bottom", "Reversed", "Attentive"], ranking_rows(seeds))
    print_table("Real workers paused", ["Set", "Sound", "Others"], real_rows())


if __name__ == "__main__":
    main()
