"""The charts of a run's report, drawn from the figures that the run stored."""

from collections import Counter
from typing import Any

from crowdlink import charts

Json = dict[str, Any]
# Beyond this many, the curves can no longer be told apart.
MOST_CURVES = 6
MOST_BLOCKS = 12
WHOLE = (0, 1)


def curves(comparison: Json) -> str:
    lines = {row["method"]: row["curve"] for row in comparison["rows"][:MOST_CURVES] if row["curve"]}
    if not lines:
        return ""
    return charts.line_chart(
        lines,
        title="Precision against recall",
        x_label="Recall: share of the true matches found",
        y_label="Precision",
        x_range=WHOLE,
        y_range=WHOLE,
    )


def item_map(dots: list[Json]) -> str:
    """The largest entities get the first colours, and an item that stands alone gets none."""
    sizes = Counter(dot["entity"] for dot in dots)
    colours = {entity: place for place, (entity, size) in enumerate(sizes.most_common()) if size > 1}
    drawn = [charts.Dot(dot["x"], dot["y"], colours.get(dot["entity"]), dot["id"]) for dot in dots]
    return charts.scatter(drawn, title="Map of the items, coloured by entity") if drawn else ""


def worker_accuracy(block: Json) -> str:
    """Wang et al. 2014, Figure 2."""
    bars = [charts.Bar(worker["worker"], worker["accuracy"]) for worker in block["workers"]]
    return charts.bar_chart(bars, title="Each worker's accuracy", x_label="Share of pairs judged right", x_range=WHOLE)


def block_accuracy(blocks: list[Json]) -> str:
    """Wang et al. 2014, Figure 3: the workers' mean, and one standard deviation each way."""
    bars = [
        charts.Bar(
            block["block"] or "All items",
            block["mean"],
            max(block["mean"] - block["deviation"], 0),
            min(block["mean"] + block["deviation"], 1),
        )
        for block in blocks[:MOST_BLOCKS]
    ]
    return charts.bar_chart(
        bars, title="Workers' accuracy by block", x_label="Share of pairs judged right", x_range=WHOLE
    )


def spearman_bars(rows: list[Json], name: str, title: str) -> str:
    """Asarina and Simek 2013, Tables 2 and 3."""
    bars = [charts.Bar(row[name], row["spearman"], row["low"], row["high"]) for row in rows]
    return charts.bar_chart(bars, title=title, x_label="Mean Spearman correlation", x_range=WHOLE) if bars else ""


def accuracy_histogram(histogram: Json) -> str:
    """Asarina and Simek 2013, Figure 3."""
    return charts.histogram(
        histogram["edges"],
        histogram["counts"],
        title="Workers by accuracy",
        x_label="Mean Spearman correlation with the gold",
        y_label="Workers",
        mark=("The consensus", histogram["consensus"]),
    )
