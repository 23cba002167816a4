"""A language model's reading as part of the content, so that people's answers correct it as they correct the rest."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from aggregation.maths.pairs.lesson import Lesson
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats
from learning.maths.resolution import Resolution
from learning.maths.scorer import Evidence

SURE_FOR_ONE, SURE_FOR_CROWD = 0.8, 3.5
"""The most log odds that the reading adds before answers have taught its weight. Little is best before a person who is
believed, since more would hide the mistakes that it shares with the content. But it must outweigh a crowd's noise."""
SURE_CONTENT, NO_CANDIDATE = 9.0, -9.0
DISPUTING = 2.0
"""If the scorer that the model taught is this sure of the opposite, half of the reading is taken away."""
UNSURE = 0.5
"""The most log odds of a match with an item that the model could not tell about."""
SPREADS = {
    "the language model joins them more than the content does": 0.5,
    "the language model parts them more than the content does": 0.5,
    "the scorer that it taught would part them": 0.7,
    "the scorer that it taught would join them": 0.7,
}
"""The features that are added, and how far people's answers may be expected to move their weights."""


def sureness_before(people: Votes) -> float:
    answering = people.answers_per_worker > 0
    return SURE_FOR_CROWD if answering.sum() > 1 and not people.trusted[answering].all() else SURE_FOR_ONE


def informed(content: Evidence, opinion: Votes, reading: Resolution, sure: float) -> Evidence:
    """A weight of -1 on the first two features takes a pair back to what the content alone says."""
    pairs = content.pairs | opinion.pairs[opinion.count_same > 0]
    row = content.pairs.find(pairs.left, pairs.right)

    def column(values: Floats) -> Floats:
        return np.r_[values, NO_CANDIDATE][row].clip(-SURE_CONTENT, SURE_CONTENT)

    general = column(content.prior)
    taught = column(reading.learnt.odds) if reading.learnt else general
    read = logit(reading.probability(pairs)).clip(-sure, sure)
    disputed = (-np.sign(read) * taught / DISPUTING).clip(0, 1)
    unsure = np.isin(pairs.left, opinion.unsure) | np.isin(pairs.right, opinion.unsure)
    prior = read * (1 - disputed / 2)
    # The content adds its weight where it agrees, and overrules nothing until people have sided with it.
    prior += general * (read * general > 0)
    # Where the model could not tell, a likely match is in doubt, so that people get it.
    prior = np.where(unsure, prior.clip(max=UNSURE), prior)
    own = [side for whole in (prior - general, disputed * read) for side in (whole.clip(min=0), whole.clip(max=0))]
    features: Floats = np.zeros((len(pairs), len(content.names)))
    spread: Floats = np.zeros(len(content.names))
    if len(content.pairs):
        # A pair that was no candidate stands with the least likely of them.
        features = content.features[np.where(row < 0, content.prior.argmin(), row)]
        spread = Lesson.before_answers(content).spread[1:]
    return replace(
        content,
        pairs=pairs,
        features=np.column_stack([features, *np.array(own, np.float32)]).astype(np.float32, copy=False),
        names=(*content.names, *SPREADS),
        prior=prior.astype(np.float32),
        spread=np.r_[spread, list(SPREADS.values())],
    )


def weight_of_reading(resolution: Resolution, sure: float) -> float:
    """What lies between its "same" and its "different", in log odds, once people's answers have taught."""
    shifts = resolution.learnt.lesson.weights[-len(SPREADS) :][:2] if resolution.learnt else np.zeros(2)
    return float(sure * (1 + shifts).clip(0).sum())
