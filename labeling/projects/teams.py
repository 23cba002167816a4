"""Sharing a project. It always keeps an owner."""

from django.db import transaction
from django.db.models import Q

from labeling.errors import ConflictError, InputError
from labeling.models import Membership, Project, User
from labeling.projects import life

Role = Membership.Role


@transaction.atomic
def share(project: Project, username: str, role: str) -> Membership:
    """Add a member, or change their role."""
    if role not in Role.values:
        raise InputError(f"A role is one of: {', '.join(Role.values)}.")
    user = User.objects.filter(username=username.strip(), is_active=True).first() if username.isprintable() else None
    if user is None:
        raise InputError(f"Nobody has the user name {username[:150]!r}. An administrator adds accounts under Users.")
    life.lock(project)
    if role != Role.OWNER:
        _close_integrations(project, user)
    membership, _ = project.memberships.update_or_create(user=user, defaults={"role": role})
    _check_owned(project)
    return membership


@transaction.atomic
def remove_member(project: Project, user: User) -> None:
    life.lock(project)
    _close_integrations(project, user)
    project.memberships.filter(user=user).delete()
    _check_owned(project)


def _close_integrations(project: Project, leaving: User) -> None:
    """An owner's keys and webhooks go with them, and so do any whose maker is not known."""
    if project.memberships.filter(user=leaving, role=Role.OWNER).exists():
        for rows in (project.reconciliation_keys, project.webhooks):
            rows.filter(Q(created_by=leaving) | Q(created_by=None)).delete()


def _check_owned(project: Project) -> None:
    if not project.memberships.filter(role=Role.OWNER).exists():
        raise ConflictError("A project needs an owner. Make someone else an owner first.")
