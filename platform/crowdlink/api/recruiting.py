"""Who may join: the terms, personal invitations, and a study on Prolific."""

from typing import Any

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.inputs import LARGEST_NUMBER
from crowdlink.api.paging import SearchQuery, page_by_key, page_of
from crowdlink.api.views import not_found
from labeling.crowd.recruiting import choices, drafts, invitations, studies
from labeling.models import Invitation, Project, Study
from labeling.projects.access import Role
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json


class RecruitingSerializer(s.ModelSerializer):
    # With its braces it is no URL in the schema's sense.
    return_url = s.CharField(allow_blank=True, max_length=1000, help_text="{code} and {worker} are filled in.")

    class Meta:
        model = Project
        fields = choices.RECRUITING_FIELDS


class InvitationSerializer(s.ModelSerializer):
    worker = s.CharField(source="name")
    url = s.SerializerMethodField(help_text="Their personal link.")

    class Meta:
        model = Invitation
        fields = ("id", "worker", "url", "created_at", "used_at", "revoked_at")

    def get_url(self, invitation: Invitation) -> str:
        return absolute_url(self.context["request"], invitations.invitation_path(invitation))


class InviteesSerializer(s.Serializer):
    workers = s.ListField(child=s.CharField(max_length=200), min_length=1, max_length=invitations.MOST_AT_ONCE)


class StudySerializer(s.ModelSerializer):
    reward = s.IntegerField(help_text="In cents, for each place.")
    total = s.IntegerField(help_text="In cents, with Prolific's fees and tax.")

    class Meta:
        model = Study
        fields = ("id", "external_id", "state", "places", "reward", "total", "error")


class ProlificTokenSerializer(s.Serializer):
    token = s.CharField(min_length=8, max_length=500, help_text="Prolific's API token. It is stored encrypted.")


class DraftSerializer(ProlificTokenSerializer):
    description = s.CharField(max_length=5000)
    places = s.IntegerField(min_value=1, max_value=drafts.MOST_PLACES)
    minutes = s.IntegerField(min_value=1, max_value=drafts.MOST_MINUTES)
    prolific_project = s.CharField(
        default="", allow_blank=True, max_length=300, help_text="The id of the project there whose workspace pays."
    )


class TotalSerializer(s.Serializer):
    total = s.IntegerField(min_value=0, max_value=LARGEST_NUMBER, help_text="In cents: the total that you were shown.")


@project_call("GET recruiting/", Role.OWNER, gives=RecruitingSerializer)
def get_recruiting(request: CallRequest, project: Project) -> Project:
    """Who may join, and on what terms."""
    return project


@project_call("PATCH recruiting/", takes=RecruitingSerializer, gives=RecruitingSerializer)
def update_recruiting(request: CallRequest, project: Project, **settings: Any) -> Project:
    """Change who may join."""
    choices.update_recruiting(project, **settings)
    return project


@project_call("GET invitations/", Role.OWNER, takes=SearchQuery, gives=page_of(InvitationSerializer))
def list_invitations(request: CallRequest, project: Project, q: str, limit: int, cursor: int | None) -> Json:
    """Personal invitations, newest first."""
    return page_by_key(request, project.invitations.filter(name__icontains=q), limit, cursor)


@project_call("POST invitations/", takes=InviteesSerializer, gives=page_of(InvitationSerializer), status=201)
def invite(request: CallRequest, project: Project, workers: list[str]) -> Json:
    """A personal link for each of these worker ids."""
    return {"results": invitations.invite(project, workers), "next": None}


@project_call("DELETE invitations/<int:invitation_id>/")
def revoke_invitation(request: CallRequest, project: Project, invitation_id: int) -> None:
    """Close a personal link, and shut out the worker with its id."""
    invitations.revoke(one(project.invitations.all(), pk=invitation_id))


@project_call("GET study/", Role.OWNER, gives=StudySerializer)
def get_study(request: CallRequest, project: Project) -> Study:
    """The project's latest study on Prolific."""
    if study := studies.current_study(project):
        return study
    raise not_found("study")


@project_call("POST study/", takes=DraftSerializer, gives=StudySerializer, status=201)
def create_study(request: CallRequest, project: Project, **draft: Any) -> Study:
    """Draft a study on Prolific. Nothing is spent yet."""
    return drafts.create_study(project, worker_url=absolute_url(request, project.worker_path), **draft)


@project_call("POST study/publish/", takes=TotalSerializer, gives=StudySerializer)
def publish_study(request: CallRequest, project: Project, total: int) -> Study:
    """Start recruiting, by confirming the study's total."""
    drafts.publish_study(get_study(request, project), total)
    return get_study(request, project)


@project_call("POST study/stop/", gives=StudySerializer)
def stop_study(request: CallRequest, project: Project) -> Study:
    """Take no more people from Prolific."""
    studies.stop_study(get_study(request, project))
    return get_study(request, project)


@project_call("POST study/token/", takes=ProlificTokenSerializer)
def replace_prolific_token(request: CallRequest, project: Project, token: str) -> None:
    """Replace the API token for Prolific."""
    studies.replace_api_token(project, token)
