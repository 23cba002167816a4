"""Which projects a sweep looks at. A look takes a dozen statements, so those in which nothing happens take turns."""

import time
from datetime import datetime, timedelta

from django.utils import timezone

from labeling.hits.stranded import service_patience
from labeling.models import Assignment, Job, Project, Worker
from labeling.runtime.statements import rows

# A change is dated before it is committed, and perhaps by another machine's clock.
MARGIN = timedelta(seconds=5)
# Nearly all that falls due by time alone, such as giving up on a HIT, does so within this long of a change.
LATELY = timedelta(minutes=10)
# So many cannot be looked at promptly anyway, and get fewer turns.
MANY = 50
_STIRRED = f"""
    SELECT id FROM {Project._meta.db_table} WHERE changed_at > %s
    UNION SELECT project_id FROM {Job._meta.db_table} WHERE finished_at > %s
    UNION SELECT project_id FROM {Worker._meta.db_table}
        WHERE joined_at > %s OR answered_at > %s OR idle_at > %s OR finished_at > %s
    UNION SELECT project_id FROM {Assignment._meta.db_table}
        WHERE status = 'leased' AND (leased_at > %s OR expires_at <= %s)
"""
# The one long wait: for further workers from a recruiting service.
_WAITED_OUT = f"""
    SELECT project_id FROM {Worker._meta.db_table}
    WHERE answered_at BETWEEN %s AND %s OR joined_at BETWEEN %s AND %s
"""
_LAUNCHED = f"SELECT id FROM {Project._meta.db_table} WHERE state IN ('open', 'paused')"


def projects_to_look_at(swept_at: datetime) -> set[int]:
    """All in which something has happened since an earlier sweep began, and one more, whose turn it is.

    Every other turn goes to those in which something happened lately, however many others lie idle.
    """
    stirred = _stirred(swept_at - MARGIN) | _waited_out(swept_at - MARGIN)
    quiet, idle = _stirred(timezone.now() - LATELY) - stirred, _launched() - stirred
    turn, is_odd = divmod(int(time.time()), 2)
    waiting = sorted(quiet if is_odd and (quiet or len(idle) > MANY) else idle)
    turn, is_rest = divmod(turn, 2 if len(waiting) > MANY else 1)
    return stirred | {waiting[turn % len(waiting)]} if waiting and not is_rest else stirred


def _stirred(since: datetime) -> set[int]:
    return {pk for (pk,) in rows(_STIRRED, [since] * 7 + [timezone.now()])}


def _waited_out(since: datetime) -> set[int]:
    patience = service_patience()
    return {pk for (pk,) in rows(_WAITED_OUT, [since - patience, timezone.now() - patience] * 2)}


def _launched() -> set[int]:
    return {pk for (pk,) in rows(_LAUNCHED, [])}
