"""Choosing which mistake is worse, with a preview of what each choice would change."""

from django.contrib import messages
from django.http import HttpResponse

from crowdlink.admin.item_cards import short_name
from crowdlink.admin.pages import PageRequest, back, project_page
from crowdlink.pipeline.status import request_run
from labeling.models import Item, Project
from labeling.projects import life
from labeling.runtime.protocol import Json


@project_page("results/prefer/", "prefer", read=None)
def choose(request: PageRequest, project: Project) -> HttpResponse:
    life.update_project(project, prefer=request.POST.get("prefer", ""))
    request_run(project)
    messages.success(request, "Saved. The results are being worked out again.")
    return back(request)


def preferences(project: Project, report: Json) -> list[tuple[str, str, Json | None]]:
    """Each choice with its label and, once the report is there, its preview, whose examples are given as text."""
    previews = {preview["prefer"]: preview for preview in report.get("preferences", [])}
    ids = [
        id_ for preview in previews.values() for pairs in preview["examples"].values() for pair in pairs for id_ in pair
    ]
    items = Item.visible(project).filter(Item.has_key(project, ids))
    names = {item.external_id: short_name(project, item) for item in items}
    for preview in previews.values():
        for pairs in preview["examples"].values():
            pairs[:] = [[names.get(id_, id_) for id_ in pair] for pair in pairs]
    return [(name, str(label), previews.get(name)) for name, label in Project.Prefer.choices]
