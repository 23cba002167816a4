from decimal import Decimal

import pytest

from labeling.crowd.pay.ledger import ledger
from labeling.models import Project
from tests.crowdlink.admin.world import found, owner_of, said, url
from tests.crowds import work
from tests.factories import make_open_project, make_worker

pytestmark = pytest.mark.django_db


def owed(project):
    return sum(line.owed for line in ledger(project))


def test_earlier_work_is_priced_only_when_its_total_is_confirmed_and_a_slip_can_be_corrected():
    project = make_open_project(hits=10, pay_open_link=True)
    work(make_worker(project))
    client, rest = owner_of(project), {"currency": "USD", "covered_hits": 0, "pay_open_link": "on"}

    page = client.post(url("pay", project), {"rate": "15", **rest}, follow=True)
    assert "Pay per HIT, in USD" in found(page, "label")
    assert (found(page, "#pricing button"), owed(project)) == (["Owe $150.00 for it"], 0)
    client.post(url("reprice", project), {"rate": 1500})
    assert owed(project) == 15_000

    page = client.post(url("pay", project), {"rate": "0.15", **rest}, follow=True)
    assert found(page, "#pricing button, #correction button") == ["Correct it to $1.50"]
    assert "The rate has changed" in said(client.post(url("reprice", project), {"rate": 1500, "correct": ""}))[-1]
    client.post(url("reprice", project), {"rate": 15, "correct": ""})
    assert owed(project) == 150


def test_a_project_with_unpaid_work_is_deleted_only_once_the_debt_is_named():
    project = make_open_project(rate=Decimal("0.10"), pay_open_link=True)
    work(make_worker(project))
    client = owner_of(project)

    assert "still owed $0.30" in found(client.get(url("team", project)), "#delete")[0]
    for unpaid in ({}, {"unpaid": 20}):
        assert "still owed $0.30" in said(client.post(url("delete", project), {"name": "Test", **unpaid}))[-1]
    assert Project.objects.exists()
    client.post(url("delete", project), {"name": "Test", "unpaid": 30})
    assert not Project.objects.exists()
