"""The Django admin site: logins, the look, and the sidebar."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from unfold.sites import UnfoldAdminSite


class RequesterSite(UnfoldAdminSite):
    def get_sidebar_list(self, request: HttpRequest) -> list[dict[str, Any]]:
        links = [("Projects", "folder", "index"), ("API tokens", "key", "tokens")]
        if request.user.is_superuser:
            links.append(("Users", "group", "crowdlink_labeling_user_changelist"))
        return [
            {"items": [sidebar_link(request, title, icon, reverse(f"admin:{name}")) for title, icon, name in links]}
        ]


def sidebar_link(request: HttpRequest, title: str, icon: str, url: str) -> dict[str, Any]:
    return {"title": title, "icon": icon, "link": url, "has_permission": True, "active": request.path == url}


site = RequesterSite()
