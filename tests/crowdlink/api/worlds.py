"""Projects with results, and with something in every list."""

import numpy as np
import polars as pl

from aggregation import review
from aggregation.results import latest_run
from crowdlink.auditing.requests import request_audit
from crowdlink.demo import simulated
from crowdlink.integrations import keys
from labeling.crowd.language_models.steering import add_model
from labeling.crowd.pay import payouts
from labeling.crowd.quality.reports import report_item
from labeling.crowd.recruiting.invitations import invite
from labeling.models import Webhook
from tests.crowdlink.api.caller import Caller, settle
from tests.crowdlink.pipeline.world import label, launched, people

NAMES = {
    "Muhammad Ali": ["Mohammed Ali", "M. Ali", "Alison Mohr"],
    "Sergei Ivanov": ["Sergey Ivanov", "Ivanov S.", "Ivan Sergio"],
}


def csv_of(rows):
    return pl.DataFrame(rows).write_csv().encode()


def owner_of(project):
    """The owner's caller, and the project's path."""
    return Caller(project.memberships.get(role="owner").user), f"projects/{project.pk}/"


def clustered(rows=None, **settings):
    """A finished project in which `a3` and `b3` are one person, and so on."""
    rows = rows or people(8)
    project = launched(rows, hit_size=len(rows), hits_per_item=1, workers_per_hit=3, auto_pause=False, **settings)
    label(project, 3)
    return project


def ranked():
    """A finished project whose workers saw the candidates of `NAMES` as best first."""
    rows = [{"query": query, "candidate": name} for query, names in NAMES.items() for name in names]
    project = launched(rows, kind="rank5", workers_per_hit=3, auto_pause=False)

    def by_number(worker, assignment, shown_keys):
        return {"ranking": [shown_keys[place] for place in np.argsort(assignment.shown)]}

    simulated.work_through(project, by_number, 3)
    return project


def furnished(**settings):
    """A clustering project, and an id for each name that a route can hold."""
    project = clustered(rate=1, pay_open_link=True, **settings)
    owner, worker, run = project.memberships.get().user, project.workers.first(), latest_run(project)
    decision = review.decide(project, owner, "confirm", [[0, 1]])
    settle()
    run = latest_run(project)
    run.entities.update(confidence=0.6)
    run.doubtful_pairs.create(left=2, right=4, probability=0.4, votes=[[worker.name, True]])
    report_item(worker, worker.assignments.get(), 0, "Blurred")
    project.workers.update(earned=100)
    payout = payouts.prepare_payout(project, "file")
    payouts.confirm_payout(payout, 300, owner)
    # Made directly and with no URL, so that nothing is ever sent anywhere.
    webhook = Webhook.objects.create(project=project, url="", events=["finished"])
    # It is never started or tried for real: what a call queues is undone.
    model = add_model(project, url="https://model.invalid/v1", model="small")
    project.refresh_from_db()
    return project, {
        "model_id": model.pk,
        "project_id": project.pk,
        "job_id": project.jobs.first().pk,
        "worker_id": worker.pk,
        "decision_id": decision.pk,
        "member_id": project.memberships.create(user=Caller().user, role="viewer").pk,
        "invitation_id": invite(project, ["ann"])[0].pk,
        "payout_id": payout.pk,
        "webhook_id": webhook.pk,
        "key_id": keys.issue_key(project)[0].pk,
        "audit_number": request_audit(project).number,
        "version": run.version,
        "key": run.entities.first().key,
        "table": "entities",
        "extension": "csv",
    }
