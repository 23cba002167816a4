from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """A requester. Workers have no account."""


class ApiToken(models.Model):
    """Only the hash is kept: the token itself is shown once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(max_length=8, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name or f"{self.prefix}…"
