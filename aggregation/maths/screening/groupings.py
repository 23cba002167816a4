"""Screening workers who group items."""

from collections.abc import Collection, Iterator

import numpy as np
import polars as pl
from scipy.special import logit

from aggregation.maths.pairs.votes import Votes, item_ids_of
from aggregation.maths.screening.flags import pattern_flags, speed_flags
from aggregation.maths.screening.leanings import leanings
from aggregation.maths.screening.verdicts import Case, Screening, decide
from labeling.maths.arrays import Floats
from labeling.maths.items import codes_in
from labeling.maths.marking import mark_grouping, score

DEVIATIONS = (2.2, 2.0)
"""How far out a worker must be, in missing and in inventing matches. See `_caution` for the rest."""
DECISIVE_HITS = 10
GOLD_HITS = 4
GOLD_CHANCE = 0.55
GOLD_PROOF = 0.85
KEENER = 1.5
"""Whoever tells matches from the rest this much better than the crowd is not the one at fault."""
UNSURE_ANSWERS = 5

_GROUP = pl.col("group")


def screen_groupings(
    answers: pl.DataFrame,
    *,
    gold: pl.DataFrame | None = None,
    hints: pl.DataFrame | None = None,
    paused: Collection[str] = (),
) -> Screening:
    """Judge `worker,hit,item,group` (or pair answers), with `seconds` and `shown` if they are there.

    `gold` is `hit,item,group`: the expected answer of each gold HIT. `hints` is `left,right,probability` by the
    items' content alone, which shows up bad workers sooner where HITs do not overlap.
    """
    if answers.is_empty():
        return decide({}, [], [], paused)
    ids = item_ids_of(answers)
    votes = Votes.from_frame(answers, ids)
    cases = list(_leaning_cases(votes, _clues(votes, ids, gold, hints))) if len(votes) else []
    flags = speed_flags(answers, ["hit"] if "hit" in answers.columns else ["left", "right"])
    if "item" in answers.columns:
        marks = {} if gold is None else _gold_marks(answers, gold)
        # Gold settles what comparing cannot: a crowd in which the bad workers are the many.
        proven = {worker for worker, each in marks.items() if len(each) > 1 and np.mean(each) >= GOLD_PROOF}
        cases = [case for case in cases if case.worker not in proven]
        cases += [*_gold_cases(marks), *_unsure_cases(answers)]
        flags += pattern_flags(answers, ["hit"], _patterns(has_order="shown" in answers.columns))
    return decide(dict(zip(votes.worker_names, votes.answers_per_worker.tolist(), strict=True)), cases, flags, paused)


def _clues(votes: Votes, ids: pl.Series, gold: pl.DataFrame | None, hints: pl.DataFrame | None) -> Floats:
    """For each voted pair: the gold's verdict as 2 or -2, and the content's log-odds, scaled; 0 for none."""
    clues = np.zeros((len(votes.pairs) + 1, 2))
    if gold is not None:
        truth = Votes.from_frame(gold.filter(pl.col("item").is_in(ids.implode())).with_columns(worker=pl.lit("")), ids)
        clues[votes.pairs.find(truth.left, truth.right), 0] = np.where(truth.same, 2, -2)
    if hints is not None:
        hints = hints.filter(pl.all_horizontal(pl.col("left", "right").is_in(ids.implode())))
        rows = votes.pairs.find(codes_in(ids, hints["left"]), codes_in(ids, hints["right"]))
        clues[rows, 1] = logit(hints["probability"].to_numpy().clip(1e-3, 0.99)) / 2 + 4
    # The last row took the clues about pairs that nobody voted on.
    return clues[:-1]


def _leaning_cases(votes: Votes, clues: Floats) -> Iterator[Case]:
    found = leanings(votes, clues)
    for at, worker in enumerate(votes.worker_names):
        (kept, invented), (usually_kept, usually_invented) = found.said[:, at], found.usual[:, at]
        missing, inventing = found.deviations[:, at] / DEVIATIONS / _caution(votes.answers_per_worker[at])
        if kept - invented > KEENER * max(usually_kept - usually_invented, 0.3):
            continue
        least_kept, most_invented = _tolerated(usually_kept, usually_invented)
        if invented >= most_invented:
            guesses = kept - invented < (usually_kept - usually_invented) / 3 and invented < 0.8
            fault = "Seems to group at random" if guesses else "Lumps different things together"
            figures = f"{invented:.0%} of the pairs that seem to differ, where others join {usually_invented:.0%}"
            yield Case(worker, inventing, f"{fault}: joined {figures}.")
        if kept <= least_kept:
            figures = f"{kept:.0%} of the likely matches, where others join {usually_kept:.0%}"
            yield Case(worker, missing, f"Splits what belongs together: joined {figures}.")


def _tolerated(kept: float, invented: float) -> tuple[float, float]:
    """The shares of matches kept, and invented, that are no reason to pause however surely they differ from these.

    They widen where the crowd itself errs often, as it then says little about which pairs match.
    """
    return kept * np.clip(2 * (kept - invented) - 0.15, 0.15, 0.75), invented + np.clip(1.25 * invented, 0.04, 0.5)


def _caution(hits: int) -> float:
    """What raises the bar, since each look is a new chance of a false alarm.

    It is high while a few odd HITs could explain anything, and rises again for a worker who has long passed.
    """
    return max(((DECISIVE_HITS - 1) / hits) ** 0.75, 1, (min(hits, 30) / DECISIVE_HITS) ** 0.3)


def _gold_marks(answers: pl.DataFrame, gold: pl.DataFrame) -> dict[str, list[float]]:
    rows = answers.join(gold.select("hit", "item", expected="group").drop_nulls(), on=["hit", "item"])
    scores: dict[str, list[float]] = {}
    for worker, _, given, expected in rows.group_by("worker", "hit").agg("group", "expected").iter_rows():
        scores.setdefault(worker, []).append(score(mark_grouping(given, expected)))
    return scores


def _gold_cases(scores: dict[str, list[float]]) -> Iterator[Case]:
    for worker, marks in sorted(scores.items()):
        if np.mean(marks) <= GOLD_CHANCE:
            yield Case(worker, len(marks) / GOLD_HITS, f"Did no better than guessing on {len(marks)} gold HITs.")


def _unsure_cases(answers: pl.DataFrame) -> Iterator[Case]:
    workers = answers.group_by("worker").agg(pl.col("hit").n_unique(), unsure=_GROUP.is_null().mean()).sort("worker")
    for worker, hits, share in workers.filter(pl.col("unsure") >= 0.9, pl.col("unsure").median() < 0.5).iter_rows():
        yield Case(
            worker, hits / UNSURE_ANSWERS, f'Answered "can\'t tell" for {share:.0%} of the items in {hits} HITs.'
        )


def _patterns(*, has_order: bool) -> dict[str, pl.Expr]:
    told = _GROUP.null_count() == 0
    patterns = {
        "Put all items in one group": told & (_GROUP.n_unique() == 1),
        "Put every item in a group of its own": told & (_GROUP.n_unique() == pl.len()),
    }
    if has_order:
        in_order = _GROUP.sort_by("shown")
        repeats = pl.any_horizontal((in_order == in_order.shift(step)).all() for step in (2, 3))
        patterns["Gave the groups in turn down the page"] = (
            told & (pl.col("shown").null_count() == 0) & (_GROUP.n_unique() > 1) & (pl.len() > 4) & repeats
        )
    return patterns
