"""The page behind a worker's link. Opening it stores nothing: the worker joins by pressing Start."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from labeling.crowd.recruiting.entry import welcome
from labeling.hits.kinds import KINDS
from labeling.models import Project
from labeling.worker.screens import whole_page


@require_safe
def landing(request: HttpRequest, key: str) -> HttpResponse:
    project = Project.objects.filter(key=key).first()
    if project is None:
        return whole_page("not_found", 404)
    return work_page(project)


def work_page(project: Project, preview: str = "") -> HttpResponse:
    return whole_page("work", project=project, kind=KINDS[project.kind], welcome=welcome(project), preview=preview)
