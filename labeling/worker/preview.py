"""The worker's page with a sample HIT, for the requester. It reserves nothing and stores nothing."""

import random

from django.http import HttpRequest, HttpResponse

from labeling.hits.kinds import KINDS
from labeling.hits.supply import work_hits
from labeling.models import Assignment, Item, Project
from labeling.projects.life import check_launchable
from labeling.worker.pages import work_page
from labeling.worker.screens import task_screen
from labeling.worker.tasks import Task, task_of

# Blocks have no index, so a sample's block is looked for among this many neighbours only.
NEIGHBOURS = 5000
SAMPLED_HITS = 200


def preview_page(request: HttpRequest, project: Project) -> HttpResponse:
    """Each call shows another sample. The caller checks who may see it; `ConflictError` if there is nothing to show."""
    check_launchable(project)
    return work_page(project, preview=task_screen(project, sample_task(project)))


def sample_task(project: Project) -> Task:
    hits = list(work_hits(project).values_list("step", "items")[:SAMPLED_HITS])
    step, shown = random.choice(hits) if hits else (KINDS[project.kind].first_step(project), _sample(project))
    return task_of(project, step, Assignment(shown=shown))


def _sample(project: Project) -> list[int]:
    """Items of one block, as a HIT would hold them."""
    start = random.randrange(project.item_count)
    near = Item.visible(project).filter(number__range=(start - NEIGHBOURS // 2, start + NEIGHBOURS // 2))
    numbers = list(near.filter(block=near.get(number=start).block).values_list("number", flat=True))
    return random.sample(numbers, min(len(numbers), KINDS[project.kind].most_candidates or project.hit_size))
