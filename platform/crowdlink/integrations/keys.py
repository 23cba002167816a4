"""The keys that open a project's reconciliation service. OpenRefine sends no credentials, so the URL is the key."""

from labeling.models import Project, ReconciliationKey
from labeling.secrets import digest, new_secret


def issue_key(project: Project, name: str = "") -> tuple[ReconciliationKey, str]:
    """The row, and the service's path, which can never be read again. Deleting the row revokes it."""
    secret = new_secret()
    return project.reconciliation_keys.create(name=name, digest=digest(secret), prefix=secret[:8]), service_path(secret)


def service_path(secret: str) -> str:
    return f"/reconcile/{secret}/"


def project_for_key(secret: str) -> Project | None:
    return Project.objects.filter(reconciliation_keys__digest=digest(secret), deleted=False).first()
