"""Label it myself: a project's owner as its worker. They are unpaid, untested and trusted."""

from datetime import timedelta
from secrets import token_hex

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from labeling.crowd import joining
from labeling.models import Project, User, Worker
from labeling.projects import life
from labeling.projects.access import Role, role_of

AWAY_AFTER = timedelta(minutes=3)


@transaction.atomic
def own_link(project: Project, user: User) -> str:
    """The path at which the user answers HITs, with no login. Their earlier link stops working.

    A project that is not open is launched. The path holds the workers' link, so it is for owners only.
    """
    life.lock(project)
    if project.state in (Project.State.DRAFT, Project.State.PAUSED) or project.closed:
        life.request_launch(project)
        if project.closed:
            # Not left to the job, or the page would first say that all is done.
            life.open_(project)
    if worker := project.workers.filter(user=user).first():
        token = joining.replace_token(worker)
    else:
        name = user.username + (f"-{token_hex(3)}" if project.workers.filter(name=user.username).exists() else "")
        worker, token = joining.join(project, name, user=user, requester=True, trusted=True, qualified=True)
    Worker.objects.filter(pk=worker.pk).update(finished_at=None, idle_at=timezone.now())
    # A fragment reaches no server's log.
    return f"{project.worker_path}#own={token}"


def may_label(worker: Worker) -> bool:
    """Their link works only as long as they own the project."""
    user = worker.user
    return user is not None and user.is_active and role_of(user, worker.project) == Role.OWNER


def is_labeling(project: Project) -> bool:
    """Whether a requester is at work now, and so is watching the results."""
    since = timezone.now() - AWAY_AFTER
    lately = Q(answered_at__gt=since) | Q(idle_at__gt=since)
    return project.workers.filter(lately, requester=True, finished_at=None).exists()
