"""Every REST URL. A module's calls exist once it is imported here."""

from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularSwaggerSplitView

from crowdlink.api import (  # noqa: F401
    audits,
    dashboard,
    downloads,
    imports,
    integrations,
    items,
    jobs,
    matching,
    model_workers,
    new_data,
    pay,
    projects,
    quality,
    recruiting,
    results,
    review,
    runs,
    team,
    workers,
)
from crowdlink.api.calls import url_patterns
from crowdlink.api.schema import schema_view
from crowdlink.api.views import unknown_path

urlpatterns = [
    path("v1/", include(url_patterns())),
    path("v1/schema/", schema_view, name="api-schema"),
    path("v1/docs/", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    re_path("", unknown_path),
]
