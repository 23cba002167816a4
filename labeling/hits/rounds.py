"""Asking for the adaptive design's next round at the moment that it is wanted, which the sweep would notice later."""

import json

from labeling.models import Job, Project, Worker
from labeling.runtime.jobs.queue import enqueue
from labeling.runtime.statements import rows

PLAN_JOB = "plan"

_LAST_PLAN = f"""
    SELECT state, result, (SELECT SUM(counted) FROM {Worker._meta.db_table} WHERE project_id = %s)
    FROM {Job._meta.db_table} WHERE project_id = %s AND kind IN ('{PLAN_JOB}', 'launch') ORDER BY id DESC LIMIT 1
"""


def is_planning(project: Project) -> bool:
    """Whether more rounds may come."""
    return project.is_adaptive and project.state == Project.State.OPEN and not (project.planning_done or project.closed)


def is_spent(plan: dict[str, int], answers: int) -> bool:
    """Whether enough answers have come in to replace the round that a plan's result describes."""
    return "again_at" in plan and answers >= plan["again_at"]


def has_no_questions(project: Project) -> bool:
    """Whether the latest round found nothing to ask, so that only an answer can lead to more HITs."""
    last = rows(_LAST_PLAN, [project.pk, project.pk])
    return any(
        state == Job.State.DONE and not json.loads(result).get("new_answers_wanted") for state, result, _ in last
    )


def ask_for_round(project: Project, *, ran_out: bool = False) -> None:
    """After an answer, or when a worker has just run out of HITs."""
    if not is_planning(project):
        return
    for state, result, answers in rows(_LAST_PLAN, [project.pk, project.pk]):
        if state == Job.State.DONE and (ran_out or is_spent(json.loads(result), answers or 0)):
            enqueue(PLAN_JOB, project)
