"""A project's settings and its life, from the draft to its deletion."""

from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework_dataclasses.serializers import DataclassSerializer

from crowdlink.api.calls import CallRequest, call, project_call
from crowdlink.api.imports import RoleField
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import SearchQuery, page_by_key, page_of
from crowdlink.lifecycle import deletion
from crowdlink.pipeline.status import Progress, progress_of
from labeling.hits.kinds import goal_of
from labeling.items.imports.columns import set_roles, set_types
from labeling.maths.guide import GUIDE_FIELDS, TYPES
from labeling.models import Job, Project
from labeling.projects import copying, life
from labeling.projects.access import Role, projects_of, role_of
from labeling.projects.column_types import types_of
from labeling.projects.frames.items import layout_of, roles_of
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json
from learning.costs import Estimate, estimate
from learning.forecasts import await_forecast

COST_SETTINGS = ("design", "first_order", "hit_size", "hits_per_item", "workers_per_hit", "budget")
SETTINGS = (
    *("name", "kind", "question", "instructions", *COST_SETTINGS),
    *("target_quality", "train_after", "prefer", "duplicate_free_sources", *GUIDE_FIELDS, "golden_rules", "seed"),
)


class EstimateSerializer(DataclassSerializer):
    class Meta:
        dataclass = Estimate


class ProgressSerializer(DataclassSerializer):
    class Meta:
        dataclass = Progress


class SettingsSerializer(s.ModelSerializer):
    duplicate_free_sources = s.ListField(child=s.CharField(), required=False, max_length=1000)
    column_types = s.DictField(child=s.ChoiceField(list(TYPES)), required=False)
    apart_if_different = s.ListField(child=s.CharField(), required=False, max_length=1000)
    same_if_equal = s.ListField(child=s.CharField(), required=False, max_length=1000)
    golden_rules = s.DictField(
        child=s.CharField(), required=False, help_text='Such as {"price": "least", "street,city": "latest:updated"}.'
    )
    seed = s.IntegerField(min_value=0, max_value=2**31 - 1, required=False)

    class Meta:
        model = Project
        fields: tuple[str, ...] = SETTINGS


class ListedProjectSerializer(s.ModelSerializer):
    items = s.IntegerField(source="present_count")

    class Meta:
        model = Project
        fields: tuple[str, ...] = ("id", "name", "kind", "design", "state", "items", "created_at", "finished_at")


class ProjectSerializer(ListedProjectSerializer, SettingsSerializer):
    worker_url = s.SerializerMethodField(help_text="Only owners see it.")
    role = s.SerializerMethodField(help_text="Yours.")
    columns = s.SerializerMethodField(help_text="Each column's role.")
    types = s.SerializerMethodField(help_text="As in `column_types`, and otherwise as the first rows suggest.")
    sources = s.SerializerMethodField(help_text="The names of the sources that came as files.")
    progress = s.SerializerMethodField()
    estimate = s.SerializerMethodField(help_text="The HITs and answers that the settings imply.")

    class Meta:
        model = Project
        fields = (
            *("id", "state", "worker_url", *SETTINGS, "role", "items", "columns", "types", "sources"),
            *("progress", "estimate"),
            *("closed", "created_at", "launched_at", "finished_at"),
        )

    def get_worker_url(self, project: Project) -> str | None:
        is_owner = self.get_role(project) == Role.OWNER
        return absolute_url(self.context["request"], project.worker_path) if is_owner else None

    def get_role(self, project: Project) -> str:
        return role_of(self.context["request"].user, project)

    def get_sources(self, project: Project) -> list[str]:
        return [origin.name for origin in layout_of(project).origins if goal_of(project).has_column_roles]

    def get_columns(self, project: Project) -> dict[str, str]:
        return roles_of(project)

    def get_types(self, project: Project) -> dict[str, str]:
        return types_of(project)

    @extend_schema_field(ProgressSerializer)
    def get_progress(self, project: Project) -> Json:
        return ProgressSerializer(progress_of(project)).data

    @extend_schema_field(EstimateSerializer)
    def get_estimate(self, project: Project) -> Json:
        return EstimateSerializer(estimate(project)).data


