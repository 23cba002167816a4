from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.projects import dashboard
from tests.factories import answer, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def answered_each_minute(count, ending=timedelta()):
    """Each answer took 30 seconds, and the last came `ending` ago."""
    project = make_open_project(hits=count, size=2)
    worker, now = make_worker(project), timezone.now() - ending
    for number in range(count):
        moment = now - timedelta(minutes=count - 1 - number)
        turn = project.assignments.filter(pk=answer(worker).pk)
        turn.update(answered_at=moment, leased_at=moment - timedelta(seconds=30))
    return project


def test_the_pace_gives_the_time_left():
    pace = dashboard.pace_of(answered_each_minute(10))
    assert pace.seconds_per_answer == 30
    assert pace.time_for(100) / timedelta(minutes=1) == pytest.approx(95, rel=0.05)


def test_there_is_no_time_left_while_nobody_works():
    assert dashboard.pace_of(answered_each_minute(2, ending=timedelta(hours=1))).time_for(100) is None


def test_answers_over_time_are_exact_when_few_and_close_when_sampled(monkeypatch):
    project = answered_each_minute(60)
    exact = dict(dashboard.answers_over_time(project, 60))
    assert list(exact.values()) == list(range(1, 61))
    monkeypatch.setattr(dashboard, "CURVE_SAMPLE", 20)
    sampled = dashboard.answers_over_time(project, 60)
    assert len(sampled) == 21 and sampled[-1] == (max(exact), 60)
    assert max(abs(count - exact[moment]) for moment, count in sampled) <= 2
