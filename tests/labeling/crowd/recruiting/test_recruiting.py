from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from labeling.crowd.joining import worker_for_token
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.choices import update_recruiting
from labeling.crowd.recruiting.ending import ending, leave
from labeling.crowd.recruiting.entry import admit
from labeling.crowd.recruiting.refusals import TurnedAwayError
from labeling.errors import ConflictError, InputError
from labeling.hits.leases import release
from labeling.models import Assignment
from labeling.projects import life
from labeling.worker.claims import NoHit
from labeling.worker.submissions import skip
from tests.crowds import work
from tests.factories import answer, ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def by_invitation(invitation, **options):
    return admit(invitation.project, arrival={"invite": invitations.secret_of(invitation)}, **options)


def test_with_no_settings_anyone_joins_and_gets_work_at_once_for_no_pay():
    worker, _ = admit(make_open_project(), address="203.0.113.7")

    assert answer(worker).status == "counted"
    assert worker.project.workers.values_list("recruiter", "earned").get() == ("open", 0)


def test_a_join_whose_reply_was_lost_gives_the_same_worker_and_the_id_alone_gives_nothing():
    project = make_open_project()

    first, again = (admit(project, name="ana", attempt="a" * 16) for _ in range(2))

    assert first == again
    with pytest.raises(ConflictError, match="already joined"):
        admit(project, name="ana", attempt="b" * 16)
    with pytest.raises(InputError, match="at least 16"):
        admit(project, attempt="1")


def test_an_invitation_lets_a_worker_back_in_to_their_own_work_and_ends_the_old_token():
    project = make_open_project()
    worker, old = admit(project, name="ana")
    held = ask(worker)

    back, new = by_invitation(invitations.invite(project, ["ana"])[0], name="ignored")

    assert ask(back).pk == held.pk
    assert (worker_for_token(project.key, old), worker_for_token(project.key, new)) == (None, worker)


def test_a_project_for_invited_people_takes_no_other_link():
    project, other = make_open_project(recruiter="invited"), make_open_project()
    own, foreign = (invitations.secret_of(invitations.invite(each, ["ana"])[0]) for each in (project, other))

    for secret in ("", foreign, own[:-1], own + "0", "é-1", "9" * 30):
        with pytest.raises(TurnedAwayError):
            admit(project, arrival={"invite": secret})

    assert admit(project, arrival={"invite": own})[0].name == "ana"


def test_an_invited_id_cannot_be_taken_through_the_open_link():
    project = make_open_project()
    first = invitations.invite(project, ["ana", " ana ", ""])

    with pytest.raises(ConflictError, match="personal invitation"):
        admit(project, name="ana")
    assert invitations.invite(project, ["ana"]) == first == list(project.invitations.all())


def test_revoking_closes_the_link_ends_the_token_frees_the_hit_and_keeps_the_answers():
    project = make_open_project()
    (invitation,) = invitations.invite(project, ["ana"])
    worker, token = by_invitation(invitation)
    answer(worker)
    ask(worker)

    invitations.revoke(invitation)

    assert worker_for_token(project.key, token) is None
    assert sorted(project.assignments.values_list("status", flat=True)) == ["counted", "expired"]
    with pytest.raises(TurnedAwayError, match="withdrawn"):
        by_invitation(invitation)
    assert by_invitation(invitations.invite(project, ["ana"])[0])[0] == worker


def test_revoking_an_unused_invitation_stops_that_id_by_every_link_until_it_is_invited_again():
    project = make_open_project()
    worker, token = admit(project, name="ana")

    for invitation in invitations.invite(project, ["ana", "bo"]):
        invitations.revoke(invitation)

    assert worker_for_token(project.key, token) is None
    with pytest.raises(TurnedAwayError, match="withdrawn"):
        admit(project, name="bo")
    secret = invitations.secret_of(invitations.invite(project, ["ana"])[0])
    assert admit(project, arrival={"invite": secret})[0] == worker


