from datetime import timedelta

import pytest
from django.db.models import F

from crowdlink import settings as defaults
from labeling.crowd.quality.pausing import pause
from labeling.hits.stranded import set_aside_stranded
from labeling.hits.supply import create_hits, open_hits
from labeling.worker.submissions import skip
from tests.crowds import work
from tests.factories import ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def open_after(project, **quiet):
    """How many HITs are still open once nothing has happened for this long."""
    project.workers.update(**{name: F(name) - timedelta(**quiet) for name in ("joined_at", "answered_at", "idle_at")})
    set_aside_stranded(project)
    return open_hits(project).count()


def test_hits_are_set_aside_once_the_only_worker_has_run_out_of_them():
    work(make_worker(project := make_open_project(design="adaptive")))

    assert (open_after(project, minutes=1), open_after(project, hours=1)) == (3, 0)


def test_a_worker_who_once_had_to_wait_and_now_takes_a_break_has_not_run_out():
    work(worker := make_worker(project := make_open_project(design="adaptive")))
    create_hits(project, "group", [([0, 3], 2), ([1, 4], 2)])
    work(worker, hits=1)

    assert open_after(project, hours=1) == 5


@pytest.mark.parametrize("recruiter", ["prolific", "generic"])
def test_a_recruiting_service_has_an_hour_to_send_the_next_worker(recruiter, settings):
    settings.PATIENCE_SECONDS = defaults.PATIENCE_SECONDS
    work(make_worker(project := make_open_project(design="adaptive", recruiter=recruiter)))

    assert (open_after(project, minutes=59), open_after(project, minutes=2)) == (3, 0)


@pytest.mark.parametrize("quiet_hours", [0, 1])
def test_a_paused_workers_hits_stay_open_for_others(quiet_hours):
    work(worker := make_worker(project := make_open_project(design="adaptive")))
    open_after(project, hours=quiet_hours)

    pause(worker)

    assert open_after(project, hours=1) == 3


@pytest.mark.parametrize(("answered", "left_open"), [(0, 3), (1, 2), (2, 0)])
def test_skips_strand_hits_only_for_a_worker_who_mostly_answers(answered, left_open):
    work(worker := make_worker(project := make_open_project(design="adaptive")), hits=answered)
    for _ in range(3 - answered):
        skip(worker, ask(worker))
    ask(worker)

    assert open_after(project, hours=1) == left_open
