"""Every REST URL. A module's calls exist once it is imported here."""

from django.urls import include, path, re_path

from crowdlink.api import downloads, imports, jobs, projects, runs  # noqa: F401
from crowdlink.api.calls import url_patterns
from crowdlink.api.views import unknown_path

urlpatterns = [path("v1/", include(url_patterns())), re_path("", unknown_path)]
