"""Quality against cost for the adaptive and the random design, with simulated workers; and a round's time at scale."""

import argparse
import resource
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from benchmarks import weps_data
from benchmarks.output import print_table, timed
from benchmarks.record_sets import RecordSet, table
from labeling.maths.arrays import Pairs
from labeling.maths.items import Items
from learning.engine.simulation import scores, simulate
from learning.engine.workflow import Workflow
from learning.maths.evidence import Evidence

BUDGETS = {"weps": 5, "weps_other": 5, "abt_buy": 4, "chicago_ece": 4, "cora": 6}
BUDGETS |= dict.fromkeys(["amazon_google", "fodors_zagats", "febrl3", "febrl4", "walmart_amazon"], 4)
"""The cost, in items shown for each record, at which each set is scored."""
FEW_ANSWERS = (1, 3, 10, 30, 100)
HIT_SIZE = 10


def load(name: str) -> RecordSet:
    if not name.startswith("weps"):
        return RecordSet.of(table(name))
    names = list(weps_data.PAPER_NAMES) if name == "weps" else weps_data.other_names()
    return RecordSet(*weps_data.items_and_truth(weps_data.pages_of(names)))


def trial(name: str, records: RecordSet, flow: Workflow) -> list[float]:
    items, truth, pages = records.items, records.truth, name.startswith("weps")

    def quality(answers: pl.DataFrame, method: str = "auto") -> float:
        found = flow.given(Votes.from_frame(answers.filter(status="counted"), items.ids), method=method)
        return scores(truth, found.entities.labels)[pages]

    run = simulate(flow, truth)
    curve, end = run.curve["b_cubed" if pages else "f1"], run.curve.row(-1, named=True)
    # HITs are made best first, so the first answers of a run are those that a smaller budget buys.
    number = pl.col("hit").cast(int)
    within = run.answers.filter(number < BUDGETS[name] * len(items) // HIT_SIZE)
    worst = min(curve.min(), *(quality(run.answers.filter(number < count)) for count in FEW_ANSWERS))
    random = simulate(flow.given(design="random"), truth, budget=within.height // HIT_SIZE, points=1)
    row = [curve[0], worst - curve[0], within.height / len(items), quality(within), quality(random.answers)]
    row += [end["cost"], curve[-1], end["estimated_quality"] - end["f1"]]
    if pages:
        paper = simulate(flow.given(design="random"), truth, points=1).answers
        row += [quality(paper, "majority"), quality(paper)]
    return row


def quality_rows(names: Sequence[str], seeds: range) -> Iterator[list[object]]:
    for name in names:
        records = load(name)
        flow = Workflow(records.items, Votes.none(len(records.items)))
        rows = np.array([trial(name, records, flow.given(seed=seed)) for seed in seeds])
        cells = [f"{mean:.3f} ± {spread:.3f}" for mean, spread in zip(rows.mean(0), rows.std(0), strict=True)]
        cells[:2] = f"{rows[0, 0]:.3f}", f"{rows[:, 1].min():+.3f}"
        cells[2], cells[5] = (f"{rows[:, column].mean():.1f}" for column in (2, 5))
        yield [name, *cells, *[""] * (10 - len(cells))]


def round_row(count: int) -> list[object]:
    """One round on generated scores: seven candidates an item with 30 features, and each item shown twice so far."""
    random, codes = np.random.default_rng(0), np.arange(count)
    truth = np.cumsum(random.random(count) < 0.6)
    pairs = Pairs.of(
        np.r_[codes[1:], codes[2:], np.repeat(codes, 5)],
        np.r_[codes[:-1], codes[:-2], random.integers(count, size=5 * count)],
    )
    prior = np.where(truth[pairs.left] == truth[pairs.right], 4, -8) + random.normal(0, 2.3, len(pairs))
    evidence = Evidence(pairs, random.random((len(pairs), 30), np.float32), (), prior.astype(np.float32))
    items = Items.from_frame(pl.DataFrame({"id": codes + 10 * count}), [])
    hits = 2 * count // HIT_SIZE
    shown = (random.integers(count - 1, size=(hits, HIT_SIZE // 2, 1)) + np.arange(2)).ravel()
    answers = pl.DataFrame(
        {
            "worker": np.repeat(random.integers(500, size=hits), HIT_SIZE),
            "hit": np.repeat(np.arange(hits), HIT_SIZE),
            "item": items.ids.gather(shown),
            "group": np.where(random.random(len(shown)) < 0.1, -np.arange(len(shown)), truth[shown]),
        }
    ).cast(pl.String)
    seconds = timed(
        lambda: Workflow(items, Votes.from_frame(answers, items.ids), keeper=lambda _: evidence).next_round()
    )[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return [f"{count:,}", f"{len(pairs):,}", f"{hits:,}", seconds, peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="*", choices=list(BUDGETS), default=list(BUDGETS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sizes", nargs="*", type=int, default=[1000, 100_000, 1_000_000])
    options = parser.parse_args()
    header = ["Set", "No answers", "Worst change", "Cost", "Adaptive", "Random", "Own stop: cost", "Quality"]
    header += ["Estimated less true F1", "Cost 25: majority", "Cost 25: auto"]
    print_table("Quality against cost", header, quality_rows(options.sets, range(10, 10 + options.seeds)))
    print_table("One round", ["Items", "Candidates", "Answers", "CPU s", "Peak GB"], map(round_row, options.sizes))


if __name__ == "__main__":
    main()
