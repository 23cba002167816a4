"""What the pages for recruiting, quality and pay share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from crowdlink.admin.forms import changes_in, errors_on, posted, remember_what_was_shown
from labeling.errors import InputError
from labeling.models import Project
from labeling.runtime.protocol import is_number

Row = TypeVar("Row", bound=Model)


def settings_form(request: HttpRequest, project: Project, fields: Sequence[str], **widgets: Any) -> forms.BaseForm:
    """A form for some of the project's settings. It has no instance, so only a domain function can change them."""
    initial = {name: getattr(project, name) for name in fields}
    form = forms.modelform_factory(Project, fields=fields, widgets=widgets)(posted(request), initial=initial)
    remember_what_was_shown(form)
    return form


def saved(request: HttpRequest, project: Project, form: forms.BaseForm, update: Callable[..., None]) -> bool:
    if form.is_valid():
        with errors_on(form):
            update(project, **changes_in(form))
            messages.success(request, "Saved." if form.has_changed() else "Nothing was changed.")
            return True
    project.refresh_from_db()
    return False


def number_in(values: Any, name: str) -> int:
    text = values.get(name, "")
    if not is_number(text):
        raise InputError("The form was incomplete. Reload the page and try again.")
    return int(text)


def chosen(rows: QuerySet[Row], values: Any, name: str) -> Row:
    """The row that a form names by its id."""
    row = rows.filter(pk=number_in(values, name)).first()
    if row is None:
        raise InputError(f"This project has no such {name}.")
    return row
