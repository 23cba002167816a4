"""The job in which a language model claims and answers HITs, as a person's page would."""

from dataclasses import asdict
from functools import partial

from labeling.chat.prompts import Json, Question
from labeling.chat.server import Manner, Outcome, Result
from labeling.chat.sitting import Sitting, StoppedError, Turn
from labeling.crowd.language_models import steering
from labeling.crowd.language_models.account import StoredAccount
from labeling.crowd.language_models.briefing import columns_sent, guidance_of
from labeling.crowd.language_models.endpoints import endpoint_of
from labeling.crowd.quality.schedule import is_warming_up
from labeling.errors import InputError
from labeling.hits import leases, slots
from labeling.models import Assignment, Job, ModelWorker, Project, Worker
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.worker import submissions
from labeling.worker.claims import claim
from labeling.worker.tasks import Task, task_of


def models_due(project: Project) -> list[ModelWorker]:
    """Those that have HITs to do, and no job to do them in."""
    if project.state != Project.State.OPEN or project.closed:
        return []
    return [
        model
        for model in steering.models_at_work(project).select_related("worker")
        if not steering.jobs_of(model, steering.WORK_JOB).filter(state__in=Job.UNFINISHED).exists()
        and (slots.has_next(model.worker) or leases.held_by(model.worker))
    ]


def queue_work(project: Project) -> None:
    """Call this under the project's lock."""
    for model in models_due(project):
        earlier = steering.jobs_of(model, steering.WORK_JOB)
        if failed := earlier.filter(state=Job.State.FAILED).last():
            steering.stop(model, failed.error)
        else:
            steering.queue_for(model, steering.WORK_JOB)
        earlier.exclude(state__in=Job.UNFINISHED).delete()


@job_handler(steering.WORK_JOB)
def work(attempt: Attempt) -> None:
    if (model := _fresh(attempt)) is None:
        return
    with attempt.holding():
        # An attempt that was killed leaves its leases behind.
        leases.give_back(model.worker)
    reason = ""
    try:
        sitting = sitting_for(model)
    except InputError as error:
        reason = str(error)
    else:
        try:
            sitting.work(partial(_take, attempt, guidance_of(attempt.project)))
        except StoppedError as error:
            reason = str(error)
        ModelWorker.objects.filter(pk=model.pk).update(manner=asdict(sitting.manner), recent=sitting.recent)
    with attempt.publishing():
        leases.give_back(model.worker)
        if reason and (model := _fresh(attempt)):
            steering.stop(model, reason)


def _fresh(attempt: Attempt) -> ModelWorker | None:
    at_work = steering.models_at_work(attempt.project).filter(pk=attempt.params["model"])
    return at_work.select_related("worker__project").first()


def sitting_for(model: ModelWorker) -> Sitting:
    return Sitting(endpoint_of(model), StoredAccount(model), Manner(**model.manner), model.recent, model.at_once)


def _take(attempt: Attempt, guidance: str, alone: bool) -> Turn | None:
    """The sweep queues another job if this one ends with HITs left."""
    if attempt.should_give_way() or (model := _fresh(attempt)) is None:
        return None
    worker = model.worker
    # The test is marked when its last HIT is over, and the next round is best planned with this one's answers in.
    if not alone and (is_warming_up(worker) or not slots.has_next(worker)):
        return None
    attempt.progress(0, f"{worker.name} has given {worker.answers:,} answers.")
    if not isinstance(assignment := claim(worker, may_hold=False), Assignment):
        return None
    task = task_of(worker.project, assignment.hit.step, assignment)
    return Turn(question_of(worker.project, task, guidance), partial(_deliver, worker, assignment, list(task.items)))


def question_of(project: Project, task: Task, guidance: str) -> Question:
    sent = columns_sent(project)
    rows = [{column: row[column] for column in row if column in sent} for row in task.items.values()]
    return Question(task.step, rows, guidance, task.query, task.block)


def _deliver(worker: Worker, assignment: Assignment, keys: list[str], result: Result) -> None:
    if result.outcome is Outcome.ANSWER and result.answer is not None:
        submissions.submit(worker, assignment, _by_key(result.answer, keys))
    else:
        submissions.skip(worker, assignment)
        slots.leave_to_people([assignment.hit_id])


def _by_key(answer: Json, keys: list[str]) -> Json:
    """The model's answer as a worker's page would send it."""

    def keyed(numbers: list[int]) -> list[str]:
        return [keys[number - 1] for number in numbers]

    forms = {"groups": lambda groups: list(map(keyed, groups)), "ratings": lambda r: dict(zip(keys, r, strict=True))}
    return {name: forms.get(name, keyed)(value) for name, value in answer.items()}
