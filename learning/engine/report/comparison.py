"""Putting the report together, on a sample if the project is large."""

from dataclasses import replace

import numpy as np
import polars as pl

from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.engine.report.accuracy import block_accuracies
from learning.engine.report.aggregators import compare_aggregators
from learning.engine.report.layout import MOST_DOTS, item_map
from learning.engine.report.models import compare_models
from learning.engine.report.reference import ByPair, Reference, reference_of
from learning.engine.report.sampling import chains, snowball, votes_of_sample
from learning.engine.report.shape import Report
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.pages.detection import is_pages

MOST_RECORDS = 3000
MOST_PAGES = 1000
MOST_VOTES = 500_000
FEW_MATCHES = 30


def compare_methods(flow: Workflow, *, gold: pl.DataFrame | None = None, left_out: Ints | None = None) -> Report:
    """`gold` is `id,entity` or `left,right,same`.

    The gold of the items `left_out` is not used: name those that screened workers or constrained entities.
    """
    items, votes, resolution, seed = flow.items, flow.votes, flow.resolution, flow.settings.seed
    notes: list[str] = []
    truth = None if gold is None else _usable_gold(gold, items, left_out, notes)
    reference = truth or ByPair(votes.pairs, resolution.consensus.same)
    entities = resolution.entities.labels
    links = votes.pairs | reference.telling_pairs() | chains(entities)
    wanted = reference.covers(len(items)) if len(reference.telling_pairs()) else np.ones(len(items), bool)
    codes = snowball(wanted, links, MOST_PAGES if is_pages(items) else MOST_RECORDS, seed)
    sample, sampled = items.take(codes), votes_of_sample(votes, codes)
    if len(codes) < len(items):
        notes.append(f"The methods are compared on {len(codes):,} of the {len(items):,} items.")
    if len(sampled) > MOST_VOTES:
        notes.append(f"The methods are compared on about {MOST_VOTES:,} of the votes.")
        kept = np.random.default_rng(seed).random(len(sampled.pairs)) < MOST_VOTES / len(sampled)
        sampled = sampled[kept[sampled.pair]]
    has_content, reference = items.content.width > 0, reference.among(codes)
    trial = Workflow(sample, sampled, Settings(seed=seed))
    if len(codes) == len(items):
        trial = replace(trial, keeper=lambda _: flow.evidence)
    consensus = compare_aggregators(trial, truth and reference)
    models = None
    if has_content and len(items):
        models = compare_models(sample, sampled, entities[codes], reference, is_gold=truth is not None, seed=seed)
    dots = snowball(np.isin(np.arange(len(items)), codes), links, MOST_DOTS, seed)
    report: Report = {
        "consensus": consensus,
        "models": models,
        "map": item_map(items.take(dots), entities[dots], seed),
        "blocks": block_accuracies(items, votes, resolution.consensus, truth) if truth else [],
        "notes": notes,
    }
    notes += _gaps(report, has_gold=truth is not None, has_content=has_content)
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
