"""What the engine has found out about a project's language models."""

from aggregation.models import Run
from labeling.crowd.quality.examples import example_items
from labeling.models import Project


def offered_examples(project: Project, run: Run | None) -> list[list[int]]:
    """The requester's rulings on pairs where a model differs, unless an example has one of the items already."""
    shown = example_items(project)
    return [
        ruling
        for ruling in (run.summary.get("rulings_against_models", []) if run else [])
        if shown.isdisjoint(ruling[:2])
    ]
