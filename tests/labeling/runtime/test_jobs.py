from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.errors import InputError
from labeling.models import Job, Project
from labeling.runtime.jobs import recovery
from labeling.runtime.jobs.attempts import HANDLERS, ClaimLostError, claim_job, run_job, run_next
from labeling.runtime.jobs.queue import enqueue, enqueue_once
from tests.factories import make_project

# A failed attempt may close the connection, which a test inside one transaction would not survive.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def project():
    return make_project()


@pytest.fixture
def calls(monkeypatch):
    made = []

    def note(attempt):
        made.append(attempt.params["label"])
        attempt.result["label"] = attempt.params["label"]

    monkeypatch.setitem(HANDLERS, "note", note)
    return made


def fresh(job):
    return Job.objects.get(pk=job.pk)


def let_time_pass():
    long_ago = timezone.now() - timedelta(hours=1)
    Job.objects.update(not_before=long_ago, heartbeat_at=long_ago)


def test_a_job_that_is_delivered_twice_runs_once(project, calls):
    job = enqueue("note", project, {"label": "a"})

    assert [run_job(job.pk), run_job(job.pk)] == [True, False]
    assert calls == ["a"]
    assert (fresh(job).state, fresh(job).progress, fresh(job).result) == ("done", 1, {"label": "a"})


def test_a_projects_jobs_run_in_order_and_a_run_waits_for_earlier_imports(project, calls):
    first = enqueue("note", project, {"label": "import"})
    second = enqueue("note", project, {"label": "launch"})
    training = enqueue("note", project, {"label": "run"}, lane="slow")

    assert [run_job(training.pk), run_job(second.pk)] == [False, False]
    assert [run_job(first.pk), run_job(second.pk), run_job(training.pk)] == [True, True, True]
    assert calls == ["import", "launch", "run"]


def test_long_training_delays_no_import_but_does_delay_the_next_run(project, calls):
    claim_job(enqueue("note", project, {"label": "run"}, lane="slow").pk)
    enqueue("note", project, {"label": "next run"}, lane="slow")
    enqueue("note", project, {"label": "import"})

    while run_next():
        pass

    assert calls == ["import"]


def test_asking_twice_for_the_same_work_queues_it_once(project):
    assert enqueue_once("note", project) == enqueue_once("note", project)


def test_bad_input_fails_a_job_at_once_with_its_message(project, monkeypatch):
    def refuse(attempt):
        raise InputError("Row 3: the id is repeated.")

    monkeypatch.setitem(HANDLERS, "refuse", refuse)
    job = enqueue("refuse", project)

    run_job(job.pk)

    assert (fresh(job).state, fresh(job).attempts, fresh(job).error) == ("failed", 1, "Row 3: the id is repeated.")


def test_a_job_that_always_fails_stops_and_says_why(project, monkeypatch):
    monkeypatch.setitem(HANDLERS, "divide", lambda attempt: 1 / 0)
    job = enqueue("divide", project)

    states = []
    while run_job(job.pk):
        states.append(fresh(job).state)
        let_time_pass()

    assert states == ["queued", "queued", "failed"]
    assert fresh(job).error == "Stopped after attempt 3. ZeroDivisionError: division by zero"


def test_only_the_attempt_that_holds_the_claim_can_publish(project):
    job = enqueue("note", project)
    stalled = claim_job(job.pk)
    let_time_pass()
    recovery.requeue_stale()
    let_time_pass()
    current = claim_job(job.pk)

    with current.publishing():
        Project.objects.update(name="current")
    with pytest.raises(ClaimLostError), stalled.publishing():
        Project.objects.update(name="stalled")

    assert (Project.objects.get().name, fresh(job).state, fresh(job).attempts) == ("current", "done", 2)


def test_a_job_with_a_fresh_heartbeat_is_left_alone(project):
    job = enqueue("note", project)
    claim_job(job.pk)

    recovery.requeue_stale()

    assert fresh(job).state == "running"


def test_a_job_that_is_handed_back_can_start_again_at_once_and_loses_no_attempt(project):
    job = enqueue("note", project, max_attempts=1)

    claim_job(job.pk).hand_back()

    again = claim_job(job.pk).job
    assert (again.attempts, again.handed_back) == (2, 1)


def test_with_no_job_worker_a_job_says_why_it_waits(project):
    job = enqueue("note", project)
    assert recovery.waiting_reason(job) == recovery.NO_WORKER

    recovery.record_pulse()
    assert recovery.waiting_reason(job) == "It waits for a free job worker."

    let_time_pass()
    assert recovery.waiting_reason(fresh(job)) == "No job worker is taking jobs from the queue named quick."


def test_a_job_that_often_gave_way_still_has_all_its_attempts_and_short_waits(project):
    job = enqueue("note", project)
    for _ in range(40):
        claim_job(job.pk).hand_back()

    claim_job(job.pk).give_up("A fault.", retry=True)

    assert (fresh(job).state, fresh(job).not_before < timezone.now() + timedelta(seconds=2)) == ("queued", True)


def test_a_project_with_a_job_running_comes_after_one_without(project, calls):
    busy = [enqueue("note", project, {"label": "busy"}, lane="slow", serial=False) for _ in range(3)]
    enqueue("note", make_project(), {"label": "other"}, lane="slow")
    claim_job(busy[0].pk)

    run_next("slow")

    assert calls == ["other"]


def test_a_payment_waits_for_no_import_and_no_fetching(project, calls):
    enqueue("import-items", project)
    enqueue("fetch-pages", project, lane="network", serial=False)
    enqueue("note", project, {"label": "paid"}, lane="money")

    run_next("money")

    assert calls == ["paid"]


def test_a_celery_worker_that_is_busy_in_another_lane_is_not_called_missing(project, settings):
    waiting = enqueue("note", project, lane="slow")
    let_time_pass()
    claim_job(enqueue("note", make_project(), lane="network").pk)
    settings.REDIS_URL = "in use"

    assert recovery.waiting_reason(fresh(waiting)) == "It waits for a free job worker."
