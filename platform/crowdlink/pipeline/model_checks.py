"""What is known of a project's language models: how they compare with its people, and where they differ."""

from dataclasses import dataclass

import polars as pl
from django.db.models import Sum

from aggregation.models import Run
from aggregation.results import worker_qualities
from labeling.crowd.quality.examples import example_items
from labeling.models import Project


@dataclass(frozen=True)
class Side:
    """One model, or all the people."""

    who: str
    is_model: bool
    answers: int
    # From the latest run. A model has none until people have answered too.
    quality: float | None
    tokens: int | None
    # In the project's currency.
    spent: float
    stop_reason: str


def sides_of(project: Project, run: Run | None) -> list[Side]:
    """Nothing for a project with no model."""
    models = list(project.workers.filter(is_model=True).select_related("model_worker").order_by("pk"))
    if not models:
        return []
    qualities = worker_qualities(run).fill_nan(None)
    of_people = qualities.filter(~pl.col("worker").is_in([model.name for model in models]))
    of_models = dict(qualities.iter_rows()) if of_people.height else {}
    sides = []
    for model in models:
        row = getattr(model, "model_worker", None)
        used = (row.tokens, float(row.spent), model.pause_reason or row.stop_reason) if row else (None, 0.0, "")
        sides.append(Side(model.name, True, model.answers, of_models.get(model.name), *used))
    people = project.workers.filter(is_model=False).aggregate(given=Sum("answers"), cents=Sum("earned"))
    quality = of_people.select(pl.col("quality").mean()).item()
    return [*sides, Side("People", False, people["given"] or 0, quality, None, (people["cents"] or 0) / 100, "")]


def offered_examples(project: Project, run: Run | None) -> list[list[int]]:
    """The requester's rulings on pairs where a model differs, unless an example has one of the items already."""
    shown, rulings = example_items(project), run.summary.get("rulings_against_models", []) if run else []
    return [ruling for ruling in rulings if shown.isdisjoint(ruling[:2])]
