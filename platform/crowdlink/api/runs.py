"""Runs, with their reports and their models."""

from typing import Any

from rest_framework import serializers as s

from aggregation.models import Run
from aggregation.results import published_runs, required_run
from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.pipeline.status import request_run
from labeling.access import Role
from labeling.errors import ConflictError
from labeling.models import Job, Project
from labeling.protocol import Json
from learning.models import TrainedModel


class RunSerializer(s.ModelSerializer):
    class Meta:
        model = Run
        fields: tuple[str, ...] = ("version", "published_at", "summary")


class ReportedRunSerializer(RunSerializer):
    class Meta:
        model = Run
        fields = (*RunSerializer.Meta.fields, "report")


@project_call("POST runs/", Role.REVIEWER, **QUEUED)
def start_run(request: CallRequest, project: Project) -> Job:
    """Aggregate and train now."""
    return request_run(project)
