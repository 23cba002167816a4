"""Who shares a project, and your own API tokens."""

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, call, one, project_call
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from labeling.models import ApiToken, Membership, Project
from labeling.projects import access, teams
from labeling.runtime.protocol import Json


class MemberSerializer(s.Serializer):
    id = s.IntegerField(read_only=True)
    username = s.CharField(source="user.username", max_length=150)
    role = s.ChoiceField(access.Role.values)


class TokenSerializer(s.ModelSerializer):
    class Meta:
        model = ApiToken
        fields: tuple[str, ...] = ("id", "name", "prefix", "created_at", "revoked_at")


class NewTokenSerializer(TokenSerializer):
    token = s.CharField(help_text="Only its hash is kept, so it is never shown again.")

    class Meta(TokenSerializer.Meta):
        fields = (*TokenSerializer.Meta.fields, "token")


@project_call("GET members/", takes=PageQuery, gives=page_of(MemberSerializer))
def list_members(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The project's members."""
    return page_by_key(request, project.memberships.select_related("user"), limit, cursor, "pk")


@project_call("POST members/", takes=MemberSerializer, gives=MemberSerializer, status=201)
def share_project(request: CallRequest, project: Project, user: dict[str, str], role: str) -> Membership:
    """Add a member, or change their role."""
    return teams.share(project, user["username"], role)


@project_call("DELETE members/<int:member_id>/")
def remove_member(request: CallRequest, project: Project, member_id: int) -> None:
    """Take away a member's access."""
    teams.remove_member(project, one(project.memberships.all(), pk=member_id).user)


@call("GET tokens/", takes=PageQuery, gives=page_of(TokenSerializer))
def list_tokens(request: CallRequest, limit: int, cursor: int | None) -> Json:
    """Your API tokens."""
    return page_by_key(request, request.user.tokens.all(), limit, cursor)


@call("POST tokens/", takes=TokenSerializer, gives=NewTokenSerializer, status=201)
def create_token(request: CallRequest, name: str = "") -> Json:
    """Make an API token."""
    row, secret = access.issue_token(request.user, name)
    return vars(row) | {"token": secret}


@call("DELETE tokens/<int:token_id>/")
def revoke_token(request: CallRequest, token_id: int) -> None:
    """Revoke an API token."""
    access.revoke_token(one(request.user.tokens.all(), pk=token_id))
