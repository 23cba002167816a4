"""What the first release left in a database, after the migration that fills in the records of pay."""

from datetime import timedelta
from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps
from django.db.models import F
from django.utils import timezone

from labeling.crowd.pay import payouts
from labeling.crowd.pay.ledger import ledger
from labeling.crowd.pay.rates import update_pay
from labeling.models import Payment
from tests.crowds import add_checks, work
from tests.factories import make_open_project, make_worker

pytestmark = pytest.mark.django_db


def test_paid_work_stays_paid_and_imported_or_invited_workers_can_earn():
    project = make_open_project(hits=14, size=6, hit_size=6, workers_per_hit=3, rate=Decimal(1), pay_open_link=True)
    add_checks(project, qualification=1)
    work(make_worker(project, "paid"), hits=2)
    payouts.confirm_payout(payouts.prepare_payout(project, "file"), 200, None)
    for name in ("imported", "cheat"):
        work(make_worker(project, name), hits=3)
    project.invitations.create(name="paid", used_at=timezone.now())
    project.workers.exclude(name="paid").update(withheld=True)
    project.workers.filter(name="imported").update(joined_at=F("joined_at") - timedelta(days=1))
    project.workers.update(tests=0)
    Payment.objects.update(earned=0, priced=0)

    import_module("labeling.migrations.0005_fill_in_pay_records").fill_in(apps, None)
    update_pay(project, rate=Decimal(2), earlier_work="unpaid")

    found = [(line.worker, line.due, line.owed) for line in ledger(project)]
    assert [
        (worker.name, worker.recruiter, worker.withheld, worker.tests, due, owed) for worker, due, owed in found
    ] == [
        ("cheat", "open", True, 1, 600, 0),
        ("imported", "open", False, 1, 300, 0),
        ("paid", "invited", False, 1, 200, 0),
    ]
