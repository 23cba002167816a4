"""Matching personal names, training a matcher on rankings, and judging matchers."""

from learning.maths.names.evaluation import MatcherEvaluation, evaluate_matchers
from learning.maths.names.matchers import MATCHERS, score_names
from learning.maths.names.model import NameModel, load_name_model
from learning.maths.names.search import likeliest_candidates
from learning.maths.names.training import train_name_model

__all__ = [
    "MATCHERS",
    "MatcherEvaluation",
    "NameModel",
    "evaluate_matchers",
    "likeliest_candidates",
    "load_name_model",
    "score_names",
    "train_name_model",
]
