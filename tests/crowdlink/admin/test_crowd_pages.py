from decimal import Decimal

import pytest

from labeling.crowd.quality.pausing import pause
from labeling.crowd.quality.reports import report_item
from labeling.crowd.recruiting import invitations
from labeling.models import Membership
from tests.crowds import published_study, work
from tests.factories import ask, make_open_project, make_user, make_worker
from tests.prolific_mock import TOKEN

pytestmark = pytest.mark.django_db

MARKUP = '=1+1<img src="x">'


@pytest.fixture
def project(client):
    client.force_login(owner := make_user())
    return make_open_project(owner=owner, rate=Decimal("0.10"), pay_open_link=True)


def url(project, page):
    return f"/admin/projects/{project.pk}/{page}/"


def test_a_workers_text_stays_text_on_each_page_and_in_the_files(client, project):
    worker = make_worker(project, MARKUP)
    work(worker, hits=1)
    report_item(worker, ask(worker), 3, MARKUP)
    pause(worker, MARKUP)
    invitations.invite(project, [MARKUP])

    for page in ("recruiting", "quality", "pay"):
        html = client.get(url(project, page)).text
        assert "&lt;img src=&quot;x&quot;&gt;" in html
        assert MARKUP not in html
    ledger = client.get(url(project, "pay/file")).getvalue().decode()
    assert "'=1+1" in ledger


def test_a_viewer_sees_why_a_worker_is_paused_but_no_link_money_or_button(client, project):
    pause(make_worker(project), "Because.")
    Membership.objects.create(project=project, user=(viewer := make_user()), role="viewer")
    client.force_login(viewer)

    html = client.get(url(project, "quality")).text

    assert ("Because." in html, "Reinstate" in html) == (True, False)
    assert {client.get(url(project, page)).status_code for page in ("recruiting", "pay", "pay/file")} == {403}


def test_a_form_cannot_name_another_projects_worker_or_invitation(client, project):
    other = make_open_project()
    worker, (invitation,) = make_worker(other), invitations.invite(other, ["ana"])

    client.post(url(project, "quality/ruling"), {"worker": worker.pk, "action": "pause"})
    client.post(url(project, "pay/withhold"), {"worker": worker.pk, "withheld": ""})
    client.post(url(project, "recruiting/revoke"), {"invitation": invitation.pk})

    assert other.workers.values_list("paused", "withheld").get() == (False, False)
    assert other.invitations.get().revoked_at is None


def test_a_refused_setting_is_explained_and_changes_nothing(client, project):
    work(make_worker(project), hits=1)

    page = client.post(url(project, "pay"), {"rate": "0.50", "currency": "GBP", "covered_hits": 0})

    project.refresh_from_db()
    assert "the currency can no longer change" in page.text
    assert (project.rate, project.currency) == (Decimal("0.10"), "USD")


def test_the_api_token_is_on_no_page_even_when_the_form_comes_back(client, project, prolific):
    study = published_study(project)
    client.post(url(project, "recruiting/prolific/stop"), {"study": study.pk})

    html = client.post(url(project, "recruiting/prolific"), {"token": TOKEN, "places": 0}).text

    assert "Create another study" in html
    assert TOKEN not in html
    assert study.sealed_token not in html
