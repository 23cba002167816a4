"""Adding, changing, starting and stopping a project's models."""

from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from labeling.chat.sitting import DEFAULT_TOKEN_CAP
from labeling.crowd.joining import join
from labeling.crowd.language_models.endpoints import checked_endpoint, endpoint_of, sealed
from labeling.errors import ConflictError, InputError
from labeling.hits import leases
from labeling.hits.stranded import bring_back_stranded
from labeling.models import Job, ModelWorker, Project, Recruiter
from labeling.projects import life
from labeling.runtime.jobs.queue import enqueue

State = ModelWorker.State
WORK_JOB, TRY_JOB = "model-work", "try-model"
MOST_MODELS = 10
SETTINGS = ("token_cap", "money_cap", "prompt_price", "reply_price", "at_once")
"""The address and the name never change: the key was given for the one, and the answers came from the other."""


def models_at_work(project: Project) -> QuerySet[ModelWorker]:
    return project.model_workers.filter(state=State.STARTED, worker__paused=False)


@transaction.atomic
def add_model(project: Project, *, url: str, model: str, api_key: str = "", **settings: Any) -> ModelWorker:
    """Nothing is sent to it until it is tried or started."""
    endpoint = checked_endpoint(url.strip(), model.strip(), api_key.strip())
    row = ModelWorker(project=project, url=endpoint.url, model=endpoint.model, sealed_key=sealed(endpoint.key))
    _set(row, settings)
    life.lock(project)
    if project.model_workers.count() >= MOST_MODELS:
        raise ConflictError(f"A project has at most {MOST_MODELS} language models.")
    names = (endpoint.worker if number == 1 else f"{endpoint.worker} ({number})" for number in count(1))
    name = next(name for name in names if not project.workers.filter(name=name).exists())
    row.worker = join(project, name, is_model=True, recruiter=Recruiter.INVITED)[0]
    row.save()
    return row


def update_model(model: ModelWorker, *, api_key: str | None = None, **settings: Any) -> None:
    if api_key is not None:
        model.sealed_key = sealed(checked_endpoint(model.url, model.model, api_key.strip()).key)
    _set(model, settings)
    model.save(update_fields=["sealed_key", *SETTINGS])


@transaction.atomic
def start(model: ModelWorker) -> None:
    """It works whenever the project is open. A project that had finished looks for more to ask."""
    if model.worker.paused:
        raise ConflictError("This model is paused, so its answers do not count. Reinstate it under Workers first.")
    endpoint_of(model)
    _move(model, state=State.STARTED, stop_reason="", recent=[], manner={})
    bring_back_stranded(model.project)


def stop(model: ModelWorker, reason: str = "Stopped by the requester.") -> None:
    """Its answers stay, and people get what it leaves."""
    if model.state == State.STARTED:
        _move(model, state=State.STOPPED, stop_reason=reason)


@transaction.atomic
def remove(model: ModelWorker) -> None:
    """Forget its address and key. Its answers stay."""
    worker = model.worker
    leases.give_back(worker)
    stop(model)
    (model if worker.assignments.exists() else worker).delete()


@transaction.atomic
def request_trial(model: ModelWorker) -> Job:
    """Queue the job that makes one real call. It counts against the cap, and its answer is not stored."""
    life.check_launchable(model.project)
    jobs_of(model, TRY_JOB).exclude(state__in=Job.UNFINISHED).delete()
    return jobs_of(model, TRY_JOB).first() or queue_for(model, TRY_JOB, max_attempts=1)


def jobs_of(model: ModelWorker, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(project=model.project_id, kind=kind, params__model=model.pk).order_by("pk")


def queue_for(model: ModelWorker, kind: str, **options: Any) -> Job:
    return enqueue(kind, model.project, {"model": model.pk}, lane=Job.Lane.NETWORK, serial=False, **options)


@transaction.atomic
def _move(model: ModelWorker, **fields: Any) -> None:
    project = model.project
    life.lock(project)
    ModelWorker.objects.filter(pk=model.pk).update(**fields)
    model.refresh_from_db(fields=list(fields))
    if project.state != Project.State.DRAFT:
        # The next round is planned for whoever is left, and the results take in all that the model has said.
        life.outdate_results(project)
        if model.state == State.STARTED or project.state != Project.State.FINISHED:
            life.reopen(project)


def _set(model: ModelWorker, settings: dict[str, Any]) -> None:
    for name in settings.keys() & SETTINGS:
        setattr(model, name, settings[name])
    if model.token_cap is None and model.money_cap is None:
        model.token_cap = DEFAULT_TOKEN_CAP
    try:
        model.clean_fields(exclude=["project", "worker", "manner", "recent"])
    except ValidationError as error:
        raise InputError(" ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())) from error
    if model.money_cap is not None and not (model.prompt_price or model.reply_price):
        raise InputError("A cap on money needs the model's prices.")
