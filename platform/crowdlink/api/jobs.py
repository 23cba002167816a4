"""Following the work that goes on after a call has returned."""

from typing import Any

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, call, one, project_call
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from labeling.models import Job, Project
from labeling.projects.access import projects_of
from labeling.runtime.jobs.recovery import waiting_reason
from labeling.runtime.protocol import Json


class JobSerializer(s.ModelSerializer):
    project = s.IntegerField(source="project_id")
    progress = s.FloatField(help_text="From 0 to 1.")

    class Meta:
        model = Job
        fields = (
            *("id", "state", "progress", "error", "project", "kind", "message"),
            *("result", "attempts", "created_at", "finished_at"),
        )
        read_only_fields = fields


class JobDetailSerializer(JobSerializer):
    waiting = s.SerializerMethodField(help_text="Why a queued job has not started.")

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "waiting")  # type: ignore[assignment]

    def get_waiting(self, job: Job) -> str:
        return waiting_reason(job)


class JobQuery(PageQuery):
    state = s.ChoiceField(Job.State.values, required=False)
    kind = s.CharField(required=False, max_length=50, help_text="Such as import-items, launch, plan or run.")


QUEUED: dict[str, Any] = {"gives": JobSerializer, "status": 202}


@call("GET jobs/<int:job_id>/", gives=JobDetailSerializer)
def get_job(request: CallRequest, job_id: int) -> Job:
    """How a job is going."""
    return one(Job.objects.filter(project__in=projects_of(request.user)).defer("params"), pk=job_id)


@project_call("GET jobs/", takes=JobQuery, gives=page_of(JobSerializer))
def list_jobs(request: CallRequest, project: Project, limit: int, cursor: int | None, **filters: str) -> Json:
    """A project's jobs, newest first."""
    return page_by_key(request, project.jobs.filter(**filters).defer("params"), limit, cursor)
