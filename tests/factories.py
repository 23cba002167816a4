"""Projects, items and answers for tests, made through the domain functions where that is quick."""

import itertools

from crowdlink.jobs import run_next
from labeling.crowd.joining import join
from labeling.hits.kinds import KINDS, RANKINGS, goal_of, item_keys
from labeling.hits.supply import create_hits
from labeling.models import Item, Project, User
from labeling.projects import life
from labeling.worker.claims import claim
from labeling.worker.submissions import submit

_serial = itertools.count()


def make_user(name=None, **fields):
    return User.objects.create_user(name or f"user{next(_serial)}", password="secret", is_staff=True, **fields)


def make_project(owner=None, **settings):
    return life.create_project(owner or make_user(), **{"name": "Test", "design": "random", **settings})


def add_items(project, rows):
    """Rows are dicts. `id`, `block`, `source` and `entity` get their usual roles, and the rest is shown."""
    roles = {"id": "id", "block": "block", "source": "source", "entity": "truth"}
    Item.objects.bulk_create(
        Item(
            project=project,
            number=number,
            external_id=row["candidate"] if goal_of(project) is RANKINGS else row["id"],
            block=row["query"] if goal_of(project) is RANKINGS else row.get("block", ""),
            data=row,
        )
        for number, row in enumerate(rows, project.item_count)
    )
    project.item_count += len(rows)
    project.columns = [{"name": name, "role": roles.get(name, "shown")} for name in rows[0]]
    project.save(update_fields=["item_count", "columns"])


def make_open_project(hits=3, size=3, owner=None, **settings):
    """An open project whose HITs have `size` items of their own each."""
    project = make_project(owner, **{"workers_per_hit": 2, **settings})
    count = hits * size
    if goal_of(project) is RANKINGS:
        add_items(project, [{"query": f"Query {n // size}", "candidate": f"Name {n}"} for n in range(count)])
    else:
        add_items(project, [{"id": f"r{n}", "name": f"Name {n}", "entity": f"e{n // 2}"} for n in range(count)])
    groups = [(list(range(n, n + size)), project.workers_per_hit) for n in range(0, count, size)]
    create_hits(project, KINDS[project.kind].first_step(project), groups)
    Project.objects.filter(pk=project.pk).update(state="open", planned_items=count, planning_done=True)
    project.refresh_from_db()
    return project


def make_worker(project, name=""):
    return join(project, name)[0]


def ask(worker):
    """Claim as a new request would, with the worker and the project read afresh."""
    worker.refresh_from_db()
    worker.project.refresh_from_db()
    return claim(worker)


def payload_for(project, assignment):
    """A valid answer of any kind: each item alone, or the order shown."""
    keys = item_keys(project, assignment)
    return {"groups": [[key] for key in keys], "ranking": keys, "ratings": dict.fromkeys(keys, 3)}


def answer(worker, assignment=None):
    assignment = assignment or ask(worker)
    submit(worker, assignment, payload_for(worker.project, assignment))
    assignment.refresh_from_db()
    return assignment


def run_jobs():
    while run_next():
        pass
