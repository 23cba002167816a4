"""The keys that open a project's reconciliation service. OpenRefine sends no credentials, so the URL is the key."""

from aggregation.results import latest_run
from crowdlink.pipeline.due import RUN_JOB
from crowdlink.pipeline.status import request_run
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.models import Job, Project, ReconciliationKey, User
from labeling.projects.access import may_still_act
from labeling.secrets import digest, new_secret


def issue_key(project: Project, name: str = "", maker: User | None = None) -> tuple[ReconciliationKey, str]:
    """The row, and the service's path, which can never be read again. Deleting the row revokes it."""
    start_first_run(project)
    secret = new_secret()
    row = project.reconciliation_keys.create(name=name, digest=digest(secret), prefix=secret[:8], created_by=maker)
    return row, service_path(secret)


def start_first_run(project: Project) -> None:
    """Entities can be found with no answers, so the service need not wait for any."""
    has_items = project.item_count or project.jobs.filter(kind="import-items", state__in=Job.UNFINISHED).exists()
    if goal_of(project) is ENTITIES and has_items and not latest_run(project) and not awaits_first_run(project):
        request_run(project)


def awaits_first_run(project: Project) -> bool:
    return project.jobs.filter(kind=RUN_JOB, state__in=Job.UNFINISHED).exists() and not latest_run(project)


def service_path(secret: str) -> str:
    return f"/reconcile/{secret}/"


def project_for_key(secret: str) -> Project | None:
    keys = ReconciliationKey.objects.filter(digest=digest(secret), project__deleted=False)
    key = keys.select_related("project", "created_by").first()
    return key.project if key and may_still_act(key.created_by, key.project) else None
