"""Runs, with their reports and their models."""

from typing import Any

from django.db.models import F
from rest_framework import serializers as s

from aggregation.models import Run
from aggregation.results import is_being_compared, published_runs, required_run
from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.pipeline.status import request_run
from labeling.errors import ConflictError
from labeling.models import Job, Project
from labeling.projects.access import Role
from labeling.runtime.protocol import Json
from learning.models import TrainedModel

METRICS = ("against", "f1", "precision", "recall", "b_cubed", "auc", "spearman", "low", "high", "queries")


class RunSerializer(s.ModelSerializer):
    class Meta:
        model = Run
        fields: tuple[str, ...] = ("version", "published_at", "summary")


class ReportedRunSerializer(RunSerializer):
    comparing = s.SerializerMethodField(help_text="True while the report and the papers' models are still to come.")

    class Meta:
        model = Run
        fields = (*RunSerializer.Meta.fields, "comparing", "report")

    def get_comparing(self, run: Run) -> bool:
        if is_being_compared(run):
            return True
        # The report may have come since the run was read.
        run.refresh_from_db(fields=["report"])
        return False


class TrainedModelSerializer(s.Serializer):
    version = s.IntegerField()
    method = s.CharField()
    published_at = s.DateTimeField()
    bytes = s.IntegerField()
    metrics = s.SerializerMethodField(help_text="On data that it was not trained on. Empty if there was too little.")
    about = s.DictField(source="metrics", help_text="Its columns, and what it was trained on.")

    def get_metrics(self, model: Any) -> dict[str, Any]:
        if model.league:
            # The league's row for the project's own matcher. Against gold comes after against the crowd.
            rows = [row | {"against": row["reference"]} for row in model.league if row["matcher"] == "trained"]
        else:
            compared = model.compared or {"rows": []}
            rows = [row | {"against": compared["against"]} for row in compared["rows"] if row["method"] == model.method]
        return {name: value for row in rows for name, value in row.items() if name in METRICS}


class ModelsQuery(PageQuery):
    method = s.CharField(required=False, max_length=30)
    version = s.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class MatchersSerializer(s.Serializer):
    matchers = s.ListField(child=s.DictField(), help_text="Mean Spearman, with its confidence interval.")
    comparisons = s.ListField(child=s.DictField(), help_text="Paired tests, corrected for their number.")
    notes = s.ListField(child=s.CharField())


@project_call("POST runs/", Role.REVIEWER, **QUEUED)
def start_run(request: CallRequest, project: Project) -> Job:
    """Aggregate and train now."""
    return request_run(project)


@project_call("GET runs/", takes=PageQuery, gives=page_of(RunSerializer))
def list_runs(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The runs that are kept, newest first."""
    return page_by_key(request, published_runs(project).defer("report"), limit, cursor, "-version")


@project_call("GET runs/latest/", gives=ReportedRunSerializer)
def get_latest_run(request: CallRequest, project: Project) -> Run:
    """The latest run, with its report."""
    return required_run(project)


@project_call("GET runs/<int:version>/", gives=ReportedRunSerializer)
def get_run(request: CallRequest, project: Project, version: int) -> Run:
    """A run, with its report."""
    return one(published_runs(project), version=version)


@project_call("GET models/", takes=ModelsQuery, gives=page_of(TrainedModelSerializer))
def list_models(request: CallRequest, project: Project, limit: int, cursor: int | None, **filters: Any) -> Json:
    """The models of each run, newest first, with their metrics."""
    models = TrainedModel.objects.filter(run__in=published_runs(project)).annotate(version=F("run__version"))
    # Only the parts of the report that score models are read, as the rest can be large.
    scored = models.annotate(compared=F("run__report__models"), league=F("run__report__matchers__matchers"))
    found = scored.annotate(published_at=F("run__published_at"), bytes=F("file__size")).filter(**filters)
    return page_by_key(request, found, limit, cursor)


@project_call("GET matchers/", gives=MatchersSerializer)
def get_matchers(request: CallRequest, project: Project) -> Json:
    """A ranking project's name matchers, judged against the crowd and against gold."""
    if matchers := required_run(project).report.get("matchers"):
        return matchers
    raise ConflictError("Matchers are judged in ranking projects, once workers have answered.")
