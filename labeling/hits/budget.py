"""The budget, counted in answers. A lease reserves one, so the budget holds however many people work at once.

Without a budget, workers are spared the shared counter. So whoever finds none must hold that fact until they commit,
by a lock that they share with each other, and for which only the setting of a first budget waits.
"""

from django.db import connection
from django.db.models import F, Q

from labeling.models import Assignment, Hit, Project
from labeling.runtime.statements import rows

UNPAID = (Hit.Purpose.TUTORIAL, Hit.Purpose.AUDIT)


def shared_lock() -> str:
    """The end of a statement that reads the project's budget. SQLite has one writer at a time, and needs none."""
    return "FOR KEY SHARE" if connection.vendor == "postgresql" else ""


def look_again(project: Project) -> bool:
    """In a transaction: whether a budget has been set since the project was read without one."""
    if project.budget is not None:
        return False
    sql = f"SELECT budget, spent FROM {Project._meta.db_table} WHERE id = %s {shared_lock()}"
    for found in rows(sql, [project.pk]):
        project.budget, project.spent = found
    return project.budget is not None


def wait_for_claims(project: Project) -> None:
    """Before a first budget is saved: let those who found none commit, and keep the others out until it is counted."""
    list(Project.objects.filter(pk=project.pk).select_for_update().values("pk"))


def reserve(project: Project) -> bool:
    """Set one answer aside. False if the budget is spent. The caller makes sure of a budget that was read as None."""
    if project.budget is None:
        return True
    room = Q(spent__lt=F("budget")) | Q(budget=None)
    return bool(Project.objects.filter(room, pk=project.pk).update(spent=F("spent") + 1))


def refund(project: Project) -> None:
    look_again(project)
    if project.budget is not None:
        Project.objects.filter(pk=project.pk, spent__gt=0).update(spent=F("spent") - 1)


def is_paid(turn: Assignment) -> bool:
    """A language model, which has a seat, earns nothing and has a cap of its own."""
    return turn.hit.purpose not in UNPAID and not turn.seat


def recount(project: Project) -> None:
    """Count what is spent, when a budget is set."""
    leases = Q(status=Assignment.Status.LEASED, seat=0) & ~Q(hit__purpose__in=UNPAID)
    project.spent = project.assignments.filter(Q(credited=True) | leases).count()
    project.save(update_fields=["spent"])


def remaining(project: Project) -> int | None:
    return None if project.budget is None else max(0, project.budget - project.spent)