@pytest.mark.parametrize("name", ["علی\u200cرضا", "山田\u3000太郎", "Ana\u00a0B", "क्\u200dष"])
def test_a_name_may_hold_joiners_and_spaces_of_any_width(name):
    assert admit(make_open_project(), name=name)[0].name == name


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("a\tb", "control"),
        ("a\u202eb", "control"),
        ("\u200c", "can be seen"),
        ("model:x", "language model"),
        ("\u200cModel: x", "language model"),
    ],
)
def test_a_name_is_refused_for_its_true_reason(name, reason):
    with pytest.raises(InputError, match=reason):
        admit(make_open_project(), name=name)


def test_nobody_joins_without_agreeing_to_the_consent_text():
    project = make_open_project(consent="We keep your answers.")

    with pytest.raises(InputError, match="consent"):
        admit(project)

    assert admit(project, consent=True)[0].consented
    assert project.workers.count() == 1


def test_a_service_names_the_worker_and_the_end_page_can_be_had_again_and_again():
    url = "https://service.example/done?c={code}&who={worker}"
    project = make_open_project(recruiter="generic", id_parameter="pid", completion_code="A B", return_url=url)
    with pytest.raises(TurnedAwayError, match="pid"):
        admit(project, name="typed")
    worker, _ = admit(project, arrival={"pid": "p&1"})
    work(worker)

    endings = [ending(worker) for _ in range(2)]

    assert endings[0] == endings[1]
    assert (endings[0].completion_code, endings[0].return_url) == (
        "A B",
        "https://service.example/done?c=A%20B&who=p%261",
    )
    with pytest.raises(ConflictError):
        admit(project, arrival={"pid": "p&1"})


def test_a_return_url_must_be_a_web_address():
    with pytest.raises(InputError, match="return_url"):
        update_recruiting(make_open_project(), return_url="javascript:alert(1)")


def test_the_code_cannot_be_had_before_the_hits_that_the_reward_covers():
    project = make_open_project(hits=5, recruiter="generic", completion_code="DONE", covered_hits=2)
    worker, _ = admit(project, arrival={"participantId": "p"})
    work(worker, hits=1)
    with pytest.raises(ConflictError):
        leave(worker)
    work(worker, hits=1)
    ask(worker)

    assert leave(worker).completion_code == "DONE"
    assert not project.assignments.filter(status="leased").exists()


def test_entry_from_another_site_works_with_no_cookie(client):
    project = make_open_project(recruiter="generic")
    foreign = {"content_type": "application/json", "headers": {"Origin": "https://service.example"}}
    client.handler.enforce_csrf_checks = True

    page = client.get(f"{project.worker_path}?participantId=p")
    token = client.post(f"{project.worker_path}join/?participantId=p", **foreign).json()["token"]
    task = client.post(f"{project.worker_path}next/", HTTP_AUTHORIZATION=f"Bearer {token}", **foreign).json()

    assert (page.status_code, task["status"], dict(client.cookies)) == (200, "task", {})


def test_the_cap_counts_skips():
    worker = make_worker(make_open_project(hits=5, hits_per_worker=2))
    skip(worker, ask(worker))

    assert len(work(worker)) == 1
    assert ending(worker).message == "You have done or skipped as many tasks as one person may."


@pytest.mark.parametrize(("paid", "told"), [(True, NoHit.FINISHED), (False, NoHit.WAIT)])
def test_a_paid_worker_does_not_wait_for_others_or_for_a_paused_project(paid, told):
    project = make_open_project(hits=1, workers_per_hit=1, rate=Decimal("0.10"), pay_open_link=paid)
    held, waiter = ask(make_worker(project)), make_worker(project)
    assert ask(waiter) is told

    release(project, held)
    life.pause(project)
    assert ask(waiter) is told

    life.resume(project)
    assert isinstance(ask(waiter), Assignment)


def test_a_paid_worker_waits_only_some_seconds_for_the_next_round():
    project = make_open_project(hits=1, design="adaptive", rate=Decimal("0.10"), pay_open_link=True)
    life.reopen(project)
    worker = make_worker(project)
    answer(worker)
    assert ask(worker) is NoHit.WAIT

    project.workers.update(waiting_since=timezone.now() - timedelta(seconds=21))

    assert ask(worker) is NoHit.FINISHED
