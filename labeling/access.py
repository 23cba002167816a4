"""Who may do what: a requester's role in a project, and API tokens."""

from django.db.models import QuerySet
from django.utils import timezone

from labeling.models import ApiToken, Membership, Project, User
from labeling.secrets import digest, new_secret

Role = Membership.Role
# Each role may do all that the ones after it may.
ROLES = [Role.OWNER, Role.REVIEWER, Role.VIEWER]


def projects_of(user: User, at_least: str = Role.VIEWER) -> QuerySet[Project]:
    """The projects in which the user has this role or a stronger one. A superuser owns them all."""
    existing = Project.objects.filter(deleted=False)
    if user.is_superuser:
        return existing
    roles = ROLES[: ROLES.index(Role(at_least)) + 1]
    return existing.filter(memberships__user=user, memberships__role__in=roles)


def has_role(user: User, project: Project, at_least: str) -> bool:
    return projects_of(user, at_least).filter(pk=project.pk).exists()


def issue_token(user: User, name: str = "") -> tuple[ApiToken, str]:
    """The row, and the token itself, which can never be read again."""
    secret = new_secret()
    return ApiToken.objects.create(user=user, name=name, digest=digest(secret), prefix=secret[:8]), secret


def revoke_token(token: ApiToken) -> None:
    ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())


def user_for_token(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(secret), tokens__revoked_at=None, is_active=True).first()
