"""Who may do what: a requester's role in a project, and API tokens."""

from django.db.models import QuerySet
from django.utils import timezone

from labeling.models import ApiToken, Membership, Project, User
from labeling.secrets import digest, new_secret

Role = Membership.Role
# Each role may do all that the ones after it may.
ROLES = [Role.OWNER, Role.REVIEWER, Role.VIEWER]


def projects_of(user: User) -> QuerySet[Project]:
    """The projects in which the user has any role."""
    existing = Project.objects.filter(deleted=False)
    return existing if user.is_superuser else existing.filter(memberships__user=user)


def role_of(user: User, project: Project) -> str:
    """The empty string for someone outside the project. A superuser owns them all."""
    if user.is_superuser:
        return Role.OWNER
    return project.memberships.filter(user=user).values_list("role", flat=True).first() or ""


def suffices(role: str, needed: str) -> bool:
    return role in ROLES[: ROLES.index(Role(needed)) + 1]


def may_still_act(maker: User | None, project: Project) -> bool:
    """Whether a key or a webhook that they made still works. One from the first release names no maker."""
    return maker is None or (maker.is_active and role_of(maker, project) == Role.OWNER)


def issue_token(user: User, name: str = "") -> tuple[ApiToken, str]:
    """The row, and the token itself, which can never be read again."""
    secret = new_secret()
    return ApiToken.objects.create(user=user, name=name, digest=digest(secret), prefix=secret[:8]), secret


def revoke_token(token: ApiToken) -> None:
    ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())


def user_for_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(secret), tokens__revoked_at=None, is_active=True).first()
