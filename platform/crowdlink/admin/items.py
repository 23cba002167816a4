"""Finding one item, and correcting or erasing it."""

from functools import partial
from itertools import chain, islice

from django.contrib import messages
from django.http import HttpResponse

from crowdlink.admin.item_cards import short_name
from crowdlink.admin.pages import PageRequest, project_page, render_page, to_page
from crowdlink.admin.paging import page_of, search_text
from crowdlink.lifecycle.item_erasure import erase_item
from labeling.errors import ConflictError, InputError
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.items.corrections import correctable_columns, request_correction
from labeling.models import Item, Project
from labeling.projects.naming import name_of, with_ids
from labeling.projects.searching import search_items


@project_page("items/", "items", change=None)
def items(request: PageRequest, project: Project) -> HttpResponse:
    require_goal(project, ENTITIES)
    search = search_text(request)
    page = page_of(request, partial(_found, project, search))
    rows = [(item, name_of(project, item), short_name(project, item)) for item in page.rows]
    return render_page(
        request, project, "admin/items.html", "Items", tab="project", page=page, rows=rows, search=search
    )


def _found(project: Project, search: str, start: int, count: int) -> list[Item]:
    """First those with this id, also one that an import removed, so that it can be erased. Then any with the words."""
    if not search:
        return list(Item.visible(project).order_by("number")[start : start + count])
    versions = with_ids(project, Item.imported(project), [search]).order_by("number")
    latest = {item.external_id: item for item in versions}
    others = (item for item in search_items(project, Item.visible(project), search) if item.external_id not in latest)
    return list(islice(chain(latest.values(), others), start, start + count))


@project_page("items/<int:number>/", "item")
def item(request: PageRequest, project: Project, number: int) -> HttpResponse:
    require_goal(project, ENTITIES)
    found = Item.numbered(project, [number]).exclude(external_id="").first()
    if found is None:
        raise ConflictError("There is no such item, or it has been erased.")
    cells = [(column, found.data.get(column, "")) for column in correctable_columns(project, found)]
    if request.method != "POST":
        title = f"Item {name_of(project, found)}"
        return render_page(request, project, "admin/item.html", title, tab="project", item=found, cells=cells)
    if request.POST.get("action") == "erase":
        if not request.POST.get("sure"):
            raise InputError("Tick the box to confirm. Erasing cannot be undone.")
        erase_item(project, found)
        messages.success(request, "The item is erased. The results and the model are being worked out again.")
        return to_page("items", project)
    typed = {column: request.POST.get(f"cell:{place}", cell) for place, (column, cell) in enumerate(cells)}
    # A browser sends every line break as two characters.
    if changed := {
        column: typed[column].replace("\r\n", "\n") for column, cell in cells if _differ(typed[column], cell)
    }:
        request_correction(project, found, changed)
    messages.success(request, "The correction is being applied." if changed else "Nothing was changed.")
    return to_page("items", project)


def _differ(typed: str, cell: str) -> bool:
    return typed.splitlines() != cell.splitlines()
