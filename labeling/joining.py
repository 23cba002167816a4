"""Becoming a worker of a project, and being recognised as one."""

from secrets import token_hex

from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac

from labeling.errors import ConflictError, InputError
from labeling.models import Project, Worker
from labeling.secrets import digest, new_secret

LONGEST_ID = 200


def join(project: Project, name: str = "", *, simulated: bool = False) -> tuple[Worker, str]:
    """A new worker and their token. An id that is taken stays with whoever holds its token."""
    name = name.strip() or f"worker-{token_hex(5)}"
    if len(name) > LONGEST_ID or not name.isprintable():
        raise InputError(f"A worker id is one line of at most {LONGEST_ID} characters.")
    token = new_secret()
    try:
        with transaction.atomic():
            worker = project.workers.create(name=name, token_digest=digest(token), simulated=simulated)
    except IntegrityError:
        raise ConflictError(
            "Someone has already joined with this id. If it was you, open the link in the browser that you "
            "used then, or ask the requester for a personal invitation."
        ) from None
    return worker, token


def worker_for_token(project_key: str, token: str) -> Worker | None:
    for worker in Worker.objects.filter(token_digest=digest(token)).select_related("project"):
        return worker if worker.project.key == project_key else None
    return None


def completion_code(worker: Worker) -> str:
    return salted_hmac("completion code", str(worker.pk), algorithm="sha256").hexdigest()[:10].upper()
