"""Single items as users name and read them: by their own id and source, with corresponding columns as one."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, Trim

from labeling.contents.joins import joined_row
from labeling.contents.roster import own_id, qualified
from labeling.errors import InputError, listed, quoted
from labeling.models import Item, Project
from labeling.projects.frames.items import roles_of
from labeling.projects.item_counts import source_names


class Name(NamedTuple):
    id: str
    source: str
    """Blank where the project has one source."""

    def __str__(self) -> str:
        return f"{self.id} ({self.source})" if self.source else self.id


def cells_of(project: Project, data: Mapping[str, str]) -> dict[str, str]:
    return joined_row(data, roles_of(project))


def name_of(project: Project, item: Item) -> Name:
    said = [cells_of(project, item.data)[column].strip() for column in project.columns_with("source")]
    file = project.origins[item.origin]["name"] if len(project.origins) > 1 and item.external_id else ""
    return Name(own_id(item.external_id), "".join(said) or file)


def names_by_number(project: Project, numbers: Iterable[int]) -> dict[int, Name]:
    return {item.number: name_of(project, item) for item in Item.numbered(project, numbers)}


def with_ids(
    project: Project, items: QuerySet[Item], ids: Iterable[str], sources: Iterable[str] = ()
) -> QuerySet[Item]:
    """Those that have one of these ids, in any source or, among any others, in these."""
    wanted, named = set(ids), set(sources) - {""} or source_names(project)
    return items.filter(Item.has_key(project, wanted | {qualified(id_, source) for id_ in wanted for source in named}))


def in_source(project: Project, items: QuerySet[Item], source: str) -> QuerySet[Item]:
    by_file = Q(origin__in=[place for place, origin in enumerate(project.origins) if origin["name"] == source])
    for column in project.columns_with("source"):
        items = items.alias(said=Coalesce(Trim(KeyTextTransform(column, "data")), Value(""), output_field=TextField()))
        return items.filter(Q(said=source) | (Q(said="") & by_file))
    return items.filter(by_file)


def find_items(project: Project, items: QuerySet[Item], names: Iterable[Name]) -> dict[Name, Item]:
    """Those that there are. A source may be left out where one item alone has the id."""
    wanted, holders = set(names), dict[str, dict[str, Item]]()
    alone = project.origins[0]["name"] if len(project.origins) == 1 else ""
    for is_named in (True, False):
        some = [name for name in wanted if bool(name.source) == is_named]
        ids, sources = {name.id for name in some}, {name.source for name in some}
        for item in with_ids(project, items, ids, sources).order_by("number") if some else ():
            name = name_of(project, item)
            holders.setdefault(name.id, {})[name.source or alone] = item
    found = {}
    for name in wanted:
        by_source = holders.get(name.id, {})
        if not name.source and len(by_source) > 1:
            raise InputError(f"The sources {listed(sorted(by_source))} all have the id {quoted(name.id)}. Say which.")
        if holder := by_source.get(name.source) if name.source else next(iter(by_source.values()), None):
            found[name] = holder
    return found
