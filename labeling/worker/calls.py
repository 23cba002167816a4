"""The JSON calls that the worker pages make, and that any program may make."""

from django.http import HttpRequest

from labeling import joining, leases, submissions
from labeling.claims import claim
from labeling.errors import InputError
from labeling.models import Assignment, Project, Worker
from labeling.worker import lookups, replies
from labeling.worker.protocol import Json, Refusal, bearer_token, flag_in, json_call, text_in


@json_call
def join(request: HttpRequest, key: str, body: Json) -> Json:
    project = Project.objects.filter(key=key).first()
    if project is None:
        raise Refusal(404, "not_found", "No project has this link. Check that you copied all of it.")
    worker, token = joining.join(project, text_in(body, "worker"), simulated=flag_in(body, "simulated"))
    return {"token": token, "worker": worker.name}


@json_call
def next_hit(request: HttpRequest, key: str, body: Json) -> Json:
    worker, holds_lease = _caller(request, key)
    as_html = flag_in(body, "html")
    return replies.reply_to(worker, claim(worker, may_hold=holds_lease), as_html)


@json_call
def submit(request: HttpRequest, key: str, body: Json) -> Json:
    worker, assignment = _caller_and_assignment(request, key, body)
    if flag_in(body, "skip"):
        submissions.skip(worker, assignment)
    else:
        submissions.submit(worker, assignment, body)
    return {"status": "ok"}


@json_call
def renew(request: HttpRequest, key: str, body: Json) -> Json:
    expires_at = leases.renew(_caller_and_assignment(request, key, body)[1])
    return {"expires_at": expires_at.isoformat() if expires_at else None}


def _caller(request: HttpRequest, key: str) -> tuple[Worker, bool]:
    if found := lookups.worker_and_lease(key, bearer_token(request)):
        return found
    raise Refusal(401, "not_authenticated", "Send `Authorization: Bearer TOKEN`, with the token that join/ gave you.")


def _caller_and_assignment(request: HttpRequest, key: str, body: Json) -> tuple[Worker, Assignment]:
    pk = str(body.get("assignment"))
    is_id = pk.isascii() and pk.isdecimal() and len(pk) < 19
    if is_id and (found := lookups.worker_and_assignment(key, bearer_token(request), int(pk))):
        return found
    _caller(request, key)
    raise InputError("The request must name, as `assignment`, a HIT that was given to you.")
