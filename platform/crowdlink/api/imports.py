"""Uploading files. Each import is a job, and is all or nothing."""

from typing import IO, Any

from rest_framework import serializers as s
from rest_framework_dataclasses.serializers import DataclassSerializer

from crowdlink.api.calls import CallRequest, call, project_call
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.lifecycle.archive import request_archive_import
from labeling.contents.joins import target_of
from labeling.contents.roles import ROLES, Roles, columns_with, is_role, told_roles
from labeling.errors import quoted
from labeling.items.fetching.requests import request_fetch
from labeling.items.imports.arrival import MODES
from labeling.items.imports.uploads import IMPORTS, Preview, preview_upload, request_import, stage_upload
from labeling.maths.guide import GUIDE_FIELDS, TYPES, Guide
from labeling.models import Job, Project, StoredFile
from labeling.runtime.protocol import Json

# The options that name columns, and the role that each gives.
COLUMN_OPTIONS = {f"{role}_column": role for role in ROLES if role != "ignored"}
COLUMN_OPTIONS |= {"ignore_column": "ignored", "content_column": "shown"}


class RoleField(s.CharField):
    def __init__(self) -> None:
        super().__init__(help_text=f"One of {', '.join(ROLES)}; or same:COLUMN, to read it as part of that column.")

    def to_internal_value(self, data: Any) -> str:
        if not is_role(role := super().to_internal_value(data)):
            raise s.ValidationError(f"{quoted(role)} is not a role. Choose from {', '.join(ROLES)} or same:COLUMN.")
        return role


class FileSerializer(s.Serializer):
    # The reader refuses an empty file, in the same words as everywhere else.
    file = s.FileField(allow_empty_file=True)


class ReadingSerializer(FileSerializer):
    encoding = s.CharField(required=False, allow_blank=True, max_length=50, help_text="Such as cp1252. Else detected.")
    sheet = s.CharField(required=False, allow_blank=True, max_length=200, help_text="A workbook's sheet, by name.")
    header = s.CharField(required=False, allow_blank=True, max_length=8, help_text="The header's row number, or none.")
    separator = s.CharField(
        required=False, allow_blank=True, max_length=9, trim_whitespace=False, help_text="A character, tab or none."
    )


class TableSerializer(ReadingSerializer):
    replace = s.BooleanField(default=False, help_text="Take the place of what was imported before, not add to it.")


class ImportSerializer(TableSerializer):
    trial = s.BooleanField(default=False, help_text="Store nothing. The result is the import's, or has its `problem`.")


class RolesSerializer(TableSerializer):
    roles = s.DictField(child=RoleField(), required=False, help_text="JSON: columns and their roles.")
    source = s.CharField(  # type: ignore[assignment]
        required=False, allow_blank=True, help_text="The items' source. By default, the one whose columns the file has."
    )
    mode = s.ChoiceField(list(MODES.items()), required=False)

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | {
            option: s.ListField(child=s.CharField(), required=False, help_text=f"{ROLES[role]}.")
            for option, role in COLUMN_OPTIONS.items()
        }

    def validate(self, attrs: Json) -> Json:
        """Every way of naming columns, as one `roles`."""
        joins = {name: role for name, role in attrs.get("roles", {}).items() if target_of(role)}
        named = {role: columns_with(attrs.get("roles", {}), role) for role in ROLES}
        for option, role in COLUMN_OPTIONS.items():
            named[role] += attrs.pop(option, [])
        return attrs | {"roles": told_roles(**named) | joins}


