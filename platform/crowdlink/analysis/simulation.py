"""Trying a project out on items whose truth is known, with simulated workers."""

from collections.abc import Sequence
from typing import Unpack

import polars as pl

from aggregation.maths.pairs.votes import Votes
from crowdlink.analysis.inputs import Columns, about, item_table
from crowdlink.analysis.results import FrameKind, Results, counted
from crowdlink.analysis.tables import entity_table
from crowdlink.charts import line_chart
from labeling.contents.items import ItemTable
from labeling.errors import InputError
from labeling.maths.arrays import Ints, Progress, no_progress
from labeling.maths.items import Items
from labeling.tables.reader import Source
from learning.engine import simulation
from learning.engine.settings import Settings
from learning.engine.workflow import DESIGNS, Workflow


def simulate(
    items: Source,
    *,
    design: str = "adaptive",
    compare: bool = True,
    hit_size: int = 10,
    hits_per_item: int = 5,
    workers_per_hit: int = 5,
    budget: int | None = None,
    target_quality: float | None = None,
    duplicate_free: Sequence[str] = (),
    prefer: str = "balance",
    seed: int = 0,
    progress: Progress = no_progress,
    **columns: Unpack[Columns],
) -> Results:
    """Run the planner with simulated workers, who see the `truth_column` and make mistakes.

    The tables are the design's `answers` and `entities`, and the `curve` of quality against cost, which the
    chart `curve` draws. With `compare`, the curve has the other design too.
    """
    settings = Settings(
        duplicate_free=tuple(duplicate_free),
        prefer=prefer,
        hit_size=hit_size,
        hits_per_item=hits_per_item,
        workers_per_hit=workers_per_hit,
        target_quality=target_quality,
        seed=seed,
    )
    table = item_table(items, columns)
    content = table.items()
    with about(items, "items"):
        truth, unknown = _truth(table, content)
    flow = Workflow(content, Votes.none(len(content)), settings)
    runs = {
        name: simulation.simulate(flow.given(design=name), truth, budget=budget, progress=progress)
        for name in dict.fromkeys([design, *(DESIGNS if compare else ())])
    }
    tables = {
        "answers": runs[design].answers.with_columns(simulated=True),
        "entities": entity_table(content, runs[design].entities),
        "curve": pl.concat(
            (run.curve.select(pl.lit(name).alias("design"), pl.all()) for name, run in runs.items()),
            how="vertical_relaxed",
        ),
    }
    chart = line_chart(
        {name: run.curve.select("cost", "f1").rows() for name, run in runs.items()},
        title="Quality against cost, with simulated workers",
        x_label="Items shown for each item",
        y_label="Pairwise F1",
    )
    blanks = [f"Items with a blank truth were taken to match nothing: {unknown:,}."] if unknown else []
    return Results(
        tables,
        "\n".join(_outcome(name, run.curve) for name, run in runs.items()),
        (*table.notes, *blanks, *runs[design].notes),
        FrameKind.of(items, id_column=columns.get("id_column")),
        {"curve": chart},
    ).named_by(table.roster)


def _truth(table: ItemTable, items: Items) -> tuple[Ints, int]:
    """Each item's entity as a number, and how many items have none."""
    if (gold := table.gold()).is_empty():
        raise InputError("A simulation needs the truth: name a truth column that is not blank.")
    entity = items.ids.to_frame().join(gold, on="id", how="left", maintain_order="left")["entity"]
    alone = -1 - pl.int_range(len(items), eager=True)
    return entity.rank("dense").cast(pl.Int64).fill_null(alone).to_numpy(), entity.null_count()


def _outcome(design: str, curve: pl.DataFrame) -> str:
    first, last = curve.row(0, named=True), curve.row(-1, named=True)
    return (
        f"{design.title()} design: {counted(last['answers'], 'answer')}, which show an item {last['cost']:.1f} "
        f"times. Pairwise F1 {last['f1']:.3f} ({first['f1']:.3f} with no answers), B-cubed {last['b_cubed']:.3f}."
    )
