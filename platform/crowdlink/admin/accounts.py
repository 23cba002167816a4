"""Requesters' accounts, which only a superuser manages, and each requester's own API tokens."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from crowdlink.admin.forms import refuse_repeat
from crowdlink.admin.pages import PageRequest, render_site_page, site_page
from crowdlink.admin.site import site
from labeling.errors import InputError
from labeling.models import User
from labeling.projects import access
from labeling.runtime.protocol import is_one_line

LONGEST_TOKEN_NAME = 100


class RequesterForm(UserChangeForm):
    def clean(self) -> dict[str, Any]:
        """The admin saves in the same transaction, so two administrators cannot remove each other at once."""
        given = super().clean()
        administrators = User.objects.filter(is_superuser=True, is_active=True).select_for_update(no_key=True)
        is_last = list(administrators.order_by("pk")) == [self.instance]
        if is_last and not (given.get("is_superuser") and given.get("is_active")):
            raise ValidationError("This is the only administrator. Make someone else one first.")
        return given


@admin.register(User, site=site)
class RequesterAdmin(UserAdmin, ModelAdmin):
    """Rights come from the roles in each project, so Django's groups and permissions are left out."""

    form = RequesterForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ("username", "email", "is_active", "is_superuser", "last_login")
    list_filter = ()
    filter_horizontal = ()
    fieldsets = ((None, {"fields": ("username", "password", "email", "is_active", "is_superuser")}),)
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2")}),)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # Django lets only staff into the admin, and every account here is a requester's.
        obj.is_staff = True
        super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Deleting would leave projects with no owner. Clearing "Active" ends the logins and the tokens."""
        return False


@site_page("tokens/", "tokens")
def tokens(request: PageRequest) -> HttpResponse:
    secret = ""
    if request.method == "POST":
        name = request.POST.get("name", "").strip()
        if len(name) > LONGEST_TOKEN_NAME or not is_one_line(name):
            raise InputError(f"A token's name is one line of at most {LONGEST_TOKEN_NAME} characters.")
        refuse_repeat(request, "token")
        # Shown in this response alone: a message would pass through a cookie or the session.
        _, secret = access.issue_token(request.user, name)
    own = request.user.tokens.order_by("-pk")
    return render_site_page(request, "admin/tokens.html", "API tokens", tokens=own, secret=secret)


@site_page("tokens/<int:token_id>/revoke/", "revoke_token")
@require_POST
def revoke_token(request: PageRequest, token_id: int) -> HttpResponse:
    access.revoke_token(get_object_or_404(request.user.tokens, pk=token_id))
    messages.success(request, "The token no longer works.")
    return redirect("admin:tokens")
