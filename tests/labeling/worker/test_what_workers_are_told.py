from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from labeling.crowd.quality.pausing import pause
from labeling.hits.kinds import item_keys
from labeling.models import Project
from labeling.worker.replies import feedback_on, reply_to
from tests.crowds import add_checks, lumper, participant, published_study, work
from tests.factories import answer, ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db

PAID = {"rate": Decimal("0.10"), "pay_open_link": True}


def screen_of(worker):
    return reply_to(worker, ask(worker), as_html=True)


def with_checks(**wanted):
    add_checks(project := make_open_project(hits=14, size=6, hit_size=6, **PAID), **wanted)
    return project


def test_the_welcome_tells_of_unpaid_practice_and_the_test_and_the_count_has_the_paid_test(client):
    project = with_checks(tutorial=1, qualification=1)
    welcome, worker = client.get(project.worker_path).text, make_worker(project)
    assert "Practice tasks are not paid." in welcome
    assert "a test of 1 task. You must pass it" in welcome
    assert "Practice, not paid" in screen_of(worker)["html"]

    work(worker, hits=3)

    assert screen_of(worker)["tally"] == "2 tasks done · $0.20 earned"


def test_whoever_fails_the_test_or_is_paused_is_told_so_with_no_tick():
    project = with_checks(qualification=1)
    failed, paused = make_worker(project), make_worker(project)
    work(failed, lumper)
    pause(paused, "Lumps everything together.")

    for worker, heading in ((failed, "You did not pass the test"), (paused, "Your work has been paused")):
        html = screen_of(worker)["html"]
        assert (heading in html, "✓" in html, "Lumps" in html) == (True, False, False)


@pytest.mark.parametrize(("state", "heading"), [("draft", "has not started yet"), ("paused", "The work is paused")])
def test_a_paid_worker_is_not_told_that_all_is_done_when_the_work_only_waits(state, heading):
    work(worker := make_worker(make_open_project(**PAID)), hits=1)
    Project.objects.update(state=state)

    reply = screen_of(worker)

    assert (heading in reply["html"], "All done" in reply["html"]) == (True, False)
    assert "Come back later" in reply["message"]


def test_a_prolific_worker_is_sent_to_hand_in_before_they_time_out_once_the_reward_is_earned(prolific):
    worker = participant(prolific, study := published_study())
    study.workers.update(leave_by=timezone.now() - timedelta(seconds=1))

    assert len(work(worker)) == study.project.covered_hits
    assert "please hand in now" in screen_of(worker)["message"]


@pytest.mark.parametrize(
    ("step", "right", "wrong"), [("rank", "place 1", "any of places 2 to 4"), ("rate", "a high rating", "a low rating")]
)
def test_the_tutorial_speaks_of_shared_places_or_of_ratings(step, right, wrong):
    project = make_open_project(size=4, kind="rank5" if step == "rank" else "rank10")
    project.hits.create(step=step, purpose="tutorial", items=[0, 1, 2, 3], truth=[[2], [0, 1, 3]], slots=0)
    Project.objects.update(tutorial_hits=1)
    turn = answer(make_worker(project))

    notes = feedback_on(project, turn)["feedback"]["notes"]

    said = {number: notes[key] for number, key in zip(turn.shown, item_keys(project, turn), strict=True)}
    assert said == {number: f"Right answer: {right if number == 2 else wrong}" for number in range(4)}
