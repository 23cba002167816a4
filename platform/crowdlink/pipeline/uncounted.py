"""The quality of workers none of whose answers count. They shaped no result, but a requester wants to see them."""

import numpy as np
import polars as pl

from aggregation.maths.pairs.quality import worker_quality
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.rankings import aggregate_rankings
from crowdlink.analysis.tables import DECIMALS
from labeling.maths.arrays import Ints
from learning.inputs import Inputs
from learning.maths.authors import models_in, with_model_mark

# The log odds with which the entities stand in for the other workers' votes.
SURE = 5.0


def with_uncounted_groupers(workers: pl.DataFrame, inputs: Inputs, labels: Ints) -> pl.DataFrame:
    """Their votes are held against the entities, and have no weight."""
    answers = _answers_of_others(workers, inputs)
    if answers.is_empty():
        return _with_others(workers, workers.clear(), inputs)
    votes = Votes.from_frame(answers, inputs.items.ids)
    odds = np.where(labels[votes.pairs.left] == labels[votes.pairs.right], SURE, -SURE)
    quality = worker_quality(votes, np.zeros(len(votes)), odds).round(DECIMALS)
    others = {"worker": votes.worker_names, "answers": votes.answers_per_worker, "quality": quality, "weight": 0.0}
    return _with_others(workers, pl.DataFrame(others), inputs)


def with_uncounted_rankers(workers: pl.DataFrame, inputs: Inputs) -> pl.DataFrame:
    """They get the quality that they would have if their answers counted."""
    answers = _answers_of_others(workers, inputs)
    if answers.is_empty():
        return _with_others(workers, workers.clear(), inputs)
    everyone = aggregate_rankings(pl.concat([inputs.answers, answers]), seed=inputs.project.seed).workers
    others = everyone.join(workers, on="worker", how="anti").select(workers.columns)
    return _with_others(workers, others, inputs)


def _answers_of_others(workers: pl.DataFrame, inputs: Inputs) -> pl.DataFrame:
    return inputs.all_answers.filter(~pl.col("worker").is_in(workers["worker"].implode()))


def _with_others(workers: pl.DataFrame, others: pl.DataFrame, inputs: Inputs) -> pl.DataFrame:
    everyone = pl.concat([workers, others], how="vertical_relaxed").sort("worker")
    return with_model_mark(everyone, models_in(inputs.all_answers))
