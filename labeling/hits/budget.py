"""The budget, counted in answers. A lease reserves one, so the budget holds however many people work at once."""

from django.db.models import F, Q

from labeling.models import Assignment, Hit, Project

UNPAID = (Hit.Purpose.TUTORIAL, Hit.Purpose.AUDIT)


def reserve(project: Project) -> bool:
    """Set one answer aside. False if the budget is spent."""
    if project.budget is None:
        return True
    room = Q(spent__lt=F("budget")) | Q(budget=None)
    return bool(Project.objects.filter(room, pk=project.pk).update(spent=F("spent") + 1))


def refund(project: Project) -> None:
    if project.budget is not None:
        Project.objects.filter(pk=project.pk, spent__gt=0).update(spent=F("spent") - 1)


def is_paid(turn: Assignment) -> bool:
    """A language model, which has a seat, earns nothing and has a cap of its own."""
    return turn.hit.purpose not in UNPAID and not turn.seat


def recount(project: Project) -> None:
    """Count what is spent when a budget is set: without one, workers are spared the shared counter."""
    leases = Q(status=Assignment.Status.LEASED, seat=0) & ~Q(hit__purpose__in=UNPAID)
    project.spent = project.assignments.filter(Q(credited=True) | leases).count()
    project.save(update_fields=["spent"])


def remaining(project: Project) -> int | None:
    return None if project.budget is None else max(0, project.budget - project.spent)
