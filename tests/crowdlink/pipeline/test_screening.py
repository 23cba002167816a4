import random
from datetime import timedelta

import pytest
from django.utils import timezone

from aggregation.screening import sample
from crowdlink.pipeline.screening import SCREEN_JOB, screening_due
from crowdlink.pipeline.sweep import screen_workers
from labeling.crowd.quality.pausing import reinstate
from tests.crowdlink.pipeline.world import launched, people
from tests.crowds import add_checks, backwards, honest, lumper, splitter, work
from tests.factories import make_open_project, make_worker, run_jobs

pytestmark = pytest.mark.django_db


def screen(project):
    project.jobs.filter(kind=SCREEN_JOB).update(finished_at=timezone.now() - timedelta(hours=1))
    screen_workers(project)
    run_jobs()


def take_turns(project, habits, rounds):
    workers = {name: project.workers.filter(name=name).first() or make_worker(project, name) for name in habits}
    for _ in range(rounds):
        for name, respond in habits.items():
            work(workers[name], respond, hits=1)
        screen(project)
    assert set(project.jobs.filter(kind=SCREEN_JOB).values_list("state", flat=True)) == {"done"}
    return {worker.name: worker for worker in project.workers.all()}


def crowd(size, **others):
    return {f"honest-{number}": honest for number in range(size)} | others


def paused(workers):
    return {name for name, worker in workers.items() if worker.paused}


def test_a_lumper_and_a_splitter_are_paused_within_ten_hits_and_a_reversal_holds():
    project = make_open_project(hits=40, size=6, workers_per_hit=4)
    habits = crowd(5, lumper=lumper, splitter=splitter)

    workers = take_turns(project, habits, rounds=10)

    assert paused(workers) == {"lumper", "splitter"}
    assert workers["lumper"].pause_reason.startswith("Lumps")
    assert not project.assignments.filter(worker__paused=True, status="counted").exists()
    reinstate(workers["lumper"])
    workers = take_turns(project, habits, rounds=3)
    assert paused(workers) == {"splitter"}
    assert workers["lumper"].flags[0].startswith("Lumps")


def test_someone_who_ranks_back_to_front_is_paused():
    project = make_open_project(hits=30, size=5, workers_per_hit=4, kind="rank5")

    assert paused(take_turns(project, crowd(4, backwards=backwards), rounds=8)) == {"backwards"}


def test_gold_finds_a_bad_worker_whom_nobody_else_can_be_compared_with():
    project = make_open_project(hits=60, size=6, hit_size=6, workers_per_hit=1, gold_every=2)
    add_checks(project, gold=6)

    workers = take_turns(project, crowd(3, splitter=splitter), rounds=9)

    assert paused(workers) == {"splitter"}
    assert workers["splitter"].assignments.filter(hit__purpose="gold", status="excluded").exists()


def test_the_items_content_shows_up_a_lumper_in_an_adaptive_project():
    project = launched(people(70), design="adaptive", hit_size=6)

    workers = take_turns(project, crowd(3, lumper=lumper), rounds=4)

    assert paused(workers) == {"lumper"}


def test_speed_is_flagged_and_pauses_nobody():
    workers = take_turns(make_open_project(hits=20, size=6, workers_per_hit=4), crowd(5), rounds=5)

    assert paused(workers) == set()
    assert all(worker.flags[0].startswith("Very fast") for worker in workers.values())


def test_a_crowd_of_programs_that_all_answer_at_random_is_left_alone():
    rng = random.Random(0)

    def guess(shown, keys):
        return honest([rng.randrange(6) for _ in shown], keys)

    project = make_open_project(hits=30, size=6, workers_per_hit=4)

    assert paused(take_turns(project, {f"program-{n}": guess for n in range(8)}, rounds=8)) == set()


def test_screening_rests_in_proportion_to_its_work_and_only_runs_on_new_answers():
    project = make_open_project(hits=9)
    (worker,) = take_turns(project, crowd(1), rounds=3).values()
    project.jobs.update(finished_at=timezone.now() - timedelta(seconds=30), result={"seconds": 1})
    assert not screening_due(project)

    work(worker, hits=1)
    assert screening_due(project)
    project.jobs.update(result={"seconds": 2})
    assert not screening_due(project)


def test_the_sample_is_bounded_and_holds_what_others_said_of_the_same_hits(monkeypatch):
    monkeypatch.setattr(sample, "LATEST_ANSWERS", 2)
    monkeypatch.setattr(sample, "ANSWERS_EACH", 3)
    project = make_open_project(hits=20)
    early, late = make_worker(project), make_worker(project)
    work(early)
    work(late, hits=10)

    turns = sample.sample_answers(project, [late]).select("worker", "hit").unique()

    assert dict(turns["worker"].value_counts().rows()) == {str(early.pk): 3, str(late.pk): 3}
