"""The job that turns a project's answers into results and models."""

import time

from django.db.models import Max

from aggregation.publishing import StagedRun
from crowdlink.integrations.webhooks import announce_model
from crowdlink.pipeline import due
from crowdlink.pipeline.comparisons import queue_comparison
from crowdlink.pipeline.entities import stage_entities
from crowdlink.pipeline.holding import hold_implausible
from crowdlink.pipeline.rankings import stage_rankings
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.runtime.jobs.attempts import Attempt, job_handler
from learning.inputs import Inputs

STAGES = {ENTITIES: stage_entities, RANKINGS: stage_rankings}


@job_handler(due.RUN_JOB)
def run(attempt: Attempt) -> None:
    project, started = attempt.project, time.monotonic()
    # Noted before anything is read, so that whatever arrives meanwhile leads to another run.
    seen = due.seen_by_run(project)
    attempt.remember(seen=seen)
    if not project.present_count:
        raise ConflictError("The project has no items.")
    until = project.assignments.aggregate(last=Max("answered_at"))["last"] or project.created_at
    inputs = Inputs(project, attempt.progress)
    if hold_implausible(attempt, inputs):
        run(attempt)
        return
    staged = StagedRun(attempt, **seen)
    summary = STAGES[goal_of(project)](staged, inputs)
    answers = inputs.answers
    staged.run.summary = summary | {
        "method": "auto",
        "notes": list(dict.fromkeys(summary["notes"])),
        "workers": answers["worker"].n_unique(),
        "simulated_workers": answers.filter("simulated")["worker"].n_unique(),
        "model_answers": answers.filter("is_model").n_unique(["worker", "hit"]),
        "seconds": round(time.monotonic() - started, 1),
    }
    with staged.publishing() as published:
        interim = due.is_watched(project)
        attempt.remember(interim=interim, seconds=published.summary["seconds"])
        if interim:
            return
        if goal_of(project) is ENTITIES:
            queue_comparison(published, until)
        else:
            announce_model(published)
