"""The rules for golden records, and overruling one value."""

from itertools import permutations

from django.contrib import messages
from django.http import HttpResponse

from aggregation.browsing import CurrentEntities
from aggregation.results import required_run
from crowdlink.admin.pages import PageRequest, back, project_page, render_page, to_page
from labeling.contents.golden_rules import RULES, golden_columns
from labeling.errors import ConflictError, InputError, quoted
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.models import Project
from labeling.projects import life
from labeling.projects.access import Role
from labeling.projects.frames.items import roles_of
from labeling.projects.golden import overrule, rules_of
from labeling.projects.item_counts import source_names

WITH = "with:"
# Of more sources than this, only the first can be chosen here. REST takes any order.
MOST_ORDERED = 4


@project_page("golden/", "golden_rules")
def golden_rules(request: PageRequest, project: Project) -> HttpResponse:
    require_goal(project, ENTITIES)
    columns = golden_columns(roles_of(project))
    if request.method == "POST":
        chosen = {column: request.POST.get(f"rule:{place}", "commonest") for place, column in enumerate(columns)}
        life.update_project(project, golden_rules=_written(chosen))
        messages.success(request, "The rules are saved. They apply at once.")
        return to_page("golden_rules", project)
    current = {}
    for rule in rules_of(project):
        current[rule.columns[0]] = ":".join(filter(None, (rule.name, ",".join(rule.by))))
        current |= dict.fromkeys(rule.columns[1:], WITH + rule.columns[0])
    sources = sorted(source_names(project))
    rows = [(column, current[column], _choices(column, current[column], columns, sources)) for column in columns]
    return render_page(request, project, "admin/golden_rules.html", "Golden records", tab="entities", rows=rows)


@project_page("entities/item/<int:number>/golden/", "overrule", read=None, change=Role.REVIEWER)
def overrule_value(request: PageRequest, project: Project, number: int) -> HttpResponse:
    require_goal(project, ENTITIES)
    if (entity := CurrentEntities(required_run(project)).holding(number)) is None:
        raise ConflictError("The latest results have no entity with this item.")
    value = None if "reset" in request.POST else request.POST.get("value", "")
    overrule(project, entity.items, request.POST.get("column", ""), value)
    return back(request)


def _choices(column: str, current: str, columns: list[str], sources: list[str]) -> dict[str, dict[str, str]]:
    orders = permutations(sources, len(sources) - 1 if 1 < len(sources) <= MOST_ORDERED else 1)
    groups = {
        "By its values": {name: RULES[name] for name in ("commonest", "longest", "least", "greatest")},
        "By source": {f"source:{','.join(order)}": f"From {', or else '.join(order)}" for order in orders},
        "By a date": {f"latest:{name}": f"The latest by “{name}”" for name in columns},
        "Kept together": {WITH + name: f"From the same row as “{name}”" for name in columns if name != column},
    }
    return groups if any(current in group for group in groups.values()) else {"As it is": {current: current}} | groups


def _written(chosen: dict[str, str]) -> dict[str, str]:
    together = {column: [column] for column, rule in chosen.items() if not rule.startswith(WITH)}
    for column, rule in chosen.items():
        if column not in together:
            if (leader := rule.removeprefix(WITH)) not in together:
                raise InputError(f"{quoted(column)} goes with {quoted(leader)}, so that needs a rule of its own.")
            together[leader].append(column)
    return {
        ",".join(names): chosen[first] for first, names in together.items() if names[1:] or chosen[first] != "commonest"
    }
