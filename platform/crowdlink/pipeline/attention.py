"""Which projects a sweep looks at. A look takes a dozen statements, so those in which nothing happens take turns."""

import time
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from labeling.models import Assignment, Job, Project, Worker

# A change is dated before it is committed, and perhaps by another machine's clock.
MARGIN = timedelta(seconds=5)
# Nearly all that falls due by time alone, such as giving up on a HIT, does so within this long of a change.
LATELY = timedelta(minutes=10)


def projects_to_look_at(swept_at: datetime) -> set[int]:
    """All in which something has happened since an earlier sweep began, and one more, whose turn it is.

    Every other turn goes to those in which something happened lately, however many others lie idle.
    """
    stirred = _stirred(swept_at - MARGIN)
    quiet, idle = _stirred(timezone.now() - LATELY) - stirred, _launched() - stirred
    turn, is_odd = divmod(int(time.time()), 2)
    waiting = sorted(quiet if quiet and is_odd else idle)
    return stirred | {waiting[turn % len(waiting)]} if waiting else stirred


def _stirred(since: datetime) -> set[int]:
    came_or_went = Q(joined_at__gt=since) | Q(answered_at__gt=since) | Q(idle_at__gt=since) | Q(finished_at__gt=since)
    begun_or_over = Q(leased_at__gt=since) | Q(expires_at__lte=timezone.now())
    signs = (
        Worker.objects.filter(came_or_went),
        Assignment.objects.filter(begun_or_over, status=Assignment.Status.LEASED),
        Job.objects.filter(finished_at__gt=since),
    )
    changed = Project.objects.filter(changed_at__gt=since).values_list("pk", flat=True)
    return set(changed.union(*(rows.values_list("project") for rows in signs)))


def _launched() -> set[int]:
    return set(
        Project.objects.filter(state__in=[Project.State.OPEN, Project.State.PAUSED]).values_list("pk", flat=True)
    )
