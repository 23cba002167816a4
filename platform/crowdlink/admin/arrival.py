"""The part of the check page that says which source a file of items is, and what it does to the rows there."""

from typing import Any

from django.utils.http import urlencode

from labeling.errors import InputError, quoted
from labeling.items.imports.arrival import MODES, unused_source_name
from labeling.items.imports.uploads import Preview
from labeling.models import Project
from labeling.projects.frames.items import layout_of

Link = tuple[str, str, bool]
"""A label, an address, and whether it is the present choice."""


def proposed(options: dict[str, Any], preview: Preview) -> dict[str, Any]:
    """The options with what was left open filled in. More rows of a source are taken for a newer export of it."""
    is_stacked = "source" in preview.roles.values() and not options["source"]
    return options | {
        "source": "" if is_stacked and preview.is_new_source else preview.source,
        "mode": "add" if preview.is_new_source else options["mode"] or "update",
    }


def arrival_links(project: Project, file_name: str, options: dict[str, Any]) -> dict[str, list[Link]]:
    def link(label: str, **changed: str) -> Link:
        query = urlencode({name: value for name, value in (options | changed).items() if value})
        return label, f"?{query}", all(options[name] == value for name, value in changed.items() if value)

    names = [] if options["replace"] else [origin.name for origin in layout_of(project).origins]
    if not names:
        return {}
    new = options["source"] if options["source"] not in ("", *names) else unused_source_name(file_name, names)
    sources = [link("A new source", source=new, mode=""), *(link(f"More of {name}", source=name) for name in names)]
    modes = [link(label, mode=mode) for mode, label in MODES.items()] if options["source"] in names else []
    return {"source_links": sources, "mode_links": modes}


def check_unused(project: Project, source: str) -> None:
    if source in [origin.name for origin in layout_of(project).origins]:
        raise InputError(f"There is a source {quoted(source)} already. Choose another name, or “More of” it.")
