"""What happens on Prolific without us: on its site, by itself, or behind a reply that is lost or incomplete."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from labeling.crowd.pay.rates import update_pay
from labeling.crowd.recruiting import studies
from labeling.errors import ConflictError
from labeling.projects import life
from tests.crowds import draft_study, participant, published_study, status_after_sweep
from tests.factories import make_open_project, run_jobs
from tests.prolific_mock import DAY, PROJECT

pytestmark = pytest.mark.django_db


def test_a_draft_published_on_the_site_is_noticed_with_no_arrival_and_stopped_soon_after_closing(prolific):
    study = draft_study()
    prolific.studies[study.external_id]["status"] = "ACTIVE"
    assert (status_after_sweep(prolific, study), study.state) == ("ACTIVE", "recruiting")

    life.close(study.project)
    study.project.studies.update(looked_at=F("looked_at") - 1.1 * studies.BETWEEN_CALLS)
    studies.steer_studies()
    run_jobs()

    assert prolific.studies[study.external_id]["status"] == "AWAITING REVIEW"
    assert study.project.jobs.filter(kind=studies.STEER_JOB).count() == 1


def test_the_sweep_leaves_prolific_alone_between_its_looks(prolific):
    status_after_sweep(prolific, published_study())
    calls = len(prolific.calls)

    studies.steer_studies()
    run_jobs()

    assert len(prolific.calls) == calls


def test_a_replaced_draft_that_is_published_on_the_site_is_stopped(prolific):
    first = draft_study()
    draft_study(first.project)
    prolific.studies[first.external_id]["status"] = "ACTIVE"

    assert (status_after_sweep(prolific, first), first.state) == ("AWAITING REVIEW", "stopped")


def test_a_full_study_shows_as_completed_until_a_place_opens_again(prolific):
    study = published_study()
    workers = [participant(prolific, study) for _ in range(study.places)]
    for worker in workers:
        prolific.hand_in(worker.submission, study.completion_code)
    prolific.wait(1)
    assert (status_after_sweep(prolific, study), study.state) == ("AWAITING REVIEW", "completed")
    assert set(study.workers.values_list("submission_status", flat=True)) == {"AWAITING REVIEW"}

    prolific.studies[study.external_id]["status"] = "ACTIVE"

    assert (status_after_sweep(prolific, study), study.state) == ("ACTIVE", "recruiting")


def test_a_study_that_prolific_paused_is_not_started_by_us(prolific):
    study = published_study()
    prolific.studies[study.external_id]["status"] = "PAUSED"

    for step in (life.resume, life.pause, life.resume):
        step(study.project)
        assert (status_after_sweep(prolific, study), study.state) == ("PAUSED", "paused")


def test_our_own_pause_is_reversed_even_if_its_reply_was_lost(prolific):
    study = published_study()
    life.pause(study.project)
    prolific.fail("transition", "lose")
    assert status_after_sweep(prolific, study) == "PAUSED"

    life.resume(study.project)

    assert (status_after_sweep(prolific, study), study.state, study.error) == ("ACTIVE", "recruiting", "")


def test_a_stop_that_was_refused_is_made_by_the_sweep(prolific):
    study = published_study()
    prolific.fail("transition", 503)
    with pytest.raises(ConflictError):
        studies.stop_study(study)

    assert (status_after_sweep(prolific, study), study.state) == ("AWAITING REVIEW", "stopped")


def test_a_draft_that_is_deleted_there_or_discarded_here_frees_the_currency(prolific):
    deleted, discarded = draft_study(), draft_study()
    with pytest.raises(ConflictError, match="Discard"):
        update_pay(deleted.project, currency="GBP")
    del prolific.studies[deleted.external_id]

    studies.reconcile(deleted)
    studies.stop_study(discarded)

    for study in (deleted, discarded):
        update_pay(study.project, currency="GBP")
        assert (study.state, study.project.currency) == ("stopped", "GBP")


def test_the_time_allowed_has_room_for_bonus_hits(prolific):
    study = published_study(make_open_project(hits=30, hits_per_worker=20))
    worker, there = participant(prolific, study), prolific.studies[study.external_id]

    prolific.wait(60)

    assert (there["estimated_completion_time"], there["maximum_allowed_time"]) == (3, 90)
    assert prolific.submissions[worker.submission]["status"] == "ACTIVE"
    assert timezone.now() + timedelta(minutes=60) < worker.leave_by < timezone.now() + timedelta(minutes=70)
    prolific.wait(DAY)
    assert prolific.submissions[worker.submission]["status"] == "TIMED-OUT"


def test_the_project_is_sent_and_its_workspace_settles_a_currency_that_the_study_leaves_out(prolific):
    prolific.omits = {"presentment_currency_code"}
    page = f"https://app.prolific.com/researcher/workspaces/projects/{PROJECT}/?tab=drafts"
    with pytest.raises(ConflictError, match="did not say in which currency"):
        draft_study()
    assert prolific.studies[draft_study(prolific_project=page).external_id]["project"] == PROJECT

    prolific.currency = "GBP"

    with pytest.raises(ConflictError, match="pays in GBP"):
        draft_study(prolific_project=PROJECT)


@pytest.mark.parametrize("field", ["total_cost", "id", "reward", "total_available_places", "status"])
def test_a_reply_that_lacks_a_field_is_an_error_in_words(prolific, field):
    prolific.omits = {field}

    with pytest.raises(ConflictError, match=field):
        published_study()


def test_a_refusal_is_shown_in_words(prolific):
    with pytest.raises(ConflictError) as refusal:
        draft_study(prolific_project="abc")

    assert str(refusal.value) == "Prolific refused (400): Project: No such project."
