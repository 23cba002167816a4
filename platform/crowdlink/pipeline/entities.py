"""A clustering project's run: consensus, entities, a model by each method, and the report."""

from typing import Any

import numpy as np

from aggregation.maths.entities.identity import stable_ids
from aggregation.models import DoubtfulPair, Entity
from aggregation.publishing import StagedRun
from aggregation.results import latest_run, result_table
from crowdlink.analysis.tables import entity_table, named_backwards, pair_table, worker_table
from crowdlink.pipeline.extras import optional
from crowdlink.pipeline.review_rows import doubtful_pair_rows, entity_rows
from crowdlink.pipeline.uncounted import with_uncounted_groupers
from labeling.crowd.quality.checks import items_used
from labeling.maths.arrays import Ints
from labeling.projects.frames.stored import gold_frame
from learning.inputs import Inputs
from learning.maths.model import MODEL_METHODS, train_model
from learning.maths.report import compare_methods
from learning.maths.report.shape import Report
from learning.maths.resolution import Resolution, resolve_votes


def stage_entities(staged: StagedRun, inputs: Inputs) -> dict[str, Any]:
    """Stage everything, and return the run's summary."""
    items, votes, evidence = inputs.items, inputs.votes, inputs.evidence
    inputs.progress(0.3, "Finding the consensus")
    resolution = resolve_votes(
        items,
        votes,
        constraints=inputs.constraints,
        evidence=evidence if items.content.width else None,
        seed=inputs.project.seed,
    )
    keys, last_key = _entity_keys(inputs, resolution.entities.labels)
    entities = entity_table(items, resolution.entities, keys)
    staged.add_table("entities", entities)
    staged.add_table("pairs", pair_table(items, resolution, named_backwards(items, votes.pairs, inputs.answers)))
    workers = worker_table(votes, resolution.consensus)
    staged.add_table("workers", with_uncounted_groupers(workers, inputs, resolution.entities.labels))
    staged.add_rows(Entity, entity_rows(inputs, resolution, entities))
    staged.add_rows(DoubtfulPair, doubtful_pair_rows(inputs, resolution))

    notes = [*evidence.notes, *resolution.notes]
    inputs.progress(0.5, "Comparing the methods")
    with optional("report", notes):
        staged.run.report = dict(_report(inputs, resolution))
    notes += _stage_models(staged, inputs, resolution)
    sizes = np.bincount(resolution.entities.labels)
    return {
        "notes": notes,
        "answers": int(votes.answers_per_worker.sum()),
        "agreement": float(np.mean(votes.same == resolution.consensus.same[votes.pair])) if len(votes) else None,
        "estimated_quality": resolution.estimated_quality,
        "expected_errors": resolution.expected_errors,
        "items": len(items),
        "entities": resolution.entities.count,
        "duplicates": int(sizes[sizes > 1].sum()),
        "pairs": len(votes.pairs),
        "last_entity_key": last_key,
    }


def _entity_keys(inputs: Inputs, labels: Ints) -> tuple[Ints, int]:
    """Each item's entity id, and the highest ever given: the id of an entity that is gone is never used again."""
    previous, last_key = np.full(len(labels), -1), 0
    if run := latest_run(inputs.project):
        before = inputs.items.ids.to_frame().join(result_table(run, "entities"), "id", "left", maintain_order="left")
        previous, last_key = before["entity"].fill_null(-1).to_numpy(), run.summary["last_entity_key"]
    keys = stable_ids(previous, labels, next_id=last_key + 1)
    return keys, max(last_key, int(keys.max()))


def _report(inputs: Inputs, resolution: Resolution) -> Report:
    # Truth that screened workers, or that the requester ruled on, has shaped the results, so it judges nothing.
    screened = inputs.codes[[number for number in items_used(inputs.project) if number < len(inputs.items)]]
    return compare_methods(
        inputs.items,
        inputs.votes,
        resolution=resolution,
        gold=gold_frame(inputs.project),
        evidence=inputs.evidence,
        left_out=np.union1d(screened, inputs.decided_items),
        seed=inputs.project.seed,
    )


def _stage_models(staged: StagedRun, inputs: Inputs, resolution: Resolution) -> list[str]:
    notes: list[str] = []
    if not inputs.items.content.width:
        return ["The items have no text to learn from, so there is no model."]
    for place, method in enumerate(MODEL_METHODS):
        inputs.progress(0.7 + 0.3 * place / len(MODEL_METHODS), f"Training the model {method}")
        with optional(f"model {method}", notes):
            model = train_model(
                inputs.items,
                inputs.votes,
                method=method,
                resolution=resolution,
                evidence=inputs.evidence,
                seed=inputs.project.seed,
                shards=inputs.shards,
            )
            file = staged.add_file(model.to_bytes(), method)
            staged.run.trained_models.create(method=method, file=file, metrics=model.metadata)
            notes += model.notes if method == "auto" else ()
    return notes
