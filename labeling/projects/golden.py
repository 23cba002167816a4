"""A project's rules for its golden records, and the values that reviewers have chosen in their place."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from django.db import transaction

from labeling.contents.golden_rules import Rule, golden_columns, golden_rules
from labeling.errors import InputError, listed, quoted
from labeling.models import Item, Project
from labeling.projects.frames.items import roles_of
from labeling.projects.naming import cells_of
from labeling.tables import limits
from labeling.tables.table import column_key


def rules_of(project: Project) -> list[Rule]:
    """Without any that no longer fits, because a later source has changed how the columns are read."""
    fitting: dict[str, str] = {}
    for columns, rule in project.golden_rules.items():
        with suppress(InputError):
            golden_rules(fitting | {columns: rule}, roles_of(project))
            fitting[columns] = rule
    return golden_rules(fitting, roles_of(project))


def overrules_of(project: Project, items: Iterable[Item] | None = None) -> list[tuple[str, str, str]]:
    """The item's key, the column and the value: of these items, or of all."""
    items = Item.visible(project).filter(overrules__isnull=False) if items is None else items
    return [(item.external_id, name, value) for item in items for name, value in (item.overrules or {}).items()]


@transaction.atomic
def overrule(project: Project, numbers: Collection[int], column: str, value: str | None) -> None:
    """Choose a value for the entity of these items. With None, the rule chooses again.

    The choice is kept with the item that has the value, or else with the first, and follows it through later runs.
    """
    known = {column_key(name): name for name in golden_columns(roles_of(project))}
    if (name := known.get(column_key(column))) is None:
        raise InputError(f"Golden records have no column {quoted(column)}. They have {listed(list(known.values()))}.")
    if value is not None and len(value := value.replace("\0", "").strip()) > limits.CELL_CHARACTERS:
        raise limits.cell_too_long(1)
    items = list(Item.numbered(project, numbers).filter(gone=False).order_by("number").select_for_update())
    holders = [item for item in items if cells_of(project, item.data)[name].strip() == value] or items
    for item in items:
        chosen = {other: kept for other, kept in (item.overrules or {}).items() if other != name}
        if value is not None and item is holders[0]:
            chosen[name] = value
        if chosen != (item.overrules or {}):
            Item.objects.filter(pk=item.pk).update(overrules=chosen or None)
