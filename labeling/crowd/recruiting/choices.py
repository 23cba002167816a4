"""Changing who may join, and on what terms."""

from typing import Any

from labeling.crowd.recruiting.studies import live_studies
from labeling.errors import ConflictError
from labeling.models import Project, Recruiter
from labeling.projects import life

RECRUITING_FIELDS = (
    "recruiter",
    "id_parameter",
    "completion_code",
    "return_url",
    "consent",
    "hits_per_worker",
    "workers_per_address",
)


def update_recruiting(project: Project, **settings: Any) -> None:
    """Workers who have joined stay, whichever way they came."""
    if settings.get("recruiter", Recruiter.PROLIFIC) != Recruiter.PROLIFIC and live_studies(project).exists():
        raise ConflictError("Prolific is still sending workers. Stop the study before you recruit in another way.")
    life.update_project(project, **settings)
