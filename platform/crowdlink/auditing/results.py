"""Ending an audit. Its figures are worked out once, from its own answers and the verdicts stored with its sample."""

from dataclasses import asdict

import numpy as np
from django.db import transaction
from django.utils import timezone

from aggregation.maths.audit.intervals import measure
from aggregation.maths.audit.sampling import Sample
from crowdlink.auditing.requests import DRAW_JOB
from crowdlink.auditing.stored import sample_of
from crowdlink.pipeline.status import request_run
from labeling.errors import ConflictError
from labeling.hits import audit_slots, leases
from labeling.maths.arrays import Bools, Ints, pair_keys
from labeling.models import Assignment, Audit, Job
from labeling.projects import life
from labeling.runtime.protocol import Json

State, Status = Audit.State, Assignment.Status
EXAMPLES = 4
NO_VERDICT = -1


def settle_audits() -> None:
    for audit in Audit.objects.filter(state__in=Audit.UNFINISHED, project__deleted=False).defer("sample"):
        settled(audit)


def settled(audit: Audit) -> Audit:
    """The audit as it stands, ended if its last HIT has been dealt with."""
    if audit.state == State.OPEN and not audit_slots.awaited(audit).exists():
        _end(audit)
    elif audit.state == State.DRAWING:
        jobs = audit.project.jobs.filter(kind=DRAW_JOB, params__audit=audit.number)
        if not jobs.filter(state__in=Job.UNFINISHED).exists():
            _fail(audit, State.DRAWING, jobs.values_list("error", flat=True).last() or "The sample was not drawn.")
    return audit


def close_audit(audit: Audit) -> None:
    """End it with the answers so far. Its HITs come in random order, so those are a sample too, only a smaller one."""
    if audit.state not in Audit.UNFINISHED:
        raise ConflictError("This audit has ended already.")
    for lease in audit.turns.filter(status=Status.LEASED).select_related("hit"):
        leases.release(audit.project, lease)
    if answered(audit):
        _end(audit)
    else:
        _fail(audit, audit.state, "It was closed before anyone had answered.")


def answered(audit: Audit) -> int:
    return audit.turns.filter(status=Status.COUNTED).values("hit").distinct().count()


def _fail(audit: Audit, state: str, error: str) -> None:
    Audit.objects.filter(pk=audit.pk, state=state).update(state=State.FAILED, error=error, finished_at=timezone.now())
    audit.refresh_from_db()


def _end(audit: Audit) -> None:
    if not answered(audit):
        _fail(audit, State.OPEN, "Every HIT was skipped, so nothing was measured.")
        return
    ended = {"state": State.DONE, "result": _result(audit), "finished_at": timezone.now()}
    with transaction.atomic():
        if Audit.objects.filter(pk=audit.pk, state=State.OPEN).update(**ended):
            life.outdate_results(audit.project)
            request_run(audit.project)
    audit.refresh_from_db()


def _result(audit: Audit) -> Json:
    sample = sample_of(audit.sample)
    # A pause that was reversed can leave two answers to one HIT, and the earlier stands.
    turns = {turn.hit_id: turn for turn in audit.turns.filter(status=Status.COUNTED).order_by("-answered_at")}
    places = {pk: place for place, pk in enumerate(audit.hits.order_by("pk").values_list("pk", flat=True))}
    groups = {
        (places[pk], number): group
        for pk, turn in turns.items()
        for number, group in zip(turn.shown, (turn.answer or {})["groups"], strict=True)
        if group is not None
    }
    one, other = (
        np.array([groups.get(key, NO_VERDICT) for key in zip(sample.hit, side, strict=True)])
        for side in (sample.item, sample.other)
    )
    judged = (one != NO_VERDICT) & (other != NO_VERDICT)
    same = judged & (one == other)
    return asdict(measure(sample, same, judged)) | {
        "answers": len(turns),
        "seconds": round(sum(((t.answered_at or t.leased_at) - t.leased_at).total_seconds() for t in turns.values())),
        "items": len(np.unique(sample.item[judged])),
        "pairs": len(_distinct(sample, judged)),
        "unjudged": len(_distinct(sample, ~judged)),
        "unfindable": round(sample.unfindable),
        "false_merges": _errors(sample, judged & sample.together & ~same),
        "missed_matches": _errors(sample, same & ~sample.together),
    }


def _errors(sample: Sample, wrong: Bools) -> Json:
    rows = _distinct(sample, wrong)
    return {"found": len(rows), "examples": np.column_stack([sample.item, sample.other])[rows[:EXAMPLES]].tolist()}


def _distinct(sample: Sample, wanted: Bools) -> Ints:
    """The wanted rows, without the repeats of pairs that were drawn from both ends."""
    rows = np.flatnonzero(wanted)
    return np.sort(rows[np.unique(pair_keys(sample.item[rows], sample.other[rows]), return_index=True)[1]])
