from django.urls import include, path
from django.views.generic import RedirectView

from crowdlink.server import health, metrics
from crowdlink.standing import standing

urlpatterns = [
    path("w/", include("labeling.worker.urls")),
    path("w/<slug:key>/standing/", standing),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", include("crowdlink.admin.urls")),
    path("reconcile/", include("crowdlink.integrations.urls")),
    path("api/", include("crowdlink.api.urls")),
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("metrics", metrics.metrics),
]
