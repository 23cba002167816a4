"""Searching the entities or rankings, and looking at one."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from django.template.response import TemplateResponse

from aggregation.browsing import CurrentEntities, as_decided, search_rankings
from aggregation.results import latest_run, required_run
from crowdlink.admin import cases
from crowdlink.admin.item_cards import items_by_number, short_name
from crowdlink.admin.pages import PageRequest, project_page, render_page
from crowdlink.admin.paging import page_of, search_text, whole_number
from crowdlink.charts import step_chart
from crowdlink.pipeline.golden import golden_record
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of, require_goal
from labeling.models import Item, Project
from labeling.projects.naming import names_by_number
from learning.explaining import chance_of, reasons_for

NAMED_IN_LIST = 3
MERGE_OFFERS = 8
MOST_EXPLAINED = 10


@project_page("entities/", "entities", change=None)
def entities(request: PageRequest, project: Project) -> HttpResponse:
    require_goal(project, ENTITIES)
    run, search, doubtful = latest_run(project), search_text(request), request.GET.get("order") == "doubt"
    page = run and page_of(request, partial(CurrentEntities(run).search, search, doubtful_first=doubtful))
    listed = page.rows if page else []
    items = items_by_number(project, [number for entity in listed for number in entity.items[:NAMED_IN_LIST]])
    rows = [
        (entity, items[entity.items[0]], [short_name(project, items[n]) for n in entity.items[:NAMED_IN_LIST]])
        for entity in listed
    ]
    context: dict[str, Any] = {"run": run, "page": page, "rows": rows, "search": search, "doubtful": doubtful}
    return render_page(request, project, "admin/entities.html", "Entities", **context)


# An entity is addressed by any one of its items, so the address outlives merges, splits and runs.
@project_page("entities/item/<int:number>/", "entity", change=None)
def entity(request: PageRequest, project: Project, number: int) -> HttpResponse:
    require_goal(project, ENTITIES)
    current, search = CurrentEntities(required_run(project)), search_text(request)
    if number >= project.item_count or (found := current.holding(number)) is None:
        raise ConflictError("The latest results have no entity with this item.")
    others = current.mergeable_with(found, search)[:MERGE_OFFERS] if search else []
    firsts = items_by_number(project, [other.items[0] for other in others])
    return render_page(
        request,
        project,
        "admin/entity.html",
        f"Entity {found.key}",
        tab="entities",
        search=search,
        last=cases.last_decision(project, request.user),
        golden=golden_record(project, found),
        others=[(other, short_name(project, firsts[other.items[0]])) for other in others],
        **cases.entity_case(project, found),
    )


@project_page("reasons/", "reasons", change=None)
def reasons(request: PageRequest, project: Project) -> HttpResponse:
    """A part of a page, fetched apart from it since the model may first have to be loaded."""
    numbers = list(dict.fromkeys(map(whole_number, request.GET.get("items", "").split(","))))[:MOST_EXPLAINED]
    try:
        found = reasons_for(project, numbers) if goal_of(project) is ENTITIES else {}
    except ConflictError:
        found = {}
    ids = names_by_number(project, numbers)
    rows = [
        (ids[number], chance_of(why), step_chart(why, title="The reasons", total="Score", x_label="Log odds"))
        for number in numbers
        if (why := found.get(number))
    ]
    return TemplateResponse(request, "admin/review/reasons.html", {"first": ids.get(numbers[0]), "rows": rows})


@project_page("rankings/", "rankings", change=None)
def rankings(request: PageRequest, project: Project) -> HttpResponse:
    require_goal(project, RANKINGS)
    run, search = latest_run(project), search_text(request)
    page = run and page_of(request, partial(search_rankings, run, search))
    listed = page.rows if page else []
    items = items_by_number(project, [number for ranking in listed for number in ranking.items[:NAMED_IN_LIST]])
    rows = [(ranking, [items[number] for number in ranking.items[:NAMED_IN_LIST]]) for ranking in listed]
    return render_page(
        request, project, "admin/rankings.html", "Rankings", run=run, page=page, rows=rows, search=search
    )


@project_page("rankings/item/<int:number>/", "ranking", change=None)
def ranking(request: PageRequest, project: Project, number: int) -> HttpResponse:
    run, query = required_run(project), Item.visible(project).filter(number=number).values("block")
    if not (found := as_decided(run, run.rankings.filter(query__in=query)[:1])):
        raise ConflictError("The latest results have no ranking with this candidate.")
    context = cases.ranking_case(project, found[0]) | {"last": cases.last_decision(project, request.user)}
    return render_page(request, project, "admin/ranking.html", "Ranking", tab="rankings", **context)
