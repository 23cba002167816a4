"""Projects with known answers or a Prolific study, and workers who answer them well or badly."""

from collections import defaultdict
from decimal import Decimal

from django.utils import timezone

from labeling.crowd.pay.rates import update_pay
from labeling.crowd.quality.checks import request_checks
from labeling.crowd.recruiting import drafts, studies
from labeling.crowd.recruiting.entry import admit
from labeling.hits.kinds import item_keys
from labeling.models import Assignment
from labeling.worker.submissions import submit
from tests.factories import ask, make_open_project, run_jobs
from tests.prolific_mock import TOKEN


def grouped(label_of):
    def respond(shown, keys):
        groups = defaultdict(list)
        for number, key in zip(shown, keys, strict=True):
            groups[label_of(number)].append(key)
        return {"groups": list(groups.values())}

    return respond


def honest(shown, keys):
    """In `make_open_project` items 2k and 2k + 1 are one entity. In rankings we take the lowest number as the best."""
    ranking = [key for _, key in sorted(zip(shown, keys, strict=True))]
    ratings = {key: max(1, 5 - place) for place, key in enumerate(ranking)}
    return grouped(lambda number: number // 2)(shown, keys) | {"ranking": ranking, "ratings": ratings}


def backwards(shown, keys):
    return honest([-number for number in shown], keys)


lumper, splitter = grouped(lambda number: 0), grouped(lambda number: number)


def work(worker, respond=honest, hits=1000):
    """Answer this many HITs, or as many as there are, and return the assignments."""
    done = []
    while len(done) < hits and isinstance(assignment := ask(worker), Assignment):
        submit(worker, assignment, respond(assignment.shown, item_keys(worker.project, assignment)))
        assignment.refresh_from_db()
        done.append(assignment)
    worker.refresh_from_db()
    return done


def add_checks(project, **wanted):
    job = request_checks(project, **wanted)
    run_jobs()
    job.refresh_from_db()
    project.refresh_from_db()
    return job


def draft_study(project=None, token=TOKEN, places=6, **more):
    """25 cents a HIT, and a reward that covers two."""
    project = project or make_open_project(hits=8, workers_per_hit=6)
    update_pay(project, rate=Decimal("0.25"), covered_hits=2)
    link = f"https://crowdlink.example{project.worker_path}"
    return drafts.create_study(
        project, token=token, worker_url=link, places=places, minutes=3, description="Group.", **more
    )


def published_study(project=None):
    study = draft_study(project)
    drafts.publish_study(study, study.total)
    return study


def participant(prolific, study):
    return admit(study.project, arrival=prolific.arrive(study.external_id))[0]


def status_after_sweep(prolific, study):
    """The study's status on Prolific, once it has been looked at."""
    study.project.studies.update(not_before=timezone.now())
    studies.steer_studies()
    run_jobs()
    study.refresh_from_db()
    return prolific.studies[study.external_id]["status"]
