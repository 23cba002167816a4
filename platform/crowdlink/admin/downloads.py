"""Every table in every format, the models of each run, and the archive."""

from django.http import HttpResponseBase

from aggregation.results import latest_run
from crowdlink.admin.job_list import job_notices
from crowdlink.admin.pages import PageRequest, project_page, render_page
from crowdlink.exports.downloads import model_response, table_response
from crowdlink.exports.tables import tables_of
from crowdlink.lifecycle.archive import archive_response
from crowdlink.pipeline.status import progress_of
from labeling.models import Project
from labeling.projects.access import Role
from labeling.tables.writers import FORMATS
from learning.models import TrainedModel

MOST_MODELS = 60


@project_page("downloads/", "downloads", change=None)
def downloads(request: PageRequest, project: Project) -> HttpResponseBase:
    published = TrainedModel.objects.filter(run__project=project, run__version__isnull=False)
    models = published.select_related("run", "file").defer("run__report", "run__summary", "metrics")
    return render_page(
        request,
        project,
        "admin/downloads.html",
        "Downloads",
        tables=list(tables_of(project).items()),
        formats=list(FORMATS),
        run=latest_run(project),
        progress=progress_of(project),
        notices=job_notices(project),
        models=models.order_by("-run__version", "pk")[:MOST_MODELS],
    )


@project_page("downloads/<slug:name>.<slug:format>", "table", change=None)
def table(request: PageRequest, project: Project, name: str, format: str) -> HttpResponseBase:
    return table_response(project, name, format)


@project_page("models/<int:version>/<slug:method>/", "model", change=None)
def model(request: PageRequest, project: Project, version: int, method: str) -> HttpResponseBase:
    return model_response(project, method, version)


@project_page("archive/", "archive", read=Role.OWNER, change=None)
def archive(request: PageRequest, project: Project) -> HttpResponseBase:
    return archive_response(project)
