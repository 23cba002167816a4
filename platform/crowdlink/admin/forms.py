"""What the admin's forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from django import forms
from django.http import HttpRequest, QueryDict

from labeling.errors import InputError


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: None, unless the form was sent."""
    return request.POST if request.method == "POST" else None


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
