from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.crowd.quality.pausing import pause, pause_on_evidence, reinstate
from labeling.hits import supply
from labeling.hits.stranded import stop_waiting_for_replacements
from labeling.worker.claims import NoHit
from tests.crowds import work
from tests.factories import ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def crowd(project, size, hits=1):
    workers = [make_worker(project) for _ in range(size)]
    for worker in workers:
        work(worker, hits=hits)
    return workers


def statuses(worker):
    return list(worker.assignments.order_by("hit").values_list("status", flat=True))


def test_a_pause_excludes_the_answers_reopens_the_hits_and_outdates_the_results():
    project = make_open_project(hits=3, workers_per_hit=1)
    (worker,) = crowd(project, 1, hits=2)
    ask(worker)

    pause(worker, "Why.")
    pause(worker, "Another reason.")

    assert ask(worker) is NoHit.FINISHED
    assert statuses(worker) == ["excluded", "excluded", "expired"]
    assert (worker.pause_reason, worker.counted, worker.answers, worker.project.revision) == ("Why.", 0, 2, 1)
    assert len(work(make_worker(project))) == 3


def test_a_reversal_restores_answers_where_a_slot_is_free_and_is_not_overruled():
    project = make_open_project(hits=9, workers_per_hit=1)
    (worker,) = crowd(project, 1, hits=5)
    pause(worker)
    crowd(project, 3)

    reinstate(worker)

    assert statuses(worker) == ["late"] * 3 + ["counted"] * 2
    assert (worker.counted, list(project.hits.order_by("pk").values_list("taken", flat=True))) == (2, [1] * 5 + [0] * 4)
    assert not pause_on_evidence(worker, "Why.")
    assert len(work(worker)) == 4


@pytest.mark.parametrize(
    ("size", "settings", "paused"),
    [
        (1, {}, False),
        (3, {}, False),
        (4, {}, True),
        (4, {"auto_pause": False}, False),
        (5, {"workers_per_hit": 5}, False),
        (6, {"workers_per_hit": 5}, True),
        (4, {"workers_per_hit": 5, "design": "adaptive"}, True),
    ],
)
def test_evidence_never_locks_out_a_crowd_that_the_project_needs(size, settings, paused):
    worker = crowd(make_open_project(hits=9, **settings), size)[0]

    assert (pause_on_evidence(worker, "Why."), worker.paused) == (paused, paused)


def test_evidence_does_not_reopen_a_project_whose_work_is_all_done():
    worker = crowd(make_open_project(hits=2), 4)[0]

    assert not pause_on_evidence(worker, "Why.")


@pytest.mark.parametrize(("automatic", "still_open"), [(True, 0), (False, 2)])
def test_after_an_automatic_pause_a_project_ends_though_no_replacement_comes(automatic, still_open):
    project = make_open_project(hits=2)
    bad, good = crowd(project, 2, hits=9)
    pause(bad, automatic=automatic)
    stop_waiting_for_replacements(project)
    assert supply.open_hits(project).count() == 2

    project.workers.filter(pk=good.pk).update(finished_at=timezone.now() - timedelta(hours=1))
    stop_waiting_for_replacements(project)

    assert supply.open_hits(project).count() == still_open
    reinstate(bad)
    assert (statuses(bad), supply.set_aside_hits(project).count()) == (["counted"] * 2, 0)
