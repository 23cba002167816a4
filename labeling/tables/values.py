"""A typed value as text. Imports no library, so that the process that reads a sheet starts quickly."""

import datetime
import json
import math


def as_text(value: object) -> str:
    """A value from a typed format, as someone would have typed it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e21:
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time() and not value.tzinfo:
            return value.date().isoformat()
        case list() | tuple() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
        case bytes():
            return value.decode(errors="replace")
    return str(value)
