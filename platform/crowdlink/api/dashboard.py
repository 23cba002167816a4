"""The figures behind the admin's dashboard."""

from rest_framework import serializers as s
from rest_framework_dataclasses.serializers import DataclassSerializer

from aggregation.results import latest_run
from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.projects import ProgressSerializer
from crowdlink.pipeline.model_checks import Side, sides_of
from crowdlink.pipeline.outlook import Outlook, outlook_of, quality_by_answers
from crowdlink.pipeline.status import progress_of
from labeling.models import Project
from labeling.projects import dashboard
from labeling.projects.access import Role
from labeling.runtime.jobs.recovery import job_workers_alive
from labeling.runtime.protocol import Json


class CrowdSerializer(DataclassSerializer):
    class Meta:
        dataclass = dashboard.Crowd


class SideSerializer(DataclassSerializer):
    class Meta:
        dataclass = Side


class PaceSerializer(DataclassSerializer):
    class Meta:
        dataclass = dashboard.Pace


class LeftSerializer(s.Serializer):
    answers = s.IntegerField(source="answers_left")
    seconds = s.SerializerMethodField(help_text="At the present pace.")
    budget = s.IntegerField(source="budget_left", allow_null=True)
    cents = s.SerializerMethodField(help_text="Only owners see it.")

    def get_cents(self, outlook: Outlook) -> int | None:
        return outlook.cents_left if self.context["request"].role == Role.OWNER else None

    def get_seconds(self, outlook: Outlook) -> float | None:
        return None if outlook.time_left is None else outlook.time_left.total_seconds()


class AnswersAtSerializer(s.Serializer):
    time = s.DateTimeField()
    answers = s.IntegerField()


class QualityAtSerializer(s.Serializer):
    answers = s.IntegerField()
    estimated_quality = s.FloatField()


class DashboardSerializer(s.Serializer):
    progress = ProgressSerializer()
    crowd = CrowdSerializer()
    pace = PaceSerializer()
    models_and_people = SideSerializer(many=True, help_text="For owners, in a project that has a language model.")
    left = LeftSerializer()
    agreement = s.FloatField(allow_null=True, help_text="Of the workers with the consensus, in the latest run.")
    answers_over_time = AnswersAtSerializer(many=True)
    quality_by_answers = QualityAtSerializer(many=True)
    job_worker_running = s.BooleanField()


@project_call("GET dashboard/", gives=DashboardSerializer)
def get_dashboard(request: CallRequest, project: Project) -> Json:
    """Progress, the crowd, its pace, and the time and money that are left."""
    progress, crowd, pace = progress_of(project), dashboard.crowd_of(project), dashboard.pace_of(project)
    run, curve = latest_run(project), dashboard.answers_over_time(project, crowd.answers)
    return {
        "progress": progress,
        "crowd": crowd,
        "pace": pace,
        "models_and_people": sides_of(project, run) if request.role == Role.OWNER else [],
        "left": outlook_of(project, progress, pace),
        "agreement": run and run.summary.get("agreement"),
        "answers_over_time": [{"time": time, "answers": answers} for time, answers in curve],
        "quality_by_answers": [
            {"answers": answers, "estimated_quality": quality} for answers, quality in quality_by_answers(project)
        ],
        "job_worker_running": job_workers_alive(),
    }
