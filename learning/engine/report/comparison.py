"""Putting the report together. Every method runs on the whole table, since a part of it behaves like another table."""

from dataclasses import replace

import numpy as np
import polars as pl

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.engine.report.accuracy import block_accuracies
from learning.engine.report.aggregators import compare_aggregators
from learning.engine.report.columns import column_lessons
from learning.engine.report.layout import MOST_DOTS, item_map
from learning.engine.report.models import compare_models
from learning.engine.report.preferences import previews
from learning.engine.report.reference import ByEntity, Reference, reference_of
from learning.engine.report.sampling import chains, snowball
from learning.engine.report.shape import Report
from learning.engine.workflow import Workflow

FEW_MATCHES = 30


def compare_methods(flow: Workflow, *, gold: pl.DataFrame | None = None, left_out: Ints | None = None) -> Report:
    """`gold` is `id,entity` or `left,right,same`.

    The gold of the items `left_out` is not used: name those that screened workers or constrained entities.
    """
    items, votes, resolution, seed = flow.items, flow.votes, flow.resolution, flow.settings.seed
    notes: list[str] = []
    truth = None if gold is None else _usable_gold(gold, items, left_out, notes)
    entities, has_content = resolution.entities.labels, items.content.width > 0
    # The requester's decisions are answers too, and a baseline has none.
    unanswered = replace(flow.given(Votes.none(len(items))), decisions=Constraints())
    # Entities that no answer has checked are only the content's own guess, which would score itself as perfect.
    reference = truth or (ByEntity(entities) if flow.estimate.f1 else None)
    models = None
    if has_content and reference and len(items) > 1:
        models = compare_models(flow, unanswered, reference, is_gold=truth is not None)
    columns, about_sources = column_lessons(flow) if has_content else ([], [])
    dots = snowball(np.ones(len(items), bool), votes.pairs | chains(entities), MOST_DOTS, seed)
    report: Report = {
        "consensus": compare_aggregators(flow, unanswered, truth),
        "models": models,
        "map": item_map(items.take(dots), entities[dots], seed),
        "blocks": block_accuracies(items, votes, resolution.consensus, truth) if truth else [],
        "columns": columns,
        "preferences": previews(flow),
        "notes": notes,
    }
    notes += [*about_sources, *_gaps(report, has_gold=truth is not None, has_content=has_content)]
    return report


def _usable_gold(gold: pl.DataFrame, items: Items, left_out: Ints | None, notes: list[str]) -> Reference | None:
    truth = reference_of(gold, items)
    if left_out is not None and (used := int(truth.covers(len(items))[np.unique(left_out)].sum())):
        notes.append(f"The gold of {used:,} items helped to make the results, so it is not used to score them.")
        truth = truth.without(left_out)
    return truth if truth.covers(len(items)).sum() > 1 else None


def _gaps(report: Report, *, has_gold: bool, has_content: bool) -> list[str]:
    notes = []
    if not report["consensus"]:
        lacking = "The gold covers no pair that workers judged" if has_gold else "Too few matches were judged twice"
        notes.append(f"{lacking}, so the ways of combining answers cannot be compared.")
    if not report["models"]:
        lacking = "Too few items can be held out and checked" if has_content else "The items have no content"
        notes.append(f"{lacking}, so the models cannot be compared.")
    for part, compared in ((report["consensus"], "ways of combining answers"), (report["models"], "models")):
        if part and part["matches"] < FEW_MATCHES:
            notes.append(f"The {compared} are compared on under {FEW_MATCHES} matches, so differences may be chance.")
    return notes
