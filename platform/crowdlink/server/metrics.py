"""Prometheus metrics. They are read from the database, so every web process gives the whole platform's."""

from collections.abc import Iterator

from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from labeling.models import Assignment, Job, Project, Worker
from labeling.projects.access import user_for_token
from labeling.runtime.jobs.queue import ready_jobs
from labeling.runtime.jobs.recovery import job_workers_alive
from labeling.runtime.protocol import Refusal, error_response


def metrics(request: HttpRequest) -> HttpResponse:
    user = user_for_token(request.headers.get("Authorization", "").partition(" ")[2])
    if not (user and user.is_superuser):
        refusal = Refusal(401, "not_authenticated", "Send `Authorization: Bearer TOKEN`, with a superuser's API token.")
        return error_response(refusal, "Bearer")
    return HttpResponse(generate_latest(_Platform()), content_type=CONTENT_TYPE_LATEST)


class _Platform(Collector):
    def collect(self) -> Iterator[Metric]:
        answers = Worker.objects.aggregate(total=Sum("answers"))["total"] or 0
        yield CounterMetricFamily("crowdlink_answers", "Answers stored.", answers)
        leases = Assignment.objects.filter(status=Assignment.Status.LEASED).count()
        yield GaugeMetricFamily("crowdlink_leases", "HITs that workers hold.", leases)
        yield GaugeMetricFamily("crowdlink_job_workers_up", "1 if a job worker is alive.", job_workers_alive())

        by_state = dict(Project.objects.values_list("state").annotate(Count("pk")))
        projects = GaugeMetricFamily("crowdlink_projects", "Projects in each state.", labels=["state"])
        for state in Project.State.values:
            projects.add_metric([state], by_state.get(state, 0))
        yield projects

        counts = {(lane, state): n for lane, state, n in Job.objects.values_list("lane", "state").annotate(Count("pk"))}
        oldest = dict(ready_jobs().order_by().values_list("lane").annotate(Min("not_before")))
        jobs = GaugeMetricFamily("crowdlink_jobs", "Jobs in each lane and state.", labels=["lane", "state"])
        waits = GaugeMetricFamily(
            "crowdlink_job_wait_seconds", "The age of the oldest job that could start.", labels=["lane"]
        )
        now = timezone.now()
        for lane in Job.Lane.values:
            waits.add_metric([lane], (now - oldest.get(lane, now)).total_seconds())
            for state in Job.State.values:
                jobs.add_metric([lane, state], counts.get((lane, state), 0))
        yield from (jobs, waits)
