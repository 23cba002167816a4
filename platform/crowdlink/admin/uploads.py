"""Uploads. Each file is first shown as it was read, and is imported only once the requester agrees."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from crowdlink.admin.arrival import arrival_links, check_unused, proposed
from crowdlink.admin.column_choices import RULE_CHOICES, chosen_guide, type_choices
from crowdlink.admin.forms import uploaded
from crowdlink.admin.job_list import job_notices
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from labeling.errors import InputError
from labeling.hits.kinds import goal_of
from labeling.items.imports.columns import role_choices
from labeling.items.imports.trials import TRIAL_JOB, awaited, find_trial
from labeling.items.imports.uploads import (
    IMPORTS,
    Preview,
    import_job,
    preview_upload,
    reading_of,
    request_import,
    stage_upload,
    staged_upload,
)
from labeling.models import Job, Project, StoredFile
from labeling.projects.access import Role
from labeling.projects.frames.items import roles_of
from labeling.tables.header import HeaderQuestion
from labeling.tables.reader import READING, naming


class ReadingOptions(forms.Form):
    encoding = forms.CharField(required=False)
    sheet = forms.CharField(required=False)
    header = forms.CharField(required=False)
    separator = forms.CharField(required=False)

    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        form = cls(data)
        if not form.is_valid():
            raise InputError(f"The upload's {next(iter(form.errors))} is not valid. Upload the file again.")
        return form.cleaned_data


class UploadOptions(ReadingOptions):
    """What travels with a staged file from the upload to the import."""

    what = forms.ChoiceField(choices=[(name, name) for name in IMPORTS])
    names = forms.IntegerField(required=False, min_value=1)
    names_header = forms.CharField(required=False)
    matcher = forms.CharField(required=False)
    replace = forms.BooleanField(required=False)
    source = forms.CharField(required=False)
    mode = forms.CharField(required=False)


@project_page("data/", "data", change=None)
def other_data(request: PageRequest, project: Project) -> HttpResponse:
    held: dict[str, list[StoredFile]] = {}
    for file in project.files.filter(kept=True, holds__in=IMPORTS).order_by("pk"):
        held.setdefault(file.holds, []).append(file)
    context: dict[str, Any] = {
        "held": held,
        "truth": project.columns_with("truth"),
        "notices": job_notices(project, with_imports=True),
    }
    return render_page(request, project, "admin/data.html", "Gold and imports", **context)


@project_page("uploads/", "upload", read=None)
def upload(request: PageRequest, project: Project) -> HttpResponse:
    options = UploadOptions.read(request.POST)
    staged = stage_upload(project, uploaded(request, "file"))
    if "names_file" in request.FILES:
        options["names"] = stage_upload(project, uploaded(request, "names_file")).pk
    _start_trial(project, staged, options)
    return redirect(f"{reverse('admin:check_upload', args=[project.pk, staged.pk])}?{_query(options)}")


@project_page("uploads/<int:upload_id>/", "check_upload", read=Role.OWNER)
def check_upload(request: PageRequest, project: Project, upload_id: int) -> HttpResponse:
    staged, options = staged_upload(project, upload_id), UploadOptions.read(request.GET)
    if "trial" in request.GET:
        return _trial_part(request, project, staged, options)
    names = staged_upload(project, options["names"]) if options["names"] else None
    tab = "project" if options["what"] == "items" else "data"
    preview, trial, problem, asked, answers = None, None, "", "header", []
    roles, mapping = _chosen(request, "role:"), _chosen(request, "map:")
    types, rules = _chosen(request, "type:"), _chosen(request, "rule:")
    try:
        preview, options = _as_proposed(project, staged, options)
        if names:
            asked = "names_header"
            with naming(names.name):
                preview_upload(project, names, "names", roles={}, replace=False, **reading_of(options, "names"))
        if request.method == "POST":
            options["source"] = request.POST.get("source", options["source"]).strip()
            if preview.is_new_source and not options["replace"]:
                check_unused(project, options["source"])
            # A choice of roles that cannot work is refused here, while the file is still at hand.
            _preview(project, staged, options, roles)
            given = _given(project, staged, options | {"roles": roles, "mapping": mapping})
            trial = awaited(request_import(project, trial=True, **given))
            if "problem" not in trial.result:
                request_import(project, guide=chosen_guide(types, rules), **given)
                return to_page(tab, project)
        elif trial := find_trial(project, *import_job(project, **_given(project, staged, options))):
            trial = awaited(trial)
    except InputError as error:
        problem = str(error)
        answers = list(error.answers) if isinstance(error, HeaderQuestion) else []
    mapped = goal_of(project).answer_columns
    return render_page(
        request,
        project,
        "admin/check_upload.html",
        "Check the file",
        tab=tab,
        cancel=to_page(tab, project).url,
        staged=staged,
        names=names,
        options=options,
        kept={name: value for name, value in options.items() if value and name not in (*READING, "names_header")},
        answers={answer: "?" + _query(options | {asked: answer}) for answer in answers},
        preview=preview,
        problem=problem,
        trial=trial,
        columns=_columns({} if options["replace"] else roles_of(project), preview, roles, types, rules)
        if preview and preview.roles
        else [],
        rule_labels=RULE_CHOICES,
        **arrival_links(project, staged.name, options),
        mapping={name: mapping.get(name, "") for name in mapped} if options["what"] == "answers" else {},
    )


def _query(options: dict[str, Any]) -> str:
    return urlencode({name: value for name, value in options.items() if value})


def _trial_part(request: PageRequest, project: Project, staged: StoredFile, options: dict[str, Any]) -> HttpResponse:
    """The page posts here to start the trial, and then fetches this for as long as the status is 202."""
    if request.method == "POST":
        _start_trial(project, staged, options)
    trial = project.jobs.filter(kind=TRIAL_JOB, params__upload=staged.pk).last()
    status = 202 if trial and trial.state in Job.UNFINISHED else 200
    return render(request, "admin/parts/trial.html", {"trial": trial}, status=status)


def _start_trial(project: Project, staged: StoredFile, options: dict[str, Any]) -> None:
    # A fault in the first rows is shown by the page itself.
    with suppress(InputError):
        request_import(project, trial=True, **_given(project, staged, _as_proposed(project, staged, options)[1]))


def _given(project: Project, staged: StoredFile, options: dict[str, Any]) -> dict[str, Any]:
    names = staged_upload(project, options["names"]) if options["names"] else None
    return options | {"upload": staged, "names": names, "mode": options["mode"] or "add"}


def _as_proposed(project: Project, staged: StoredFile, options: dict[str, Any]) -> tuple[Preview, dict[str, Any]]:
    preview = _preview(project, staged, options, {})
    if preview.roles and options != (options := proposed(options, preview)):
        preview = _preview(project, staged, options, {})
    return preview, options


def _preview(project: Project, staged: StoredFile, options: dict[str, Any], roles: dict[str, str]) -> Preview:
    reading = {name: options[name] for name in ("replace", "source", *READING)}
    reading["mode"] = options["mode"] or "add"
    return preview_upload(project, staged, "queries" if options["names"] else options["what"], roles=roles, **reading)


def _chosen(request: PageRequest, prefix: str) -> dict[str, str]:
    given = (
        (name, str(value).replace("\0", "").strip()) for name, value in request.POST.items() if name.startswith(prefix)
    )
    return {name.removeprefix(prefix): value for name, value in given if value}


def _columns(
    earlier: dict[str, str], preview: Preview, chosen: dict[str, str], types: dict[str, str], rules: dict[str, str]
) -> list[dict[str, Any]]:
    """The file's columns, and those of earlier sources that would now be read as one of them."""
    examples = dict(zip(preview.columns, zip(*preview.rows, strict=True), strict=True))
    return [
        {
            "name": name,
            "role": chosen.get(name, role),
            "example": next(filter(None, examples[name]), "") if name in examples else "A column of an earlier source",
            "choices": role_choices(earlier | preview.roles, name, role),
            "type": types.get(name, ""),
            "types": type_choices(preview.types.get(name)),
            "rule": rules.get(name, ""),
        }
        for name, role in preview.roles.items()
    ]
