"""Simulated projects at several stages beside their truth, and the calibration that is fitted to them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from aggregation.maths.metrics import Score, overlaps, pairwise
from benchmarks.stages import STAGES, stages
from labeling.maths.arrays import Bools, Floats, Ints
from learning.engine.workflow import Workflow
from learning.maths.calibration.chances import SIDES, pair_terms
from learning.maths.calibration.signs import LEAST_ANSWERS
from learning.maths.calibration.weights import Terms, Weights, weighed
from learning.maths.estimate import PARTS, WHO, error_odds, expected_scores

SAMPLE, SURE = 300, 0.95
SIGNS = {
    "person": (
        ("own false", "refuted", "pairing", "one"),
        ("false or missed", "content missed", "pairing", "one"),
        ("unfindable",),
    ),
    "crowd": (("false", "refuted", "one"), ("missed", "own false", "coverage", "one"), ("unfindable",)),
}
"""Of the false, the missed and the unfindable pairs. Where many merges are in doubt, more matches are missed too.

Where entities are pairs, no third item bears a match out. A crowd that has seen most items is surer than it should be.
"""
FEW_PAIRS = 3.0
"""How much the range widens by chance alone, over the root of the number of pairs found."""
TOO_HIGH, RIDGE = 0.04, 1e-3
"""An estimate further above the truth than the first counts double, since that is the error that does harm."""


@dataclass(frozen=True)
class Rows:
    """A sample of pairs, on one side of the model's verdict."""

    terms: Terms
    true: Bools
    stands_for: Floats


@dataclass(frozen=True)
class Case:
    name: str
    family: str
    whole: bool
    who: str
    answers: int
    score: Score
    signs: Terms
    rows: dict[str, Rows]
    confidence_error: float
    sure_and_wrong: float
    """By how much the model overrates the items that it is sure of."""

    def probability_error(self, weights: Weights) -> float:
        """Pairs under 0.02 that differ are left out, or they would swamp it."""
        together, apart = (expit(weighed(self.rows[side].terms, weights[side])) for side in SIDES)
        said, sides = np.append(together.clip(min=0.501), apart.clip(max=0.499)), list(self.rows.values())
        true, weight = (np.concatenate([getattr(rows, name) for rows in sides]) for name in ("true", "stands_for"))
        return calibration_error(said, true, weight * (true | (said > 0.02)))


def calibration_error(said: Floats, true: Bools, weight: Floats) -> float:
    """The expected calibration error, in ten bins."""
    return float(np.abs(np.bincount((said * 9.999).astype(int), weight * (said - true))).sum() / weight.sum())


def cases_of(name: str, family: str, start: Workflow, truth: Ints, *, whole: bool) -> Iterator[Case]:
    yield case_of(name, family, start, truth, whole=whole, who="nobody", answers=0)
    for who in STAGES:
        for count, flow in stages(start, truth, who):
            yield case_of(name, family, flow, truth, whole=whole, who=who, answers=count)


def case_of(name: str, family: str, flow: Workflow, truth: Ints, *, whole: bool, who: str, answers: int) -> Case:
    score, rows = pairwise(truth, flow.entities.labels), dict(_rows(flow, truth))
    both, found, true = overlaps(truth, flow.entities.labels)
    right, own = 2 * both > np.maximum(found, true), flow.resolution.partition.item_confidence
    sure = (own > SURE) & ((found > 1) | (flow.signs.unfindable == 0))
    gap = calibration_error(flow.entities.confidence, right, np.ones(len(truth)))
    sure_and_wrong = float((own - right)[sure].sum() / (sure.sum() + 1))
    signs = flow.signs.of_errors(flow.resolution.all_doubts)
    return Case(name, family, whole, who, answers, score, signs, rows, gap, sure_and_wrong)


def _rows(flow: Workflow, truth: Ints) -> Iterator[tuple[str, Rows]]:
    signs, labels, learnt = flow.signs, flow.entities.labels, flow.resolution.learnt
    if learnt is None:
        raise ValueError("Calibration needs content.")
    pairs, random = learnt.candidates, np.random.default_rng(0)
    same, together = (each[pairs.left] == each[pairs.right] for each in (truth, labels))
    # Most candidates are plainly different, and a few stand in for them.
    terms, interest = pair_terms(signs, pairs, learnt.odds), np.where(together | same, 1, expit(learnt.odds / 2 + 1))
    for side, chosen in zip(SIDES, (together, ~together), strict=True):
        chance = (chosen * interest * SAMPLE / max(interest[chosen].sum(), 1)).clip(max=1)
        rows = np.flatnonzero(random.random(len(chance)) < chance)
        some: Terms = {name: np.broadcast_to(term, len(chance))[rows].astype("f4") for name, term in terms.items()}
        yield side, Rows(some, same[rows], 1 / chance[rows])


def fit(cases: Sequence[Case]) -> Weights:
    weights = {name: _fit_chances(cases, name) for name in SIDES}
    weights["confidence"] = {"sure and wrong": np.mean([case.sure_and_wrong for case in cases if not case.answers])}
    checked = [case for case in cases if case.answers >= LEAST_ANSWERS]
    for crowd, who in enumerate(WHO):
        weights |= _fit_estimate([case for case in checked if round(float(case.signs["crowd"])) == crowd], who)
    return {part: {name: round(float(weight), 3) for name, weight in named.items()} for part, named in weights.items()}


def _fit_estimate(cases: Sequence[Case], who: str) -> Weights:
    signs: Terms = {name: np.array([case.signs[name] for case in cases]) for name in cases[0].signs}
    true = np.array([(case.score.precision, case.score.recall, case.score.f1) for case in cases]).T
    worth = np.array([2 if case.whole else 1 for case in cases]) / (np.square(signs["few pairs"]) * 50).clip(1)
    parts = {f"{who}, {part}": names for part, names in zip(PARTS, SIGNS[who], strict=True)}
    # Before the fit, the first sign of each part is taken at its word.
    start = np.array([name == names[0] for names in parts.values() for name in names], float)

    def named(flat: Floats) -> Weights:
        values = iter(flat)
        return {part: {name: next(values) for name in names} for part, names in parts.items()}

    def loss(flat: Floats) -> float:
        errors = np.array(expected_scores(signs, named(flat), who)) - true
        each = [0.3, 0.3, 1] @ np.hypot(errors, 0.01) + (errors[2] - TOO_HIGH).clip(0)
        return np.average(each, weights=worth) + RIDGE * np.square(flat - start).sum()

    # No sign of error may raise the estimate.
    bounds = [(None if name == "one" else 0, None) for names in parts.values() for name in names]
    weights = named(minimize(loss, start, method="L-BFGS-B", bounds=bounds).x)
    gaps = error_odds(true[2]) - error_odds(expected_scores(signs, weights, who)[2])
    for end, share, few in (("low", 0.95, FEW_PAIRS), ("high", 0.04, -FEW_PAIRS)):
        rest = np.quantile(gaps - few * signs["few pairs"], share, weights=worth, method="inverted_cdf")
        weights[f"{who}, {end}"] = {"one": rest, "few pairs": few}
    return weights


def _fit_chances(cases: Sequence[Case], name: str) -> dict[str, float]:
    parts = [case.rows[name] for case in cases]
    # Every case counts alike, but for those with very few rows.
    worth = np.concatenate([part.stands_for / (part.stands_for.sum() + 50) for part in parts]) * 100
    columns = np.concatenate([np.column_stack(list(part.terms.values())) for part in parts]).astype(float)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(columns, np.concatenate([part.true for part in parts]), worth)
    return dict(zip(parts[0].terms, model.coef_[0], strict=True))
