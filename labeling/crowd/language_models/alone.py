"""A project on which only models have worked. It ends if no person comes, and opens again for the first who does."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from labeling.crowd.language_models.steering import models_at_work
from labeling.hits import budget, leases, slots, supply
from labeling.hits.stranded import bring_back_stranded
from labeling.models import Job, Project, Worker
from labeling.models.crowd import SERVICES
from labeling.projects import life


def nobody_came(project: Project) -> bool:
    """Whether the models have long had nothing to do, and the HITs that are left wait for people in vain."""
    if project.state != Project.State.OPEN or not project.is_adaptive or project.recruiter in SERVICES:
        return False
    models = [model.worker for model in models_at_work(project).select_related("worker")]
    if not models or not is_unchecked(project) or not supply.any_open(project):
        return False
    since = timezone.now() - timedelta(seconds=settings.PATIENCE_SECONDS)
    if any(slots.has_next(model) or (model.answered_at or model.joined_at) > since for model in models):
        return False
    planning = project.jobs.filter(lane=Job.Lane.QUICK, state__in=Job.UNFINISHED)
    return not (planning.exists() or supply.active_workers(project).exists() or leases.leases_of(project).exists())


def end_without_people(project: Project) -> None:
    supply.open_hits(project).update(set_aside=True)
    project.planning_done = True
    project.save(update_fields=["planning_done"])


def reopen_for(worker: Worker) -> None:
    """Let the first person to come check the models, although the project has ended without people."""
    project = worker.project
    if worker.is_model or worker.paused or worker.audit or project.closed or budget.remaining(project) == 0:
        return
    if is_unchecked(project) and supply.set_aside_hits(project).filter(skips__lt=supply.SKIPS_TO_SET_ASIDE).exists():
        with transaction.atomic():
            bring_back_stranded(project)
            life.reopen(project)
        project.refresh_from_db()


def is_unchecked(project: Project) -> bool:
    """Whether models have answered, and no person has."""
    kinds = project.workers.filter(counted__gt=0).values_list("is_model", flat=True).distinct()
    return list(kinds) == [True]
