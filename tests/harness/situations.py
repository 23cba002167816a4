"""A project of any size, taken through the states in which a worker's calls could grow slow."""

from django.db import connection
from django.test import Client

from crowdlink.pipeline.sweep import sweep
from labeling.crowd.joining import join
from labeling.hits.supply import create_hits
from labeling.models import Assignment, Hit, Item, Project, Worker
from labeling.runtime.bulk import insert_rows
from tests.factories import make_open_project

NEVER = 10**9
OTHERS = 200
POLL_AFTER_MANY = "A poll, when all that the worker answered wants a second answer"


class Caller:
    def __init__(self, project):
        self.worker, token = join(project, "")
        self.link, self.client = (
            f"/w/{project.key}/",
            Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"}),
        )
        # A client's first request loads the middleware.
        self.client.get("/healthz")

    def call(self, path, **body):
        response = self.client.post(self.link + path, body, content_type="application/json")
        assert response.status_code == 200, response.content
        return response.json()

    def cycle(self):
        task = self.call("next/")
        self.call("submit/", assignment=task["assignment"], groups=[[item["key"]] for item in task["items"]])

    def poll(self):
        assert self.call("next/")["status"] == "wait"


def situations(hits, repeats):
    """Yields each situation's name, and a step that may be taken this often in it. The rows are written directly."""
    project = make_open_project(hits=1, size=10, workers_per_hit=2, train_after=NEVER)
    items = ((project.pk, number, str(number), "", "{}") for number in range(10, hits))
    insert_rows(Item, ["project_id", "number", "external_id", "block", "data"], items)
    create_hits(project, Hit.Step.GROUP, ((list(range(10)), 2) for _ in range(hits - 1)))
    first, last = (project.hits.order_by(order)[0].pk for order in ("pk", "-pk"))
    others = Worker.objects.bulk_create(
        Worker(project=project, name=f"other {n}", token_digest=f"{project.key} {n}") for n in range(OTHERS)
    )
    veteran = Caller(project)
    yield "Just launched", veteran.cycle

    # What the veteran has answered still wants a second answer, and so stays among the HITs with a free slot.
    answered = min(hits // 4, 5000)
    _answer_all(project, veteran.worker.pk, first + answered)
    project.hits.filter(pk__lt=first + answered, taken=0).update(taken=1)
    Worker.objects.filter(pk=veteran.worker.pk).update(cursor=first + answered, screen_at=NEVER)
    yield "The worker has answered many", veteran.cycle

    left = 2 * repeats + 1
    _answer_all(project, f"{others[0].pk} + id % {OTHERS}", last - left + 1)
    project.hits.filter(pk__lte=last - left).update(taken=1, slots=1)
    project.hits.filter(pk__gt=last - left).update(slots=1)
    yield "Nearly finished", veteran.cycle
    newcomers = [Caller(project) for _ in range(repeats)]
    yield "Nearly finished, a new worker's first", lambda: newcomers.pop().cycle()

    Caller(project).call("next/")
    project.hits.filter(taken=0).update(slots=0)
    yield "A waiting worker's poll", veteran.poll
    project.workers.update(screen_at=NEVER)
    yield "The sweep", sweep

    project.hits.filter(pk__lt=first + answered).update(slots=2)
    yield POLL_AFTER_MANY, veteran.poll
    Project.objects.filter(pk=project.pk).update(deleted=True)


def _answer_all(project, worker, before):
    """Answer the HITs below an id. `worker` is SQL for who does it."""
    with connection.cursor() as cursor:
        cursor.execute(f"""
            INSERT INTO {Assignment._meta.db_table}
                (project_id, hit_id, worker_id, status, shown, answer, credited, leased_at, expires_at, answered_at)
            SELECT project_id, id, {worker}, 'counted', items, '{{}}', TRUE,
                CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, CURRENT_TIMESTAMP
            FROM {Hit._meta.db_table} WHERE project_id = {project.pk} AND id < {before} AND taken = 0
        """)
