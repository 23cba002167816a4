"""What a load balancer or an orchestrator asks."""

from django.db import Error
from django.http import HttpRequest, JsonResponse

from labeling.runtime.jobs.recovery import job_workers_alive


def alive(request: HttpRequest) -> JsonResponse:
    """The process serves requests. It asks nothing else, so that an outage elsewhere gets it no restart."""
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> JsonResponse:
    """Answers can be stored. That needs only the database, so Redis and the job workers are just reported."""
    try:
        return JsonResponse({"status": "ok", "job_workers": job_workers_alive()})
    except Error:
        return JsonResponse({"status": "The database is not available."}, status=503)
