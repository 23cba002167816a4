"""The page behind a worker's link. Opening it stores nothing: the worker joins by pressing Start."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from labeling.crowd.quality.examples import Example, examples_of
from labeling.crowd.recruiting.entry import welcome
from labeling.hits.kinds import KINDS
from labeling.models import Project
from labeling.worker.cards import Card, cards_of, name_in
from labeling.worker.screens import whole_page
from labeling.worker.tasks import Task


@require_safe
def landing(request: HttpRequest, key: str) -> HttpResponse:
    project = Project.objects.filter(key=key).first()
    if project is None:
        return whole_page("not_found", 404)
    return work_page(project)


def work_page(project: Project, preview: str = "") -> HttpResponse:
    examples = [(example.same, _cards(project, example)) for example in examples_of(project)]
    return whole_page(
        "work", examples=examples, project=project, kind=KINDS[project.kind], welcome=welcome(project), preview=preview
    )


def _cards(project: Project, example: Example) -> list[Card]:
    task = Task(
        "", dict(zip("ab", example.cells(project.columns_with("shown")), strict=True)), None, example.items[0].block
    )
    return cards_of(task, [], name_in(task))
