"""Which workers to pause, and why. Stateless, and safe to call again after every answer."""

from aggregation.maths.screening.groupings import screen_groupings
from aggregation.maths.screening.rankings import screen_rankings
from aggregation.maths.screening.verdicts import Screening, Verdict

MOST_ANSWERS = 4000
"""One look takes in no more than these, so that its cost does not grow with the project."""
SCREENING_GROWTH = 10
"""A worker is looked at after each answer at first, and then whenever their answers have grown by a tenth."""

__all__ = ["MOST_ANSWERS", "SCREENING_GROWTH", "Screening", "Verdict", "screen_groupings", "screen_rankings"]
