"""The latest model, applied to a file that nobody has labeled."""

from django.http import HttpResponseBase

from crowdlink import applying
from crowdlink.admin.forms import uploaded
from crowdlink.admin.job_list import job_notices
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.admin.uploads import ReadingOptions
from labeling.errors import ConflictError
from labeling.models import Project
from labeling.tables.writers import FORMATS
from learning.trained import trained_model


@project_page("new-data/", "new_data")
def new_data(request: PageRequest, project: Project) -> HttpResponseBase:
    if request.method == "POST":
        applying.request_application(project, uploaded(request, "file"), **ReadingOptions.read(request.POST))
        return to_page("new_data", project)
    try:
        trained, no_model = trained_model(project), ""
    except ConflictError as error:
        trained, no_model = None, str(error)
    done = applying.latest_application(project)
    return render_page(
        request,
        project,
        "admin/new_data.html",
        "Apply the model",
        trained=trained,
        no_model=no_model,
        columns=project.columns_with("block", "source", "shown", "model"),
        done=done,
        tables=[(name, applying.TABLES[name]) for name in done.result["tables"]] if done else [],
        formats=list(FORMATS),
        notices=job_notices(project, applying=True),
    )


@project_page("new-data/<slug:name>.<slug:format>", "applied", change=None)
def applied_table(request: PageRequest, project: Project, name: str, format: str) -> HttpResponseBase:
    return applying.applied_response(project, name, format)
