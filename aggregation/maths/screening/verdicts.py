"""From the cases against workers to verdicts, with the limits that keep a project staffed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

LEAST_CROWD = 4
LEAST_ANSWERS = 3


@dataclass(frozen=True)
class Case:
    """Grounds for pausing a worker. `strength` is 1 at the point where they suffice."""

    worker: str
    strength: float
    reason: str


@dataclass(frozen=True)
class Verdict:
    worker: str
    pause: bool
    reason: str
    """For the requester; empty unless `pause`."""
    flags: tuple[str, ...]
    """What is odd but no reason to pause."""


@dataclass(frozen=True)
class Screening:
    verdicts: tuple[Verdict, ...]
    """One for each worker with an answer, by name."""
    notes: tuple[str, ...] = ()


def decide(
    answers: dict[str, int], cases: Iterable[Case], flags: Iterable[tuple[str, str]], paused: Collection[str]
) -> Screening:
    """Pause on the strongest cases first: nobody in a small crowd, and never more than half of any crowd."""
    reasons: dict[str, str] = {}
    for case in sorted(cases, key=lambda case: -case.strength):
        if case.strength >= 1 and answers[case.worker] >= LEAST_ANSWERS:
            reasons.setdefault(case.worker, case.reason)
    already = set(paused)
    crowd = len(already.union(answers))
    room = max(crowd // 2 - len(already), 0) if crowd >= LEAST_CROWD else 0
    spared = set([worker for worker in reasons if worker not in already][room:])
    flagged: dict[str, list[str]] = {worker: [reasons.pop(worker)] for worker in spared}
    for worker, flag in flags:
        flagged.setdefault(worker, []).append(flag)
    verdicts = (
        Verdict(worker, worker in reasons, reasons.get(worker, ""), tuple(flagged.get(worker, ())))
        for worker in sorted(answers)
    )
    notes: tuple[str, ...] = ()
    if crowd < LEAST_CROWD:
        notes = (f"Nobody is paused automatically until {LEAST_CROWD} workers have answered.",)
    elif spared:
        notes = ("Some poor workers stay active, since at most half are paused. The instructions may be unclear.",)
    return Screening(tuple(verdicts), notes)
