"""The job that makes tutorial, qualification and gold HITs from uploaded truth or from the reviewers' decisions."""

import random
from collections.abc import Iterator
from itertools import chain, cycle, islice

import polars as pl

from aggregation.review import standing
from aggregation.screening.known import known_entities, known_rankings
from labeling.crowd.quality.checks import CHECKS_JOB, PURPOSES, Check, checks_of, replace_checks
from labeling.crowd.quality.examples import example_items
from labeling.crowd.quality.marks import places_of
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.maths.known_answers import Groups, compose, look_alikes, share_out
from labeling.models import Hit, Item, Job, Project
from labeling.projects.frames.items import ids_and_blocks
from labeling.projects.naming import cells_of
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue

Purpose = Hit.Purpose
TUTORIAL_SIZE = 5
# Filler is sought among this many items, by the start of their text.
SEARCHED_ITEMS, SEARCHED_CHARACTERS = 500, 300
TRIES_PER_HIT = 3
NOTHING_KNOWN = {
    "truth": "Upload gold first, or give a column the role of truth.",
    "review": "Confirm or correct some results in the review queue first.",
}


def stale_request(project: Project) -> Job | None:
    """The last request for checks, if what they were made from has since been corrected or changed."""
    if not (project.tutorial_hits or project.qualification_hits or project.gold_hits):
        return None
    last = project.jobs.filter(kind=CHECKS_JOB).order_by("pk").last()
    if last is None or last.state in Job.UNFINISHED:
        return None
    basis = _basis(project, last.params["source"])
    return last if last.params.get("basis", basis) != basis or _overruled(project, last) else None


def remake_checks(project: Project) -> None:
    if last := stale_request(project):
        enqueue(CHECKS_JOB, project, {"source": last.params["source"], "wanted": last.params["wanted"], "again": True})


def _overruled(project: Project, request: Job) -> bool:
    """Whether a later decision rules on two items of which a check claims to know."""
    if request.params["source"] != "review":
        return False
    later = list(standing(project).filter(created_at__gt=request.created_at).values_list("groups", flat=True))
    known = [places_of(hit).keys() for hit in checks_of(project)] if later else []
    used = set(chain(*known))
    touched = (used.intersection(chain(*groups)) for groups in later)
    return any(len(items & ruled) > 1 for ruled in touched if ruled for items in known)


def _basis(project: Project, source: str) -> list[object]:
    if source == "review":
        known: list[object] = [project.decisions.exclude(undone_at=None).count()]
    else:
        known = [*storage.kept_files(project, "gold").values_list("pk", flat=True), *project.columns_with("truth")]
    return [project.hit_size, project.first_order, *known, *project.examples]


@job_handler(CHECKS_JOB)
def make_checks(attempt: Attempt) -> None:
    project, source = attempt.project, attempt.params["source"]
    attempt.remember(basis=_basis(project, source))
    wanted = {purpose: attempt.params["wanted"][purpose] for purpose in PURPOSES}
    make = {ENTITIES: _grouping_checks, RANKINGS: _ranking_checks}[goal_of(project)]
    rng = random.Random(project.seed)
    checks = make(project, ids_and_blocks(project), source, wanted, rng) if any(wanted.values()) else []
    made = {purpose: sum(check.purpose == purpose for check in checks) for purpose in PURPOSES}
    lacking = [purpose for purpose in PURPOSES if wanted[purpose] and not made[purpose]]
    # Checks whose truth was taken back must go, even if nothing can take their place.
    if lacking and not attempt.params.get("again"):
        raise ConflictError(f"Too few answers are known to make a {lacking[0]} HIT. {NOTHING_KNOWN[source]}")
    with attempt.publishing():
        replace_checks(project, checks)
        notes = [] if made == wanted else ["Too few answers are known to make as many HITs as you asked for."]
        attempt.result = {**made, "notes": notes}


def _ranking_checks(
    project: Project, ids: pl.DataFrame, source: str, wanted: dict[str, int], rng: random.Random
) -> list[Check]:
    """Each is one of the real queries, with all its candidates."""
    queries = known_rankings(project, ids, source)
    rng.shuffle(queries)
    checks = []
    for purpose, count in sorted(share_out(wanted, len(queries)).items(), reverse=True):
        # Feedback must place every candidate.
        fitting = (
            query for query in queries if purpose != Purpose.TUTORIAL or sum(map(len, query[1])) == len(query[0])
        )
        for query in list(islice(fitting, count)):
            queries.remove(query)
            checks.append(Check(purpose, *query))
    return checks


def _grouping_checks(
    project: Project, ids: pl.DataFrame, source: str, wanted: dict[str, int], rng: random.Random
) -> list[Check]:
    shown = example_items(project)
    unshown = (
        [[i for i in group if i not in shown] for group in case] for case in known_entities(project, ids, source, rng)
    )
    cases = list(
        islice((list(filter(None, case)) for case in unshown if case[0]), TRIES_PER_HIT * sum(wanted.values()))
    )
    checks: list[Check] = []
    turns = cycle(cases)
    for purpose, count in wanted.items():
        size = min(TUTORIAL_SIZE, project.hit_size) if purpose == Purpose.TUTORIAL else project.hit_size
        truths = _new_truths(project, islice(turns, TRIES_PER_HIT * count), size, checks, rng)
        for truth in islice(truths, count):
            known = [item for group in truth for item in group]
            # A gold HIT that was smaller than the others would stand out.
            filler = _filler(project, ids, known, size, rng) if purpose == Purpose.GOLD else []
            checks.append(Check(purpose, sorted(known + filler), truth))
    return checks


def _new_truths(
    project: Project, cases: Iterator[Groups], size: int, made: list[Check], rng: random.Random
) -> Iterator[Groups]:
    for groups in cases:
        case = [rng.sample(group, min(len(group), size)) for group in groups]
        truth = compose(case, _texts(project, [item for group in case for item in group]), size, rng)
        if sum(map(len, truth)) > 1 and all(truth != check.truth for check in made):
            yield truth


def _filler(project: Project, ids: pl.DataFrame, known: list[int], size: int, rng: random.Random) -> list[int]:
    if len(known) >= size:
        return []
    block = ids.filter(~pl.col("number").is_in(known), block=ids.filter(number=known[0])["block"][0])["number"]
    among = block.sample(min(len(block), SEARCHED_ITEMS), seed=rng.getrandbits(32)).to_list()
    return look_alikes(known[0], among, _texts(project, [known[0], *among]), size - len(known), rng)


def _texts(project: Project, numbers: list[int]) -> dict[int, str]:
    columns = project.columns_with("shown")
    rows = Item.numbered(project, numbers).values_list("number", "data")
    return {
        number: " ".join(map(cells_of(project, data).__getitem__, columns))[:SEARCHED_CHARACTERS].lower()
        for number, data in rows
    }
