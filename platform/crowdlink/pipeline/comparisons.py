"""The job that follows a run of entities: the models of the papers' methods, and the report that compares them."""

from datetime import datetime

import numpy as np

from aggregation.models import Run
from aggregation.publishing import store_file
from aggregation.results import COMPARE_JOB
from crowdlink.integrations.webhooks import announce_model
from crowdlink.pipeline.extras import optional
from labeling.crowd.quality.checks import items_used
from labeling.models import Job
from labeling.projects.frames.stored import gold_frame
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue
from learning.engine.report import compare_methods
from learning.engine.report.shape import Report
from learning.inputs import Inputs
from learning.maths.model import MODEL_METHODS
from learning.models import TrainedModel

REPLACED = "A later run replaced this one before the methods were compared."


def queue_comparison(run: Run, until: datetime) -> None:
    """`until` is the time of the last answer that the run saw. The job is not serial: no run waits for it."""
    params = {"run": run.pk, "until": until.isoformat()}
    enqueue(COMPARE_JOB, run.project, params, lane=Job.Lane.SLOW, serial=False)


@job_handler(COMPARE_JOB)
def compare(attempt: Attempt) -> None:
    if (run := attempt.project.runs.filter(pk=attempt.params["run"]).first()) is None:
        return
    inputs = Inputs(attempt.project, attempt.progress, until=datetime.fromisoformat(attempt.params["until"]))
    methods = [method for method in MODEL_METHODS if method != "auto"] if run.trained_models.exists() else []
    models: list[TrainedModel] = []
    notes: list[str] = []
    for place, method in enumerate(methods):
        if _is_replaced(run):
            break
        attempt.progress(0.5 * place / len(methods), f"Training the model {method}")
        with optional(f"model {method}", notes):
            model = inputs.workflow.train(method)
            file = store_file(run, model.to_bytes(), method)
            models.append(TrainedModel(run=run, method=method, file=file, metrics=model.metadata))
    if _is_replaced(run):
        notes.append(REPLACED)
    else:
        attempt.progress(0.5, "Comparing the methods")
        with optional("report", notes):
            run.report = dict(_report(inputs))
    with attempt.publishing():
        run.summary["notes"] += notes
        if attempt.project.runs.filter(pk=run.pk).update(report=run.report, summary=run.summary):
            TrainedModel.objects.bulk_create(models)
            storage.keep(*(model.file for model in models))
            announce_model(run)


def _is_replaced(run: Run) -> bool:
    """Whether a later run has begun, or is sure to, because more than the answers has changed."""
    run.project.refresh_from_db(fields=["revision"])
    return run.project.revision != run.revision or run.project.runs.filter(pk__gt=run.pk).exists()


def _report(inputs: Inputs) -> Report:
    # Truth that screened workers, or that the requester ruled on, has shaped the results, so it judges nothing.
    flow = inputs.workflow
    screened = inputs.codes_of(items_used(inputs.project))
    decided = flow.decisions.same | flow.decisions.different
    left_out = np.unique(np.concatenate([screened, decided.left, decided.right]))
    return compare_methods(flow, gold=gold_frame(inputs.project), left_out=left_out)
