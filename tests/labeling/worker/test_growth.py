"""A worker's calls and the sweep read no more in a large project than in a small one. Nothing here is timed."""

import pytest
from django.db import connection

from tests.harness.effort import effort
from tests.harness.situations import POLL_AFTER_MANY, situations

pytestmark = pytest.mark.django_db(transaction=True)

LARGE = 100_000 if connection.vendor == "sqlite" else 20_000


def efforts(hits, analyze):
    found = {}
    for name, step in situations(hits, repeats=2):
        if analyze:
            connection.cursor().execute("ANALYZE")
        step()
        found[name] = effort(step)
    return found


@pytest.mark.parametrize("statistics", ["none", "stale", "fresh"] if connection.vendor == "postgresql" else ["none"])
def test_the_next_task_does_not_slow_in_a_project_of_many_tasks(statistics):
    small, large = efforts(100, analyze=statistics != "none"), efforts(LARGE, analyze=statistics == "fresh")

    assert {name: count for name, (count, _) in large.items()} == {name: count for name, (count, _) in small.items()}
    # That one poll looks at each HIT that the worker has answered and that is still open.
    del large[POLL_AFTER_MANY]
    assert {name: work for name, (_, work) in large.items() if work > 1.5 * small[name][1] + 20} == {}
