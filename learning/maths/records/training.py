"""The record scorer as a project's answers have left it, so that the model and the entities never disagree."""

from dataclasses import replace

from labeling.maths.items import Items
from learning.maths.records.features import BASE_RATE, GENERAL
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.serials import serial_columns
from learning.maths.resolution import Resolution
from learning.maths.scorer import Evidence


def train_records(items: Items, resolution: Resolution, evidence: Evidence) -> RecordScorer:
    settings = {"columns": items.content.columns, "ignored": serial_columns(items.content)}
    scorer = RecordScorer.load(settings, evidence.scorer)
    if not resolution.learnt or not resolution.learnt.lesson.switched:
        scorer = replace(scorer, other_way=None)
    if not resolution.learnt:
        return scorer
    weights = scorer.weights + resolution.learnt.lesson.weights
    weights[GENERAL.index(BASE_RATE)] += resolution.learnt.lesson.level + resolution.learnt.lean
    return replace(scorer, weights=weights)
