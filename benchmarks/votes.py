"""The consensus on real votes and on a million generated ones, beside crowd-kit with its default settings."""

import argparse
import resource
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.metrics import pair_score
from aggregation.maths.pairs.auto import auto
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.majority import majority
from aggregation.maths.pairs.votes import Votes, item_ids_of
from benchmarks.data import read
from benchmarks.output import print_table, timed
from benchmarks.picture_votes import PICTURE_SETS
from benchmarks.record_sets import RecordSet
from benchmarks.vote_habits import PUBLIC_SETS, VoteSet, answers_of
from labeling.maths.arrays import Bools
from learning.maths.evidence import pair_evidence
from learning.maths.resolution import resolve_votes

UNFITTED_SEED = 100
PEER_METHODS = ("DawidSkene", "OneCoinDawidSkene", "Wawa", "ZeroBasedSkill", "MACE", "GLAD", "MMSR")
"""KOS is left out: it fails on a set with one worker id."""


def crowd_kit(python: str, methods: Sequence[str], sets: Sequence[Votes]) -> tuple[list[Bools], float]:
    """For each set, verdicts [method x voted pair]; and the CPU seconds that they took."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.votes" for number in range(len(sets))]
        for path, votes in zip(paths, sets, strict=True):
            pl.DataFrame({"task": votes.pair, "worker": votes.worker, "label": votes.same.astype(int)}).write_csv(path)
        script = Path(__file__).parent / "linkers" / "run_crowd_kit.py"
        seconds = float(subprocess.check_output([python, script, folder, *methods]).split()[-1])
        tables = [pl.read_csv(path.with_suffix(".verdicts")).sort("task").select(methods) for path in paths]
        return [table.to_numpy().T == 1 for table in tables], seconds


def errors(consensus: Consensus, rows: np.ndarray, truth: Bools) -> str:
    chance = consensus.probability[rows]
    return f"{np.minimum(chance, 1 - chance).sum():.0f} / {(consensus.same[rows] != truth).sum()}"


def votes_alone(python: str | None, methods: Sequence[str]) -> Iterator[list[object]]:
    sets = {name: VoteSet.public(name) for name in PUBLIC_SETS}
    sets |= {f"simulated: {name}": VoteSet.simulated(name, UNFITTED_SEED) for name in PICTURE_SETS}
    verdicts = crowd_kit(python, methods, [one.votes for one in sets.values()])[0] if python else [[]] * len(sets)
    for (name, one), peers in zip(sets.items(), verdicts, strict=True):
        consensus = auto(one.votes)
        scores = map(one.f1, (consensus.same, majority(one.votes).same, *peers))
        yield [name, *scores, errors(consensus, one.rows, one.truth)]


def with_records(name: str) -> list[object]:
    records = RecordSet.of(read(f"votes/{name.removesuffix('_qt')}/records.csv"))
    items, evidence = records.items, pair_evidence(records.items)
    votes = Votes.from_frame(answers_of(name), items.ids)
    truth, consensus = records.same(votes.pairs), resolve_votes(items, votes, evidence=evidence).consensus
    unaided = resolve_votes(items, Votes.none(len(items)), evidence=evidence).probability(votes.pairs) > 0.5
    scores = (pair_score(truth, same).f1 for same in (consensus.same, unaided))
    return [name, *scores, errors(consensus, np.arange(len(truth)), truth)]


def generated(count: int) -> pl.DataFrame:
    """Five votes a pair from 1,000 simulated workers, on entities of three items."""
    random = np.random.default_rng(0)
    left = random.integers(count // 20, size=count // 5, dtype=np.int32)
    right = left + random.integers(1, 9, size=len(left), dtype=np.int32)
    worker = random.integers(1000, size=count, dtype=np.int32)
    same = np.repeat(left // 3 == right // 3, 5) ^ (random.random(count) < random.uniform(0.02, 0.4, 1000)[worker])
    frame = pl.DataFrame({"worker": worker, "left": np.repeat(left, 5), "right": np.repeat(right, 5), "same": same})
    return frame.with_columns(pl.exclude("same").cast(pl.String))


def speed(count: int, python: str | None) -> list[object]:
    answers = generated(count)
    votes, coding = timed(lambda: Votes.from_frame(answers, item_ids_of(answers)))
    fitting = timed(lambda: auto(votes))[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    theirs = crowd_kit(python, ["DawidSkene"], [votes])[1] if python else None
    ratios = f"{theirs / fitting:.0f}x / {theirs / (coding + fitting):.0f}x" if theirs else ""
    return [f"{count:,}", coding, fitting, peak, theirs or "", ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crowd-kit", metavar="PYTHON", help="an interpreter that has crowd-kit")
    parser.add_argument("--methods", nargs="*", default=PEER_METHODS, help="crowd-kit's methods to score")
    parser.add_argument("--only", choices=["quality", "speed"])
    options = parser.parse_args()
    if options.only != "quality":
        rows = (speed(*size) for size in ((1_000_000, options.crowd_kit), (10_000_000, None)))
        header = ["Votes", "Coding ids", "auto", "Peak GB", "DawidSkene", "Ratio without / with coding"]
        print_table("CPU seconds", header, rows)
    if options.only != "speed":
        last, methods = "Errors expected / made", options.methods if options.crowd_kit else []
        rows = map(with_records, list(PUBLIC_SETS)[:3])
        print_table("F1 with the records", ["Set", "auto", "No votes", last], rows)
        print_table(
            "F1 on votes alone", ["Set", "auto", "majority", *methods, last], votes_alone(options.crowd_kit, methods)
        )


if __name__ == "__main__":
    main()
