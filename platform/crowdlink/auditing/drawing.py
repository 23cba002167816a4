"""The job that draws an audit's sample, and makes its HITs."""

import numpy as np

from aggregation.maths.entities.clustering import Entities
from aggregation.results import result_table
from crowdlink.auditing.requests import DRAW_JOB, auditable_run
from crowdlink.auditing.stored import as_stored
from labeling.crowd.quality.examples import example_items
from labeling.errors import ConflictError
from labeling.hits import audit_slots
from labeling.models import Audit
from labeling.runtime.jobs.attempts import Attempt, job_handler
from learning.engine.auditing import audit_sample
from learning.inputs import Inputs


@job_handler(DRAW_JOB)
def draw(attempt: Attempt) -> None:
    project = attempt.project
    audit = project.audits.get(number=attempt.params["audit"])
    inputs = Inputs(project, attempt.progress)
    table = result_table(auditable_run(project, audit.run), "entities")
    found = inputs.items.ids.to_frame().join(table, "id", "left", maintain_order="left")
    labels = np.where(np.isin(inputs.numbers, list(example_items(project))), -1, found["entity"].fill_null(-1))
    entities = Entities(labels, found["confidence"].fill_null(1).to_numpy())
    # Every audit has a seed of its own, or a second one would only repeat the first.
    seed = int(np.random.SeedSequence([project.seed, audit.number]).generate_state(1)[0])
    sample = audit_sample(inputs.workflow, entities, hits=audit.hit_count, seed=seed)
    if not len(sample.item):
        raise ConflictError("No two items are together or look alike, so there is nothing to check.")
    with attempt.publishing():
        stored = {"sample": as_stored(sample, inputs.numbers), "hit_count": len(sample.hits)}
        if project.audits.filter(pk=audit.pk, state=Audit.State.DRAWING).update(state=Audit.State.OPEN, **stored):
            audit_slots.create(audit, [inputs.numbers[codes].tolist() for codes in sample.hits])
