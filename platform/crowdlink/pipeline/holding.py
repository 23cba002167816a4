"""Holding workers whose answers the content cannot bear, until an owner has looked at them."""

from labeling.crowd.language_models import steering
from labeling.crowd.quality.pausing import HELD, pause
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.runtime.jobs.attempts import Attempt
from learning.engine.model_rounds import hopeless_models
from learning.inputs import Inputs


def hold_implausible(attempt: Attempt, inputs: Inputs) -> bool:
    """Whether anyone was paused or stopped. That leaves answers out and reopens the work, so `inputs` is stale."""
    project = attempt.project
    if not project.workers.filter(counted__gt=0).exists():
        return False
    goal, reasons = goal_of(project), _hopeless_models(inputs)
    models = list(steering.models_at_work(project).filter(worker__name__in=reasons))
    for model in models:
        with attempt.holding():
            steering.stop(model, reasons[model.worker.name])
    if project.auto_pause and goal is ENTITIES:
        reasons |= {name: f"{HELD} they {reason}." for name, reason in inputs.workflow.implausible.items()}
    workers = list(project.workers.filter(name__in=reasons, paused=False)) if project.auto_pause else []
    for worker in workers:
        with attempt.holding():
            pause(worker, reasons[worker.name])
    if workers or models:
        project.refresh_from_db()
    return bool(workers or models)


def _hopeless_models(inputs: Inputs) -> dict[str, str]:
    if goal_of(inputs.project) is ENTITIES:
        return hopeless_models(inputs.workflow)
    if goal_of(inputs.project) is not RANKINGS or not inputs.ranking_mix:
        return {}
    vouched_for = set(inputs.project.workers.filter(trusted=True).values_list("name", flat=True))
    return {name: reason for name, reason in inputs.ranking_mix.hopeless.items() if name not in vouched_for}
