"""Replacing a draft's items. Whatever was only worked out from the old ones goes with them."""

from django.db.models import F
from django.utils import timezone

from labeling.crowd.quality.checks import replace_checks
from labeling.errors import ConflictError
from labeling.models import Job, Project
from labeling.runtime.jobs.attempts import Attempt

UPLOADED = ("gold", "answers", "pairs", "scores")


def check_replaceable(project: Project) -> None:
    built_on = (project.decisions.all(), project.audits.all(), project.files.filter(kept=True, holds__in=UPLOADED))
    if project.state != Project.State.DRAFT or any(rows.exists() for rows in built_on):
        raise ConflictError("Items can be replaced only before launch, gold, answers and review. Start a new project.")


def clear_items(attempt: Attempt) -> None:
    project = attempt.project
    with attempt.holding():
        # Such a run has read the old items, and must not publish.
        runs = project.jobs.filter(lane=Job.Lane.SLOW, state__in=Job.UNFINISHED, pk__lt=attempt.job.pk)
        runs.update(state=Job.State.FAILED, error="The items were replaced meanwhile.", finished_at=timezone.now())
        replace_checks(project, [])
        project.runs.all().delete()
        project.files.filter(kept=True).delete()
        emptied = {"item_count": 0, "gone_count": 0, "columns": [], "origins": [], "golden_rules": {}}
        Project.objects.filter(pk=project.pk).update(**emptied, edition=F("edition") + 1)
        project.refresh_from_db()
