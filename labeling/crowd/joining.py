"""A worker's row and token. Who may have them is for `labeling.crowd.recruiting.entry` to say."""

from secrets import token_hex
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac

from labeling.errors import ConflictError, InputError
from labeling.models import Project, Worker
from labeling.secrets import digest, new_secret

LONGEST_ID = 200
ID_TAKEN = (
    "Someone has already joined with this id. If it was you, open the link in the browser that you "
    "used then, or ask the requester for a personal invitation."
)


def checked_id(name: str) -> str:
    name = name.strip()
    if len(name) > LONGEST_ID or not name.isprintable():
        raise InputError(f"A worker id is one line of at most {LONGEST_ID} characters.")
    return name


def join(project: Project, name: str = "", *, token: str = "", **fields: Any) -> tuple[Worker, str]:
    """A new worker and their token. An id that is taken stays with whoever holds its token."""
    name = checked_id(name) or f"worker-{token_hex(5)}"
    token = token or new_secret()
    try:
        with transaction.atomic():
            worker = project.workers.create(name=name, token_digest=digest(token), **fields)
    except IntegrityError:
        raise ConflictError(ID_TAKEN) from None
    return worker, token


def replace_token(worker: Worker) -> str:
    """A new token. The old one stops working."""
    token = new_secret()
    Worker.objects.filter(pk=worker.pk).update(token_digest=digest(token))
    return token


def worker_for_token(project_key: str, token: str) -> Worker | None:
    for worker in Worker.objects.filter(token_digest=digest(token)).select_related("project"):
        return worker if worker.project.key == project_key else None
    return None


def completion_code(worker: Worker) -> str:
    """The worker's own code, where no service expects a fixed one."""
    return salted_hmac("completion code", str(worker.pk), algorithm="sha256").hexdigest()[:10].upper()
