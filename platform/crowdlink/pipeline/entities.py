"""A clustering project's run: consensus, entities, a model by each method, and the report."""

from dataclasses import replace
from typing import Any

import numpy as np

from aggregation.models import DoubtfulPair, Entity
from aggregation.publishing import StagedRun
from crowdlink.analysis.tables import entity_table, named_backwards, pair_table, worker_table
from crowdlink.pipeline.extras import optional
from crowdlink.pipeline.review_rows import doubtful_pair_rows, entity_rows
from crowdlink.pipeline.uncounted import with_uncounted_groupers
from labeling.crowd.quality.checks import items_used
from labeling.projects.frames.stored import gold_frame
from learning.engine.report import compare_methods
from learning.engine.report.shape import Report
from learning.engine.workflow import Workflow
from learning.inputs import Inputs
from learning.maths.model import MODEL_METHODS


def stage_entities(staged: StagedRun, inputs: Inputs) -> dict[str, Any]:
    """Stage everything, and return the run's summary."""
    flow = replace(inputs.workflow, previous=inputs.previous())
    items, votes, resolution, keys = flow.items, flow.votes, flow.resolution, flow.entity_ids
    entities = entity_table(items, resolution.entities, keys)
    staged.add_table("entities", entities)
    staged.add_table("pairs", pair_table(items, resolution, named_backwards(items, votes.pairs, inputs.answers)))
    workers = worker_table(votes, resolution.consensus)
    staged.add_table("workers", with_uncounted_groupers(workers, inputs, resolution.entities.labels))
    staged.add_rows(Entity, entity_rows(inputs, resolution, entities))
    staged.add_rows(DoubtfulPair, doubtful_pair_rows(inputs, resolution))

    notes = list(flow.notes)
    inputs.progress(0.85, "Comparing the methods")
    with optional("report", notes):
        staged.run.report = dict(_report(inputs, flow))
    notes += _stage_models(staged, flow)
    sizes = np.bincount(resolution.entities.labels)
    return {
        "notes": notes,
        "answers": int(votes.answers_per_worker.sum()),
        "agreement": float(np.mean(votes.same == resolution.consensus.same[votes.pair])) if len(votes) else None,
        "estimated_quality": flow.estimate.quality,
        "expected_errors": flow.estimate.errors,
        "items": len(items),
        "entities": resolution.entities.count,
        "duplicates": int(sizes[sizes > 1].sum()),
        "pairs": len(votes.pairs),
        "last_entity_key": max(int(keys.max()), flow.previous.last_id if flow.previous else 0),
    }


def _report(inputs: Inputs, flow: Workflow) -> Report:
    # Truth that screened workers, or that the requester ruled on, has shaped the results, so it judges nothing.
    screened = inputs.codes[[number for number in items_used(inputs.project) if number < len(inputs.items)]]
    decided = flow.decisions.same | flow.decisions.different
    left_out = np.unique(np.concatenate([screened, decided.left, decided.right]))
    return compare_methods(flow, gold=gold_frame(inputs.project), left_out=left_out)


def _stage_models(staged: StagedRun, flow: Workflow) -> list[str]:
    notes: list[str] = []
    if not flow.items.content.width:
        return ["The items have no text to learn from, so there is no model."]
    for place, method in enumerate(MODEL_METHODS):
        flow.progress(0.9 + 0.1 * place / len(MODEL_METHODS), f"Training the model {method}")
        with optional(f"model {method}", notes):
            model = flow.train(method)
            file = staged.add_file(model.to_bytes(), method)
            staged.run.trained_models.create(method=method, file=file, metrics=model.metadata)
            notes += model.notes if method == "auto" else ()
    return notes
