"""Name matchers on sanctions lists' aliases: accuracy untrained and trained, search, and speed.

python -m benchmarks.names [--nomenklatura PYTHON]
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from aggregation.maths.rankings import aggregate_rankings
from benchmarks.data import read
from benchmarks.output import print_table, timed
from benchmarks.ranking_world import RankingWorld, simulate_rankings
from labeling.maths.arrays import Floats
from learning.maths.names import MATCHERS, likeliest_candidates, score_names, train_name_model
from learning.maths.names.model import query_digests
from learning.maths.simulation.rankings import RankingCrowd

SETS = ("ofac_aliases", "un_aliases", "un_arabic_script")

LOGIC_V2 = """
import csv, sys, time
from followthemoney import ValueEntity
from nomenklatura.matching import LogicV2
def person(key, name):
    return ValueEntity.from_dict({"id": key, "schema": "Person", "properties": {"name": [name]}})
with open(sys.argv[1], newline="") as file:
    pairs = [(person(f"q{n}", a), person(f"c{n}", b)) for n, (a, b) in enumerate(csv.reader(file))]
config = LogicV2.default_config()
LogicV2.compare(*pairs[0], config)
start = time.process_time()
scores = [LogicV2.compare(*pair, config).score for pair in pairs]
print(time.process_time() - start, *scores)
"""


def aliases(name: str) -> pl.DataFrame:
    """Rankings in which the listed aliases share the first place. Ids only tell namesakes apart."""
    return read(f"names/{name}.csv").select(
        query=pl.col("query_id") + pl.col("query"),
        candidate=pl.int_range(pl.len()).cast(pl.String),
        query_text="query",
        candidate_text="candidate",
        rank=2 - pl.col("same_person").cast(pl.Float64),
    )


def mean_average_precision(table: pl.DataFrame, scores: Floats) -> float:
    """As in scikit-learn, an alias tied with wrong candidates stands behind them."""
    place = pl.col("score").rank("max", descending=True).over("query")
    found = table.with_columns(score=scores).with_columns(place=place).filter(rank=1)
    precision = found.with_columns(precision=place / pl.col("place")).group_by("query").agg(pl.mean("precision"))
    return float(precision["precision"].to_numpy().mean())


def crowd_rankings(table: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The consensus of five simulated workers a query, who see through noise which names are aliases."""
    table = table.sort("query", maintain_order=True)
    merit = -2 * table["rank"].to_numpy().reshape(-1, 10)
    answers = simulate_rankings(RankingWorld(merit, merit), RankingCrowd.mixed(100, seed), 5, seed=seed)
    return table.with_columns(aggregate_rankings(answers).rankings.sort("query", "candidate")["rank"])


def logic_v2(table: pl.DataFrame, python: str) -> tuple[Floats, float]:
    with tempfile.TemporaryDirectory() as folder:
        table.select("query_text", "candidate_text").write_csv(pairs := Path(folder, "pairs.csv"), include_header=False)
        seconds, *scores = map(float, subprocess.check_output([python, "-c", LOGIC_V2, pairs]).split())
    return np.array(scores), seconds


def accuracy_rows(peer: str | None) -> Iterator[list[object]]:
    tables, pairs = [aliases(name) for name in SETS], read("names/nomenklatura_pairs.csv")
    pairs = pairs.rename({"query": "query_text", "candidate": "candidate_text"})

    def row(name: str, results: list[tuple[Floats, float]]) -> list[object]:
        precisions = (mean_average_precision(table, results[at][0]) for at, table in enumerate(tables))
        return [name, *precisions, roc_auc_score(pairs["same_person"] == "1", results[-1][0]), results[0][1]]

    for matcher in MATCHERS:
        texts = [(table["query_text"], table["candidate_text"], matcher) for table in (*tables, pairs)]
        yield row(matcher, [timed(lambda each=each: score_names(*each)) for each in texts])
    if peer:
        yield row("nomenklatura LogicV2", [logic_v2(table, peer) for table in (*tables, pairs)])


def trained_rows() -> Iterator[list[object]]:
    ofac = aliases(SETS[0])
    model = train_name_model(crowd_rankings(ofac, 1))
    for name in SETS[1:]:
        table = aliases(name)
        table = table.filter(~np.isin(query_digests(table["query_text"]), model.trained_on))
        scores = (score_names(table["query_text"], table["candidate_text"], matcher) for matcher in ("auto", model))
        yield [
            f"{name}, trained on simulated rankings of OFAC",
            table["query"].n_unique(),
            *(mean_average_precision(table, s) for s in scores),
        ]


def scale_rows() -> Iterator[list[object]]:
    """Names are three random words of OFAC's; a query is a listed name reordered and respelt."""
    words = aliases(SETS[0])["candidate_text"].str.split(" ").explode().to_numpy()
    for size in (30_000, 300_000):
        names = pl.Series([" ".join(name) for name in np.random.default_rng(0).choice(words, (size, 3))])
        queries = names.head(size // 10).str.split(" ").list.reverse().list.join(" ").str.replace_all("o", "u")
        _, scoring = timed(lambda q=queries, n=names: score_names(q.gather(np.arange(len(n)) // 10), n))
        found, searching = timed(lambda q=queries, n=names: likeliest_candidates(q, n, 10))
        yield [size, scoring, len(queries), searching, (found["query"] == found["name"]).sum() / len(queries)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nomenklatura", metavar="PYTHON", help="an interpreter that has nomenklatura")
    peer = parser.parse_args().nomenklatura
    header = ["Matcher", *SETS, "nomenklatura_pairs (AUC)", "CPU s on OFAC"]
    print_table("Mean average precision", header, accuracy_rows(peer))
    print_table("Training, judged on unseen queries", ["Data", "Queries", "Untrained", "Trained"], trained_rows())
    header = ["Names", "CPU s to score as many pairs", "Queries", "CPU s to search", "Found in the top ten"]
    print_table("Generated names", header, scale_rows())


if __name__ == "__main__":
    main()
