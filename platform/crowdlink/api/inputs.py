"""Reading a call's input, alike from JSON, a form or the query string. What is not understood is refused by name."""

from collections.abc import Iterator
from typing import Any

from django.http import QueryDict
from rest_framework import serializers as s

from crowdlink.api.views import JSON_DEPTH
from labeling.errors import InputError, quoted
from labeling.runtime.protocol import Json, is_text, json_object

MOST_PROBLEMS = 5
LARGEST_NUMBER = 2**53
# The framework would make text of a number, and a yes of "on". JSON has types, so a wrong one is a mistake.
JSON_TYPES: list[tuple[Any, tuple[type, ...], str]] = [
    (s.BooleanField, (bool,), "true or false"),
    (s.IntegerField | s.FloatField, (int, float), "a number"),
    (s.CharField | s.ChoiceField, (str,), "text"),
]


class Nothing(s.Serializer):
    pass


def read_input(takes: type[s.Serializer], data: QueryDict | Json, *, partial: bool = False) -> Json:
    shape = takes()
    given = _from_form(shape, data) if isinstance(data, QueryDict) else data
    problems = list(_misfits(shape, given, "", typed=given is data))
    serializer = takes(data=given, partial=partial)
    if not problems and serializer.is_valid():
        return dict(serializer.validated_data)
    raise InputError(" ".join((problems or list(_sentences(serializer.errors, "")))[:MOST_PROBLEMS]))


def _from_form(shape: s.Serializer, form: QueryDict) -> Json:
    """A list is a repeated field, and an object is JSON in a field. Hyphens will do, as on the command line."""
    given: Json = {}
    for spelt, values in form.lists():
        name = spelt.replace("-", "_")
        field = shape.fields.get(name)
        if isinstance(field, s.ListField):
            given.setdefault(name, []).extend(value for value in values if value != "")
        elif len(values) > 1 or name in given:
            raise InputError(f"{quoted(name)} is given more than once.")
        elif isinstance(field, s.DictField) and isinstance(values[0], str):
            given[name] = json_object(values[0], JSON_DEPTH, name)
        else:
            given[name] = None if values == [""] and field is not None and field.allow_null else values[0]
    return given


def _misfits(field: Any, value: Any, path: str, typed: bool) -> Iterator[str]:
    """What the framework lets pass: unknown fields, values of another JSON type, and keys that are not text."""
    if isinstance(value, dict) and isinstance(field, s.Serializer):
        known = {name: part for name, part in field.fields.items() if not part.read_only}
        if unknown := [quoted(name) for name in value if name not in known][:MOST_PROBLEMS]:
            yield f"Unknown here: {', '.join(unknown)}. {path or 'This call'} takes {', '.join(known) or 'nothing'}."
        for name in known.keys() & value.keys():
            yield from _misfits(known[name], value[name], _joined(path, name), typed)
    elif isinstance(value, dict) and isinstance(field, s.DictField):
        if not all(map(is_text, value)):
            yield f"{path}: A key holds a character that is not text."
        for name, part in value.items():
            yield from _misfits(field.child, part, _joined(path, name), typed)
    elif isinstance(field, s.ListField | s.ListSerializer):
        if not isinstance(value, list):
            yield f"{path}: Give a list."
        for place, part in enumerate(value if isinstance(value, list) else ()):
            yield from _misfits(field.child, part, _joined(path, place), typed)
    elif typed and value is not None:
        for kind, types, wanted in JSON_TYPES:
            if isinstance(field, kind) and type(value) not in types:
                yield f"{path}: Give {wanted}."


def _sentences(errors: Any, path: str) -> Iterator[str]:
    if isinstance(errors, str):
        yield f"{path}: {errors[:300]}" if path else errors
    elif isinstance(errors, dict):
        for name, part in errors.items():
            yield from _sentences(part, path if name == "non_field_errors" else _joined(path, name))
    else:
        for place, part in enumerate(errors):
            yield from _sentences(part, path if isinstance(part, str) else _joined(path, place))


def _joined(path: str, part: str | int) -> str:
    return f"{path}[{part}]" if isinstance(part, int) else f"{path}.{part[:100]}".lstrip(".")
