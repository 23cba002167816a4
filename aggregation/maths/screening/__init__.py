"""Which workers to pause, and why. Stateless, and safe to call again after every answer."""

from aggregation.maths.screening.groupings import screen_groupings
from aggregation.maths.screening.rankings import screen_rankings
from aggregation.maths.screening.verdicts import Screening, Verdict

__all__ = ["Screening", "Verdict", "screen_groupings", "screen_rankings"]
