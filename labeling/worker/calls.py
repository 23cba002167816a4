"""The JSON calls that the worker pages make, and that any program may make."""

from django.http import HttpRequest

from labeling.crowd.quality.reports import report_item
from labeling.crowd.recruiting.addresses import client_address
from labeling.crowd.recruiting.ending import leave
from labeling.crowd.recruiting.entry import admit
from labeling.errors import InputError
from labeling.hits import leases
from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Project, Worker
from labeling.runtime.protocol import Json, Refusal, is_number
from labeling.worker import lookups, replies, submissions
from labeling.worker.claims import NoHit, claim
from labeling.worker.protocol import bearer_token, flag_in, json_call, text_in


@json_call
def join(request: HttpRequest, key: str, body: Json) -> Json:
    project = Project.objects.filter(key=key).first()
    if project is None:
        raise Refusal(404, "not_found", "No project has this link. Check that you copied all of it.")
    arrival = body.get("arrival") or request.GET.dict()
    if not isinstance(arrival, dict):
        raise InputError("`arrival` must be an object of the link's parameters.")
    worker, token = admit(
        project,
        name=text_in(body, "worker"),
        arrival={name: text_in(arrival, name) for name in arrival},
        consent=flag_in(body, "consent"),
        simulated=flag_in(body, "simulated"),
        address=client_address(request.META),
        attempt=text_in(body, "attempt"),
    )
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
        return {"status": "ok"}
    told = submissions.submit(worker, assignment, body)
    return {"status": "ok", **({"message": told} if told else {}), **replies.feedback_on(worker.project, assignment)}


@json_call
def renew(request: HttpRequest, key: str, body: Json) -> Json:
    worker, assignment = _caller_and_assignment(request, key, body)
    leaving = flag_in(body, "leaving")
    if worker.paused and not leaving:
        expires_at = assignment.expires_at if assignment.status == Assignment.Status.LEASED else None
    else:
        expires_at = leases.renew(assignment, leaving=leaving)
    reply = {"expires_at": expires_at.isoformat() if expires_at else None}
    is_open = assignment.status in (Assignment.Status.LEASED, Assignment.Status.EXPIRED)
    return {**reply, "open": is_open} if flag_in(body, "html") else reply


@json_call
def report(request: HttpRequest, key: str, body: Json) -> Json:
    worker, assignment = _caller_and_assignment(request, key, body)
    numbers = dict(zip(item_keys(worker.project, assignment), assignment.shown, strict=True))
    if (item := text_in(body, "key")) not in numbers:
        raise InputError("The report must name, as `key`, an item of this HIT.")
    report_item(worker, assignment, numbers[item], text_in(body, "reason"))
    return {"status": "ok"}


@json_call
def finish(request: HttpRequest, key: str, body: Json) -> Json:
    worker, _ = _caller(request, key)
    as_html = flag_in(body, "html")
    leave(worker)
    return replies.reply_to(worker, NoHit.FINISHED, as_html)


def _caller(request: HttpRequest, key: str) -> tuple[Worker, bool]:
    if found := lookups.worker_and_lease(key, bearer_token(request)):
        return found
    raise Refusal(401, "not_authenticated", "Send `Authorization: Bearer TOKEN`, with the token that join/ gave you.")


def _caller_and_assignment(request: HttpRequest, key: str, body: Json) -> tuple[Worker, Assignment]:
    pk = str(body.get("assignment"))
    if is_number(pk) and (found := lookups.worker_and_assignment(key, bearer_token(request), int(pk))):
        return found
    _caller(request, key)
    raise InputError("The request must name, as `assignment`, a HIT that was given to you.")