class ItemsSerializer(RolesSerializer, ImportSerializer):
    names = s.FileField(
        required=False, help_text="For ranking: a list of names in which to find candidates. `file` holds the queries."
    )
    names_header = s.CharField(required=False, allow_blank=True, max_length=8, help_text="As `header`, for `names`.")
    column_types = s.DictField(child=s.ChoiceField(list(TYPES)), required=False, help_text="JSON: columns and types.")
    apart_if_different = s.ListField(child=s.CharField(), required=False, help_text="Adds to the project's setting.")
    same_if_equal = s.ListField(child=s.CharField(), required=False, help_text="Adds to the project's setting.")

    def validate(self, attrs: Json) -> Json:
        guide = Guide.of({name: attrs.pop(name, None) for name in GUIDE_FIELDS})
        return super().validate(attrs) | {"guide": guide}


class AnswersSerializer(ImportSerializer):
    mapping = s.DictField(
        child=s.CharField(),
        required=False,
        help_text='JSON: our columns and the file\'s, such as {"same": "Answer.choice"}. * stands for a number.',
    )


class ScoresSerializer(ImportSerializer):
    matcher = s.CharField(max_length=60, help_text="The matcher's name in the report.")


class TrialSerializer(RolesSerializer):
    what = s.ChoiceField(IMPORTS, default="items")


class PreviewSerializer(DataclassSerializer):
    class Meta:
        dataclass = Preview


class ImportedFileSerializer(s.ModelSerializer):
    what = s.CharField(source="holds")

    class Meta:
        model = StoredFile
        fields = ("what", "name", "created_at")


@project_call("POST items/", takes=ItemsSerializer, **QUEUED)
def import_items(request: CallRequest, project: Project, file: IO[bytes], **options: Any) -> Job:
    """Add records, web pages or `query,candidate` rows, or bring a source up to date.

    For records and pages, the job's result counts the `changes`: new, changed, lapsed, unchanged and removed.
    """
    return request_import(project, "items", file, **options)


@project_call("POST gold/", takes=ImportSerializer, **QUEUED)
def import_gold(request: CallRequest, project: Project, file: IO[bytes], **options: Any) -> Job:
    """Add known truth: `id,entity`, `left,right,same` or `query,candidate,rank`."""
    return request_import(project, "gold", file, **options)


@project_call("POST answers/", takes=AnswersSerializer, **QUEUED)
def import_answers(request: CallRequest, project: Project, file: IO[bytes], **options: Any) -> Job:
    """Add answers that were collected elsewhere."""
    return request_import(project, "answers", file, **options)


@project_call("POST pairs/", takes=ImportSerializer, **QUEUED)
def import_pairs(request: CallRequest, project: Project, file: IO[bytes], **options: Any) -> Job:
    """Add your own candidate pairs: `left,right`."""
    return request_import(project, "pairs", file, **options)


@project_call("POST scores/", takes=ScoresSerializer, **QUEUED)
def import_scores(request: CallRequest, project: Project, file: IO[bytes], **options: Any) -> Job:
    """Add a name matcher's `query,candidate,score`, to be judged in the next run."""
    return request_import(project, "scores", file, **options)


@project_call("POST preview/", takes=TrialSerializer, gives=PreviewSerializer)
def preview_file(request: CallRequest, project: Project, file: IO[bytes], roles: Roles, **options: Any) -> Preview:
    """How a file would be read. Nothing is kept."""
    staged = stage_upload(project, file)
    try:
        return preview_upload(project, staged, roles=roles, **options)
    finally:
        staged.delete()


@project_call("GET imports/", takes=PageQuery, gives=page_of(ImportedFileSerializer))
def list_imports(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The files of gold, answers, pairs and scores that the project holds."""
    return page_by_key(request, project.files.filter(kept=True, holds__in=IMPORTS), limit, cursor)


@project_call("POST fetch/", **QUEUED)
def fetch_pages(request: CallRequest, project: Project) -> Job:
    """Fetch the web pages that have a URL and no text."""
    return request_fetch(project)


@call("POST projects/import/", takes=FileSerializer, **QUEUED)
def import_archive(request: CallRequest, file: IO[bytes]) -> Job:
    """Make a project from an archive. It is the job's `project`."""
    return request_archive_import(request.user, file)
