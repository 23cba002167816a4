import pytest
from django.core import serializers

from labeling.crowd.pay.rates import update_pay
from labeling.crowd.recruiting import drafts, studies
from labeling.crowd.recruiting.choices import update_recruiting
from labeling.crowd.recruiting.ending import ending
from labeling.crowd.recruiting.entry import admit
from labeling.crowd.recruiting.refusals import TryLaterError, TurnedAwayError
from labeling.errors import ConflictError, InputError
from labeling.projects import life
from labeling.worker.claims import NoHit
from tests.crowds import draft_study, participant, published_study, status_after_sweep, work
from tests.factories import ask, make_open_project
from tests.prolific_mock import TOKEN

pytestmark = pytest.mark.django_db


def test_a_draft_has_the_reward_in_cents_and_approves_nobody_by_itself(prolific):
    study = draft_study()

    there = prolific.studies[study.external_id]
    assert (there["reward"], there["status"], study.total, study.project.recruiter) == (
        50,
        "UNPUBLISHED",
        400,
        "prolific",
    )
    assert there["completion_codes"][0]["actions"] == [{"action": "MANUALLY_REVIEW"}]
    assert there["external_study_url"].endswith(
        "/?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )


def test_the_api_token_is_in_no_row_message_or_log(prolific, caplog):
    caplog.set_level("DEBUG")
    study = draft_study()

    with pytest.raises(ConflictError, match="401") as refusal:
        draft_study(token="a-wrong-token-that-is-echoed")
    with pytest.raises(InputError, match="not a Prolific API token"):
        draft_study(token="two\nlines of token")

    assert "a-wrong-token" not in str(refusal.value)
    assert TOKEN not in serializers.serialize("json", [study, study.project]) + caplog.text


def test_a_new_secret_key_asks_for_the_token_again(prolific, settings):
    study = draft_study()
    settings.SECRET_KEY = "another key"
    with pytest.raises(ConflictError, match="token again"):
        drafts.publish_study(study, study.total)

    studies.replace_api_token(study.project, TOKEN)
    study.refresh_from_db()
    drafts.publish_study(study, study.total)

    assert study.state == "recruiting"


def test_a_study_in_another_currency_is_refused(prolific):
    prolific.currency = "GBP"

    with pytest.raises(ConflictError, match="pays in GBP"):
        draft_study(project := make_open_project())

    assert (project.studies.count(), project.recruiter) == (0, "open")


def test_only_the_total_that_prolific_would_charge_now_publishes(prolific):
    study = draft_study()
    prolific.studies[study.external_id]["total_available_places"] = 60

    with pytest.raises(ConflictError, match=r"\$40\.00"):
        drafts.publish_study(study, 400)
    assert prolific.studies[study.external_id]["status"] == "UNPUBLISHED"

    drafts.publish_study(study, 4000)
    assert prolific.studies[study.external_id]["status"] == "ACTIVE"


def test_rewards_beyond_the_budget_are_not_published(prolific):
    with pytest.raises(ConflictError, match="12 answers, and the budget has 11"):
        published_study(make_open_project(budget=11))


@pytest.mark.parametrize("fault", ["hang", "lose"])
def test_a_publish_whose_reply_is_lost_is_found_out_and_not_repeated(prolific, fault):
    study = draft_study()
    prolific.fail("transition", fault)

    for _ in range(2):
        drafts.publish_study(study, study.total)

    assert (study.state, sum("transition" in call for call in prolific.calls)) == ("recruiting", 1)


def test_a_draft_that_went_live_unnoticed_is_not_replaced_by_another(prolific):
    study = draft_study()
    prolific.studies[study.external_id]["status"] = "ACTIVE"

    with pytest.raises(ConflictError, match="under way"):
        draft_study(study.project)


def test_the_terms_hold_while_the_study_recruits(prolific):
    project = published_study().project

    for change in (lambda: update_pay(project, covered_hits=9), lambda: update_recruiting(project, recruiter="open")):
        with pytest.raises(ConflictError, match="Stop the study"):
            change()


def test_a_wrong_study_id_is_turned_away_and_takes_no_place(prolific):
    study, other = published_study(), published_study()
    own, foreign = prolific.arrive(study.external_id), prolific.arrive(other.external_id)
    wrong = [
        foreign,
        foreign | {"STUDY_ID": study.external_id},
        own | {"PROLIFIC_PID": foreign["PROLIFIC_PID"]},
        own | {"SESSION_ID": "0" * 24},
        own | {"SESSION_ID": f"../studies/{study.external_id}"},
        {},
    ]

    for arrival in wrong:
        with pytest.raises(TurnedAwayError):
            admit(study.project, arrival=arrival)

    assert not study.project.workers.exists()
    assert not any(study.project.hits.values_list("taken", flat=True))


def test_a_returned_submission_gets_no_work(prolific):
    study = published_study()
    arrival = prolific.arrive(study.external_id)
    prolific.submissions[arrival["SESSION_ID"]]["status"] = "RETURNED"

    with pytest.raises(TurnedAwayError, match="ended on Prolific"):
        admit(study.project, arrival=arrival)


def test_a_busy_prolific_means_try_again_and_is_not_needed_to_come_back(prolific):
    study = published_study()
    arrival = prolific.arrive(study.external_id)
    prolific.fail("submissions", 429)
    with pytest.raises(TryLaterError):
        admit(study.project, arrival=arrival)
    worker, _ = admit(study.project, arrival=arrival)

    prolific.fail("submissions", 500)

    assert admit(study.project, arrival=arrival)[0] == worker


def test_a_verified_arrival_opens_no_work_done_under_a_typed_id_or_an_earlier_submission(prolific):
    project = make_open_project()
    admit(project, name="typed")
    study = published_study(project)

    for name in ("typed", participant(prolific, study).name):
        with pytest.raises(ConflictError, match="return this submission"):
            admit(project, arrival=prolific.arrive(study.external_id, name))


def test_someone_who_finds_no_work_gets_the_code_at_once(prolific):
    study = published_study(make_open_project(hits=1, workers_per_hit=1))
    ask(participant(prolific, study))
    late = participant(prolific, study)

    assert ask(late) is NoHit.FINISHED
    assert ending(late).return_url == f"https://app.prolific.com/submissions/complete?cc={study.completion_code}"


def test_the_study_recruits_only_while_there_is_work_and_stops_with_the_project(prolific):
    study = published_study(project := make_open_project(hits=1, workers_per_hit=1))
    seen = [status_after_sweep(prolific, study)]

    for step in (life.pause, life.resume, lambda _: work(participant(prolific, study)), life.close):
        step(project)
        seen.append(status_after_sweep(prolific, study))

    assert seen == ["ACTIVE", "PAUSED", "ACTIVE", "PAUSED", "AWAITING REVIEW"]


def test_a_stop_that_fails_is_shown_and_tried_again(prolific):
    study = published_study()
    life.close(study.project)
    prolific.fail("transition", 503)

    assert (status_after_sweep(prolific, study), study.error) == ("ACTIVE", "Prolific had a fault of its own (503).")
    assert (status_after_sweep(prolific, study), study.error) == ("AWAITING REVIEW", "")


def test_a_study_published_on_prolifics_own_site_is_stopped_too(prolific):
    study = draft_study()
    prolific.studies[study.external_id]["status"] = "ACTIVE"
    participant(prolific, study)

    life.close(study.project)

    assert status_after_sweep(prolific, study) == "AWAITING REVIEW"


def test_no_study_is_made_with_a_link_that_works_on_this_machine_only(settings):
    settings.PROLIFIC_API = ""
    project = make_open_project()
    link = f"http://127.0.0.1:8000{project.worker_path}"
    with pytest.raises(ConflictError, match="could not reach this server"):
        drafts.create_study(project, token=TOKEN, worker_url=link, places=1, minutes=3, description="Group.")
