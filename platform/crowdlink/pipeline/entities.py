"""A clustering project's run: consensus, entities and the model. The report follows in `comparisons`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from aggregation.models import DoubtfulPair
from aggregation.publishing import StagedRun
from aggregation.results import latest_run, lineage_of
from crowdlink.analysis.tables import entity_table, named_backwards, pair_table, worker_table
from crowdlink.pipeline.extras import optional
from crowdlink.pipeline.lineage import stage_lineage, stage_matches
from crowdlink.pipeline.review_rows import doubtful_pair_rows, entity_digests, entity_members, entity_rows
from crowdlink.pipeline.uncounted import with_uncounted_groupers
from learning.engine.workflow import Workflow
from learning.inputs import Inputs


def stage_entities(staged: StagedRun, inputs: Inputs) -> dict[str, Any]:
    """Stage everything, and return the run's summary."""
    before = latest_run(inputs.project)
    flow = replace(inputs.workflow, previous=lineage_of(before))
    items, votes, resolution, keys = flow.items, flow.votes, flow.resolution, flow.entity_ids
    entities = entity_table(items, resolution.entities, keys)
    staged.add_table("entities", entities)
    stage_lineage(staged, inputs, flow, before)
    stage_matches(staged, inputs, flow, entities)
    staged.add_table("pairs", pair_table(items, resolution, named_backwards(items, votes.pairs, inputs.answers)))
    workers = worker_table(votes, resolution.consensus)
    staged.add_table("workers", with_uncounted_groupers(workers, inputs, resolution.entities.labels))
    members = entity_members(inputs, flow, entities)
    staged.add_entities(entity_digests(items, members), partial(entity_rows, items, members))
    staged.add_rows(DoubtfulPair, doubtful_pair_rows(inputs, flow))

    notes = [*flow.notes, *_stage_model(staged, flow)]
    sizes = np.bincount(resolution.entities.labels)
    return {
        "notes": notes,
        "answers": int(votes.answers_per_worker.sum()),
        "agreement": float(np.mean(votes.same == resolution.consensus.same[votes.pair])) if len(votes) else None,
        "estimated_quality": flow.estimate.quality,
        "quality": flow.estimate.summary(),
        "expected_errors": flow.expected_errors,
        "items": len(items),
        "entities": resolution.entities.count,
        "duplicates": int(sizes[sizes > 1].sum()),
        "pairs": len(votes.pairs),
        "last_entity_key": flow.lineage.last_id,
        "edition": inputs.project.edition,
    } | _about_models(inputs, flow)


def _about_models(inputs: Inputs, flow: Workflow) -> dict[str, Any]:
    if not flow.mix:
        return {}
    rulings = [[*inputs.numbers[[one, other]].tolist(), same] for one, other, same in flow.mix.rulings]
    return {"rulings_against_models": rulings}


def _stage_model(staged: StagedRun, flow: Workflow) -> list[str]:
    if not flow.items.content.width:
        return ["The items have no text to learn from, so there is no model."]
    notes: list[str] = []
    flow.progress(0.9, "Training the model")
    with optional("model", notes):
        model = flow.train()
        file = staged.add_file(model.to_bytes(), model.method)
        staged.run.trained_models.create(method=model.method, file=file, metrics=model.metadata)
        notes += model.notes
    return notes
