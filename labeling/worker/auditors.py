"""An audit's link. It takes the same calls as the project's, and whoever joins by it gets the audit's HITs alone."""

from collections.abc import Callable
from secrets import token_hex

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from labeling.crowd import joining
from labeling.crowd.recruiting.entry import Welcome, token_for
from labeling.errors import ConflictError
from labeling.hits.kinds import KINDS
from labeling.models import Audit
from labeling.runtime.protocol import Json, Refusal
from labeling.worker.protocol import flag_in, json_call, text_in
from labeling.worker.screens import whole_page

NEVER = 2**31 - 1
View = Callable[..., HttpResponse]


@require_safe
def landing(request: HttpRequest, key: str) -> HttpResponse:
    if (audit := _audit(key)) is None:
        return whole_page("not_found", 404)
    project, welcome = audit.project, Welcome(consent="", pay="", invited_pay="", id_parameters=[])
    name = request.GET.get("name", "")[: joining.LONGEST_ID]
    return whole_page("work", project=project, kind=KINDS[project.kind], welcome=welcome, audit=audit, own_name=name)


@json_call
def join(request: HttpRequest, key: str, body: Json) -> Json:
    """The owner chose these people, so no test, screening or limit on networks applies to them."""
    if (audit := _audit(key)) is None:
        raise Refusal(404, "not_found", "No audit has this link. Check that you copied all of it.")
    if audit.state not in Audit.UNFINISHED:
        raise ConflictError("This audit has ended.")
    # The same person may have worked in the project, or on another audit, under this id.
    project, mark = audit.project, f" (audit {audit.number})"
    name = joining.checked_id(text_in(body, "worker"))[: joining.LONGEST_ID - len(mark)]
    token = token_for(project, text_in(body, "attempt"), name + mark)
    if not (worker := joining.worker_for_token(project.key, token)):
        fields = {"audit": audit.number, "trusted": True, "screen_at": NEVER, "simulated": flag_in(body, "simulated")}
        worker, token = joining.join(project, (name or f"checker-{token_hex(3)}") + mark, token=token, **fields)
    return {"token": token, "worker": worker.name}


def as_in_the_project(call: View) -> View:
    """The caller's token says that they are an auditor, so the link only has to lead to the project."""

    @csrf_exempt
    def view(request: HttpRequest, key: str) -> HttpResponse:
        return call(request, audit.project.key if (audit := _audit(key)) else "")

    return view


def _audit(key: str) -> Audit | None:
    audits = Audit.objects.filter(key=key, project__deleted=False)
    return audits.select_related("project").defer("sample", "result").first()
