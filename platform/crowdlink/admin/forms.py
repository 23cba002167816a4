"""What the admin's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from django import forms
from django.http import HttpRequest, QueryDict

from labeling.errors import ConflictError, InputError

FORMS_REMEMBERED = 20


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: None, unless the form was sent."""
    return request.POST if request.method == "POST" else None


def remember_what_was_shown(form: forms.BaseForm) -> None:
    """Make `changed_data` what was edited on the page, so that an older tab undoes nothing that was saved since."""
    remembered = not form.is_bound or any(name.startswith("initial-") for name in form.data)
    for field in form.fields.values():
        field.show_hidden_initial = remembered


def changes_in(form: forms.BaseForm) -> dict[str, Any]:
    return {name: form.cleaned_data[name] for name in form.changed_data}


def refuse_repeat(request: HttpRequest, made: str) -> None:
    """For a form that makes something each time: a reload sends it again. Each page masks its CSRF token afresh."""
    if mark := request.POST.get("csrfmiddlewaretoken"):
        mark, sent = f"{request.path} {mark}", request.session.get("sent", [])
        if mark in sent:
            raise ConflictError(f"This form was sent already, so no second {made} was made.")
        request.session["sent"] = [mark, *sent[:FORMS_REMEMBERED]]


def uploaded(request: HttpRequest, name: str) -> IO[bytes]:
    if name not in request.FILES:
        raise InputError("Choose a file to upload.")
    return cast(IO[bytes], request.FILES[name])


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a domain function's refusal on the form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))
