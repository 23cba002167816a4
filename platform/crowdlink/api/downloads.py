"""Tables, model files and the archive, all streamed."""

from django.http import HttpResponseBase
from rest_framework import serializers as s

from aggregation.results import changes_since, latest_run, lineage_of, published_runs, required_run
from crowdlink.api.calls import CallRequest, Download, one, project_call
from crowdlink.api.inputs import LARGEST_NUMBER
from crowdlink.api.paging import PageQuery, page_from, page_of
from crowdlink.api.views import not_found
from crowdlink.exports.downloads import frame_response, model_response, table_response
from crowdlink.exports.tables import TABLES, tables_of
from crowdlink.lifecycle.archive import archive_response
from labeling.errors import InputError
from labeling.models import Project
from labeling.projects.access import Role
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json
from labeling.tables.writers import FORMATS


class ExportSerializer(s.Serializer):
    name = s.CharField()
    description = s.CharField()
    ready = s.BooleanField(help_text="False until the first run, for a table of results.")
    urls = s.DictField(child=s.CharField(), help_text="By format.")


class TableQuery(s.Serializer):
    since = s.IntegerField(default=None, min_value=1, max_value=LARGEST_NUMBER, help_text="For changes: a version.")


class ModelQuery(s.Serializer):
    method = s.CharField(default="auto", max_length=30, help_text="auto, lpp, or multilap-uni, -sim or -mut.")
    version = s.IntegerField(default=None, min_value=1, max_value=LARGEST_NUMBER, help_text="Else the latest.")


@project_call("GET exports/", takes=PageQuery, gives=page_of(ExportSerializer))
def list_exports(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The tables that this project has."""
    has_run, folder = latest_run(project) is not None, absolute_url(request, request.path)
    rows = [
        {
            "name": name,
            "description": table.description,
            "ready": has_run or not table.needs_run,
            "urls": {extension: f"{folder}{name}.{extension}" for extension in FORMATS},
        }
        for name, table in tables_of(project).items()
    ]
    return page_from(request, rows, limit, cursor)


@project_call("GET exports/<slug:table>.<slug:extension>", takes=TableQuery, gives=Download)
def export_table(
    request: CallRequest, project: Project, table: str, extension: str, since: int | None
) -> HttpResponseBase:
    """A table, such as entities.csv.

    The formats are csv, xlsx, jsonl and parquet. Results are 409 before the first run.
    """
    if table not in TABLES or extension not in FORMATS:
        raise not_found(f"file. The tables are {', '.join(tables_of(project))}, as {', '.join(FORMATS)}")
    if since is None:
        return table_response(project, table, extension)
    if table != "changes":
        raise InputError("`since` goes with the table of changes.")
    changes = changes_since(project, one(published_runs(project), version=since), lineage_of(required_run(project)))
    return frame_response(project, changes, f"{table}-since-v{since}", extension)


@project_call("GET model/", takes=ModelQuery, gives=Download)
def download_model(request: CallRequest, project: Project, method: str, version: int | None) -> HttpResponseBase:
    """A model file, for `crowdlink resolve` or `match-names`."""
    if version:
        one(published_runs(project), version=version)
    return model_response(project, method, version)


@project_call("GET archive/", Role.OWNER, gives=Download)
def download_archive(request: CallRequest, project: Project) -> HttpResponseBase:
    """The whole project as one file, which another server can import."""
    return archive_response(project)
