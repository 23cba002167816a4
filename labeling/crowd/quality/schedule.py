"""When a worker gets a HIT with a known answer: the tutorial, then the qualification test, then gold among the work."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac

from labeling.crowd.quality.marks import score_of
from labeling.crowd.quality.pausing import pause
from labeling.hits.kinds import RANKINGS, goal_of
from labeling.models import Assignment, Hit, Worker

Purpose, Status = Hit.Purpose, Assignment.Status
# Gold comes more often at first, so that a bad worker is found before they have cost much.
EARLY_HITS, EARLY_GOLD_EVERY = 9, 3
REMEMBERED_HITS = 200
FAILED_THE_TEST = "Failed the qualification test"


def check_due(worker: Worker) -> Hit | None:
    """The HIT that they should get instead of work. Whoever has just failed the test comes back paused."""
    project = worker.project
    if is_warming_up(worker):
        # "tutorial" sorts after "qualification".
        if hit := _not_yet_done(worker).filter(purpose__in=Hit.WARM_UPS).order_by("-purpose", "pk").first():
            return hit
        _mark_test(worker)
    return _gold_for(worker) if project.gold_hits and _is_gold_turn(worker) else None


def is_warming_up(worker: Worker) -> bool:
    project = worker.project
    return bool(project.tutorial_hits or project.qualification_hits) and not (worker.qualified or worker.hits_done)


def _not_yet_done(worker: Worker) -> QuerySet[Hit]:
    dealt_with = worker.assignments.filter(hit=OuterRef("pk")).exclude(status=Status.EXPIRED)
    return worker.project.hits.filter(~Exists(dealt_with), truth__isnull=False)


def _mark_test(worker: Worker) -> None:
    test = list(
        worker.assignments.filter(hit__purpose=Purpose.QUALIFICATION, hit__truth__isnull=False).select_related("hit")
    )
    score, needed = score_of(test), worker.project.pass_mark
    if score < needed:
        pause(worker, f"{FAILED_THE_TEST}: scored {score:.2f}, and the pass mark is {needed:.2f}.")
    else:
        Worker.objects.filter(pk=worker.pk).update(qualified=True)


def _is_gold_turn(worker: Worker) -> bool:
    """One turn in each stretch, at a place that the worker cannot work out."""
    done, every = worker.hits_done, worker.project.gold_every
    start, length = (0, min(every, EARLY_GOLD_EVERY)) if done < EARLY_HITS else (EARLY_HITS, every)
    stretch, place = divmod(done - start, length)
    return place == _secret_number(worker, f"{start} {stretch}") % length


def _gold_for(worker: Worker) -> Hit | None:
    pool = list(_not_yet_done(worker).filter(purpose=Purpose.GOLD))
    if pool and goal_of(worker.project) is RANKINGS:
        # A ranking's gold HIT is one of the real queries, and meeting it a second time would give it away.
        recent = worker.assignments.order_by("-pk").values_list("shown", flat=True)[:REMEMBERED_HITS]
        seen = {item for shown in recent for item in shown}
        pool = [hit for hit in pool if seen.isdisjoint(hit.items)]
    return min(pool, key=lambda hit: _secret_number(worker, f"HIT {hit.pk}"), default=None)


def _secret_number(worker: Worker, about: str) -> int:
    return int.from_bytes(salted_hmac("gold", f"{worker.pk} {about}", algorithm="sha256").digest()[:8])
