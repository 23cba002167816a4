"""The jobs that make HITs: the launch, and each later round."""

from crowdlink.pipeline import due
from crowdlink.pipeline.holding import hold_implausible
from labeling.errors import InputError
from labeling.hits import supply
from labeling.hits.overlap import apply_overlap
from labeling.hits.reserve import set_reserve
from labeling.hits.rounds import PLAN_JOB
from labeling.hits.stranded import bring_back_stranded
from labeling.models import Job, Project
from labeling.projects import life
from labeling.runtime.bulk import BATCH_ROWS
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue_once
from labeling.worker.model_jobs import queue_work
from learning.designs import next_plan
from learning.inputs import Inputs
from learning.models import Round


@job_handler(life.LAUNCH_JOB)
def launch(attempt: Attempt) -> None:
    life.check_launchable(attempt.project)
    if attempt.project.state == Project.State.FINISHED:
        with attempt.holding():
            bring_back_stranded(attempt.project)
    supply.clear_draft(attempt.project)
    try:
        _plan(attempt, opening=True)
    except (InputError, RuntimeError):
        supply.clear_draft(attempt.project)
        raise


@job_handler(PLAN_JOB)
def plan(attempt: Attempt) -> None:
    _plan(attempt, opening=False)


def _plan(attempt: Attempt, *, opening: bool) -> None:
    project = attempt.project
    seen = due.seen_by_plan(project)
    attempt.remember(seen=seen)
    planned_for = _settings(project)
    inputs = Inputs(project, attempt.progress)
    made = next_plan(inputs)
    if hold_implausible(attempt, inputs):
        _plan(attempt, opening=opening)
        return
    if made.reserve is not None:
        set_reserve(project, made.reserve)
    if project.state == Project.State.DRAFT and made.new_slots > BATCH_ROWS:
        made.store_ahead(project, attempt.holding)
    with attempt.publishing():
        life.lock(project)
        if project.state == Project.State.DRAFT and _settings(project) != planned_for:
            raise RuntimeError("The settings changed while the HITs were being made.")
        made.store(project)
        if project.workers_per_hit != seen["workers_per_hit"]:
            apply_overlap(project)
        project.planned_items = seen["item_count"]
        # If the project changed meanwhile, the plan was made for another, and its last word does not hold.
        project.planning_done = made.done and _settings(project) == planned_for
        project.save(update_fields=["planned_items", "planning_done"])
        if opening:
            life.open_(project)
        if made.estimated_quality is not None or made.quality:
            # Rounds that saw more answers rested on some that no longer count.
            project.rounds.filter(answers__gte=seen["answers"]).delete()
            Round.objects.create(
                project=project,
                answers=seen["answers"],
                new_slots=made.new_slots,
                estimated_quality=made.estimated_quality,
                quality=made.quality,
            )
        after = {"planning_done": project.planning_done, "drained": seen["drained"] and not made.new_slots}
        attempt.remember(seen=seen | after)
        attempt.result = {
            "new_answers_wanted": made.new_slots,
            "open_hits": supply.open_hits(project).count(),
            "notes": made.notes,
        } | ({} if made.again_at is None else {"again_at": made.again_at})
        # There may be one for each answer, and only the latest says anything.
        project.jobs.filter(kind=PLAN_JOB, state=Job.State.DONE, pk__lt=attempt.job.pk).delete()
        queue_work(project)
    # What came in meanwhile could ask for no round, since this one was under way.
    if project.state == Project.State.OPEN and due.plan_due(project):
        enqueue_once(PLAN_JOB, project)


def _settings(project: Project) -> list[object]:
    names = life.FIXED_AT_LAUNCH | life.FIXED_AT_LAUNCH_IF_RANDOM | life.CHANGE_THE_PLAN
    return [getattr(project, name) for name in ["revision", *sorted(names)]]
