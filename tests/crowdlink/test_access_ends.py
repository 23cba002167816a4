"""Money is for owners' eyes, and access ends with the role or the setting that gave it."""

from decimal import Decimal

import pytest

from crowdlink.integrations import keys, webhooks
from labeling.crowd.pay import payouts
from labeling.crowd.pay.ledger import ledger
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.entry import admit
from labeling.crowd.recruiting.refusals import TurnedAwayError
from labeling.models import User
from labeling.projects import life, teams
from tests.crowdlink.api.caller import Caller
from tests.crowdlink.lifecycle.test_archive import archive_of, edited, restored
from tests.crowds import work
from tests.factories import make_open_project, make_user, make_worker

pytestmark = pytest.mark.django_db

LOSSES = {
    "removed": teams.remove_member,
    "demoted": lambda project, user: teams.share(project, user.username, "viewer"),
    "deactivated": lambda project, user: User.objects.filter(pk=user.pk).update(is_active=False),
}


def invited(project, name):
    return admit(project, arrival={"invite": invitations.secret_of(invitations.invite(project, [name])[0])})[0]


@pytest.mark.parametrize(("role", "seen"), [("owner", (30, 30)), ("reviewer", (None, None)), ("viewer", (None, None))])
def test_only_owners_see_money(role, seen):
    project, caller = make_open_project(rate=Decimal("0.10"), pay_open_link=True), Caller()
    work(make_worker(project))
    teams.share(project, caller.user.username, role)

    (worker,) = caller.rows(f"projects/{project.pk}/workers/")

    assert (worker["earned"], caller.get(f"projects/{project.pk}/dashboard/")["left"]["cents"]) == seen
    assert (worker["completion_code"] is None) == (role != "owner")


@pytest.mark.parametrize("loss", LOSSES)
def test_an_owners_key_and_webhook_end_with_their_role(loss, receiver):
    project = make_open_project(owner=(staying := make_user()))
    teams.share(project, (leaving := make_user()).username, "owner")
    secrets = [keys.issue_key(project, maker=user)[1].split("/")[2] for user in (staying, leaving)]
    kept, _ = (webhooks.add_webhook(project, receiver.url, maker=user) for user in (staying, leaving))

    LOSSES[loss](project, leaving)
    webhooks.announce_finished(project)

    assert list(map(keys.project_for_key, secrets)) == [project, None]
    assert [job.params["webhook"] for job in project.jobs.filter(kind="webhook")] == [kept.pk]


@pytest.mark.parametrize("says_who", [True, False])
def test_an_imported_project_admits_no_stranger_whom_the_original_may_have_refused(says_who):
    archive = archive_of(make_open_project(recruiter="invited"))
    if not says_who:
        archive = edited(archive, "project.json", lambda text: text.replace(b'"recruiter"', b'"unknown"'))

    with pytest.raises(TurnedAwayError, match="invited people only"):
        admit(restored(archive)[0])


def test_someone_who_returns_to_an_imported_project_is_owed_their_new_work_alone():
    project = make_open_project(hits=4, rate=Decimal("0.15"), recruiter="invited")
    work(invited(project, "ana"), hits=3)
    payouts.confirm_payout(payouts.prepare_payout(project, "file"), 45, None)
    copy, _ = restored(archive_of(project))
    life.resume(copy)

    work(ana := invited(copy, "ana"))
    assert [(line.paid, line.owed) for line in ledger(copy)] == [(45, 15)]
    payouts.withhold(ana, False)

    assert payouts.prepare_payout(copy, "file").total == 15


def test_a_program_deletes_a_project_with_debts_by_naming_them():
    caller = Caller()
    project = make_open_project(owner=caller.user, rate=Decimal("0.10"), pay_open_link=True)
    work(make_worker(project))

    assert caller.refused("DELETE", f"projects/{project.pk}/")[0] == 409
    caller.ok("DELETE", f"projects/{project.pk}/?unpaid=30", 204)
