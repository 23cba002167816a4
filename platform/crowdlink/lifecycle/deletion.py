"""Deleting a project. It vanishes at once, and its rows go in batches so that other projects' workers never wait."""

from django.db import transaction

from aggregation.models import Entity, QueryRanking
from labeling.crowd.pay.earnings import money
from labeling.crowd.pay.ledger import total_owed
from labeling.crowd.recruiting import studies
from labeling.errors import ConflictError
from labeling.models import Chunk, Item, Job, Payment, Project
from labeling.projects import life
from labeling.projects.searching import unindex
from labeling.runtime.bulk import BATCH_ROWS, delete_in_batches
from labeling.runtime.jobs.attempts import Attempt, job_handler, run_job
from labeling.runtime.jobs.queue import enqueue
from labeling.secrets import new_link_key


def delete_project(project: Project, unpaid: int = 0) -> None:
    """A small project is gone when this returns, and a large one once a job worker has seen to it.

    If workers are owed anything, `unpaid` must name that amount in cents.
    """
    studies.notice_published_drafts(project)
    with transaction.atomic():
        # A job that is publishing holds its own row and then wants the project's.
        list(project.jobs.filter(state=Job.State.RUNNING).select_for_update())
        life.lock(project)
        _check_no_money_is_moving(project)
        if (owed := total_owed(project)) and owed != unpaid:
            raise ConflictError(
                f"Workers are still owed {money(project, owed)}, and the record of it would be lost. "
                f"Pay them first, or confirm that {owed} cents stay unpaid."
            )
        Project.objects.filter(pk=project.pk).update(deleted=True, key=new_link_key())
        # A job that is running stops at its next write.
        project.jobs.all().delete()
        job = enqueue("delete-project", project)
    if project.item_count + life.answer_count(project) <= BATCH_ROWS:
        run_job(job.pk)


@job_handler("delete-project")
def delete_rows(attempt: Attempt) -> None:
    project = attempt.project
    unindex(project)
    for rows in (
        project.assignments.all(),
        project.hits.all(),
        Item.objects.filter(project=project),
        Entity.objects.filter(run__project=project),
        QueryRanking.objects.filter(run__project=project),
        Chunk.objects.filter(file__project=project),
    ):
        delete_in_batches(rows)
    project.delete()


def _check_no_money_is_moving(project: Project) -> None:
    if studies.live_studies(project).exists():
        raise ConflictError("The project's Prolific study is still recruiting, or only paused. Stop it first.")
    if Payment.objects.filter(payout__project=project, state=Payment.State.QUEUED).exists():
        raise ConflictError("Payments to workers are under way. Wait until they have gone through.")