class ProjectQuery(SearchQuery):
    state = s.ChoiceField(Project.State.values, required=False)
    kind = s.ChoiceField(Project.Kind.values, required=False)


class EstimateQuery(s.ModelSerializer):
    class Meta:
        model = Project
        fields = COST_SETTINGS


class ColumnsSerializer(s.Serializer):
    roles = s.DictField(child=RoleField(), default=dict, help_text="Columns that are not named keep their role.")
    types = s.DictField(
        child=s.ChoiceField(list(TYPES), allow_blank=True), default=dict, help_text="Blank is to guess."
    )


class DeletionQuery(s.Serializer):
    unpaid = s.IntegerField(default=0, help_text="If workers are still owed anything, that amount in cents.")


class CopySerializer(s.Serializer):
    name = s.CharField(default="", allow_blank=True, max_length=200)


@call("GET projects/", takes=ProjectQuery, gives=page_of(ListedProjectSerializer))
def list_projects(request: CallRequest, q: str, limit: int, cursor: int | None, **filters: str) -> Json:
    """Your projects, newest first."""
    return page_by_key(request, projects_of(request.user).filter(name__icontains=q, **filters), limit, cursor)


@call("POST projects/", takes=SettingsSerializer, gives=ProjectSerializer, status=201)
def create_project(request: CallRequest, **settings: Any) -> Project:
    """Start a project."""
    return life.create_project(request.user, **settings)


@project_call("GET", gives=ProjectSerializer)
def get_project(request: CallRequest, project: Project) -> Project:
    """A project's settings, state and progress."""
    return project


@project_call("PATCH", takes=SettingsSerializer, gives=ProjectSerializer)
def update_project(request: CallRequest, project: Project, **settings: Any) -> Project:
    """Change settings."""
    life.update_project(project, **settings)
    return project


@project_call("DELETE", takes=DeletionQuery)
def delete_project(request: CallRequest, project: Project, unpaid: int) -> None:
    """Delete a project with all its answers, for good."""
    deletion.delete_project(project, unpaid)


@project_call("POST columns/", takes=ColumnsSerializer, gives=ProjectSerializer)
def set_columns(request: CallRequest, project: Project, roles: dict[str, str], types: dict[str, str]) -> Project:
    """Change what columns are for, and their types."""
    with transaction.atomic():
        set_roles(project, roles)
        set_types(project, types)
    return project


@project_call("GET estimate/", takes=EstimateQuery, gives=EstimateSerializer)
def get_estimate(request: CallRequest, project: Project, **settings: Any) -> Estimate:
    """What other settings would cost. Nothing is saved. It waits a few seconds for a new table to be read."""
    for name, value in settings.items():
        setattr(project, name, value)
    if project.is_adaptive:
        await_forecast(project)
    return estimate(project)


@project_call("POST launch/", **QUEUED)
def launch_project(request: CallRequest, project: Project) -> Job:
    """Make the HITs and open the project.

    The job waits for imports that are under way. A finished project asks more.
    """
    return life.request_launch(project)


@project_call("POST pause/", gives=ProjectSerializer)
def pause_project(request: CallRequest, project: Project) -> Project:
    """Hand out no HITs for now."""
    life.pause(project)
    return project


@project_call("POST resume/", gives=ProjectSerializer)
def resume_project(request: CallRequest, project: Project) -> Project:
    """Hand out HITs again."""
    life.resume(project)
    return project


@project_call("POST close/", gives=ProjectSerializer)
def close_project(request: CallRequest, project: Project) -> Project:
    """Finish with the answers that there are."""
    life.close(project)
    return project


@project_call("POST copy/", takes=CopySerializer, **QUEUED)
def copy_project(request: CallRequest, project: Project, name: str) -> Job:
    """Copy the settings, items and gold into a new draft, which is the job's `project`."""
    return copying.copy_project(project, request.user, name)
