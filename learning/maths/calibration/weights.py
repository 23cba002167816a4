"""The fitted weights. `python -m benchmarks.refit` makes them."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from labeling.maths.arrays import Floats

FILE = Path(__file__).with_name("weights.json")
Terms = dict[str, Floats | float]
"""Named numbers, or arrays with one for each item or pair."""
Weights = dict[str, dict[str, float]]


@cache
def fitted_weights() -> Weights:
    return json.loads(FILE.read_text())


def weighed(terms: Terms, weights: dict[str, float]) -> Floats:
    return np.asarray(sum(weight * np.asarray(terms[name], float) for name, weight in weights.items()))
