"""A worker's row and token. Who may have them is for `labeling.crowd.recruiting.entry` to say."""

import re
from secrets import token_hex
from typing import Any
from unicodedata import category, normalize

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac

from labeling.chat.server import MODEL_MARK
from labeling.errors import ConflictError, InputError
from labeling.models import Project, Recruiter, Worker
from labeling.runtime.protocol import is_one_line
from labeling.secrets import digest, new_secret

LONGEST_ID, CODE_LENGTH = 200, 10
ID_TAKEN = (
    "Someone has already joined with this id. If it was you, open the link in the browser that you "
    "used then, or ask the requester for a personal invitation."
)


def checked_id(name: str, *, is_model: bool = False) -> str:
    """Joiners and spaces of every width are part of people's names, and are kept."""
    name = name.strip()
    if len(name) > LONGEST_ID or not is_one_line(name):
        raise InputError(f"A worker id is one line of at most {LONGEST_ID} characters, with no control characters.")
    if name and all(category(character) in ("Cf", "Zs") for character in name):
        raise InputError("A worker id needs at least one character that can be seen.")
    if not is_model and re.sub(r"[^\w:]", "", normalize("NFKC", name)).lower().startswith(MODEL_MARK):
        raise InputError(f"An id that starts with {MODEL_MARK!r} marks a language model. Choose another.")
    return name


def join(project: Project, name: str = "", *, token: str = "", **fields: Any) -> tuple[Worker, str]:
    """A new worker and their token. An id that is taken stays with whoever holds its token."""
    name = checked_id(name, is_model=fields.get("is_model", False)) or f"worker-{token_hex(5)}"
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
    """The code that their service expects, or else one of their own."""
    if worker.study:
        return worker.study.completion_code
    if worker.recruiter == Recruiter.GENERIC and worker.project.completion_code:
        return worker.project.completion_code
    return salted_hmac("completion code", str(worker.pk), algorithm="sha256").hexdigest()[:CODE_LENGTH].upper()


def search_workers(project: Project, text: str, *, by_code: bool) -> QuerySet[Worker]:
    """Those with this text in their id, or with it as their own completion code."""
    code = text.strip().upper()
    might_be = project.workers.filter(study=None) if by_code and len(code) == CODE_LENGTH else ()
    holders = [worker.pk for worker in might_be if completion_code(worker) == code]
    return project.workers.filter(Q(name__icontains=text) | Q(pk__in=holders))
