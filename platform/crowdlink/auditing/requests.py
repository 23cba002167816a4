"""Asking for an audit."""

from django.db import transaction
from django.db.models import F, Max, Sum

from aggregation.models import Run
from aggregation.results import published_runs, required_run
from labeling.errors import ConflictError, InputError
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.models import Audit, Job, Project
from labeling.projects import life
from labeling.runtime.jobs.queue import enqueue
from labeling.runtime.protocol import Json

DRAW_JOB = "draw-audit"
USUAL_HITS, MOST_HITS = 40, 500
MOST_UNFINISHED = 10
OF_THE_RUN = ("items", "entities", "duplicates", "answers", "workers", "simulated_workers")


@transaction.atomic
def request_audit(project: Project, hits: int = USUAL_HITS, version: int | None = None) -> Audit:
    """Of the run with this version, or else the latest. Its link can be shared at once, while the sample is drawn."""
    require_goal(project, ENTITIES)
    if not 1 <= hits <= MOST_HITS:
        raise InputError(f"An audit has from 1 to {MOST_HITS} HITs. {USUAL_HITS} suit most projects.")
    if not project.columns_with("shown", "image"):
        raise ConflictError("The people who check would see nothing. Choose at least one column to show them.")
    life.lock(project)
    if project.audits.filter(state__in=Audit.UNFINISHED).count() >= MOST_UNFINISHED:
        raise ConflictError(f"{MOST_UNFINISHED} audits are open already. Finish or close one first.")
    run = required_run(project) if version is None else auditable_run(project, version)
    number = project.audits.aggregate(last=Max("number", default=0))["last"] + 1
    audit = project.audits.create(number=number, run=run.version or 0, about=_about(run), hit_count=hits)
    enqueue(DRAW_JOB, project, {"audit": number}, lane=Job.Lane.QUICK, serial=False)
    return audit


def auditable_run(project: Project, version: int) -> Run:
    if run := published_runs(project).filter(version=version, tables__name="entities").defer("report").first():
        return run
    raise ConflictError(f"The entities of version {version} are not kept. Check the latest version instead.")


def _about(run: Run) -> Json:
    project = run.project
    return {name: run.summary.get(name, 0) for name in OF_THE_RUN} | {
        "published_at": run.published_at and run.published_at.isoformat(),
        "columns": project.columns_with("shown", "image"),
        "cents": project.workers.aggregate(total=Sum(F("earned"), default=0))["total"],
    }
