"""Each command on files from start to end, and the Python call that it makes."""

from collections.abc import Callable
from pathlib import Path

import polars as pl
from django.conf import settings

from benchmarks.timing.answers import CROWD_SIZE, crowd_for
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import CANDIDATES, TABLES
from crowdlink import EntityModel, aggregate, evaluate_matchers, load_model, match_names, simulate, train

WORKERS_A_HIT = 3
Calls = list[tuple[list[object], Callable[[], object]]]


def measure(meter: Meter, subject: str, size: int) -> None:
    table, folder = TABLES[subject](size), settings.DATA_DIR
    items, answers, model = folder / "items.csv", folder / "answers.csv", folder / "train"
    table.drop("entity", "rank", strict=False).write_csv(items)
    table.write_csv(folder / "truth.csv")
    _answers(table).write_csv(answers)
    calls = (_on_names if subject == "names" else _on_entities)(items, answers, model, folder / "truth.csv")
    for arguments, call in calls:
        out = folder / ("scores.csv" if arguments[0] == "match-names" else str(arguments[0]))
        meter.command(f"command: {arguments[0]}", *arguments, "--out", out)
        with meter.step(f"Python: {arguments[0]}"):
            call()


def _on_entities(items: Path, answers: Path, model: Path, truth: Path) -> Calls:
    def resolve() -> None:
        loaded = load_model(model)
        assert isinstance(loaded, EntityModel)
        loaded.resolve(items)

    return [
        (["aggregate", answers, "--items", items], lambda: aggregate(answers, items)),
        (["train", items, answers], lambda: train(items, answers)),
        (["resolve", items, "--model", model], resolve),
        (
            ["simulate", truth, "--truth-column", "entity", "--no-compare"],
            lambda: simulate(truth, truth_column="entity", compare=False),
        ),
    ]


def _on_names(items: Path, answers: Path, model: Path, truth: Path) -> Calls:
    return [
        (["aggregate", answers], lambda: aggregate(answers)),
        (["train", items, answers], lambda: train(items, answers)),
        (["match-names", items], lambda: match_names(items)),
        (["evaluate-matchers", truth, "--train"], lambda: evaluate_matchers(truth, train=True)),
    ]


def _answers(table: pl.DataFrame) -> pl.DataFrame:
    """Each row is in one HIT, beside the rows that it belongs with."""
    respond, rows = crowd_for(table), table.with_row_index("row")
    if "rank" in table.columns:
        hits, key, given = rows.group_by("query", maintain_order=True), ["query", "candidate"], "ranks"
    else:
        hits, key, given = rows.sort("entity").group_by(pl.int_range(pl.len()) // CANDIDATES), ["id"], "groups"
    turns = [
        (f"w{worker % CROWD_SIZE}", hit, shown, respond(worker % CROWD_SIZE, shown)[given])
        for hit, shown in enumerate(sorted(hits.agg("row")["row"].to_list()))
        for worker in range(hit * WORKERS_A_HIT, (hit + 1) * WORKERS_A_HIT)
    ]
    answer = given.removesuffix("s")
    frame = pl.DataFrame(turns, ["worker", "hit", "row", answer], orient="row").explode("row", answer)
    return frame.drop("row").hstack(table.select(key)[frame["row"]]).rename({"id": "item"}, strict=False)
