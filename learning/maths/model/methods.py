"""Training a model, by any of its methods."""

from collections.abc import Callable

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Progress, no_progress
from labeling.maths.items import Items
from learning.maths.model.model import Model, Training
from learning.maths.pages.detection import is_pages
from learning.maths.pages.training import train_pages
from learning.maths.projections.training import PROJECTION_TRAINERS
from learning.maths.records.training import train_records
from learning.maths.resolution import Resolution
from learning.maths.scorer import Evidence, Scorer
from learning.maths.shards import Shards, in_process

FEW_LABELS = 10
"""With fewer matches than this, or fewer pairs that differ, the model says that it has learnt little."""

MODEL_METHODS: dict[str, Callable[..., Scorer]] = {
    "auto": train_pages,
    **PROJECTION_TRAINERS,
}
"""Each is called as `(items, votes, resolution, seed=, shards=, progress=)`. For records, `auto` is `train_records`."""


def train_model(
    items: Items,
    votes: Votes,
    resolution: Resolution,
    evidence: Evidence,
    *,
    method: str = "auto",
    seed: int = 0,
    shards: Shards = in_process,
    progress: Progress = no_progress,
) -> Model:
    """Train on any number of votes, or none."""
    if method not in MODEL_METHODS:
        raise InputError(f"There is no model method {method!r}. Choose from {', '.join(MODEL_METHODS)}.")
    if not items.content.width:
        raise InputError("A model learns from the items' content, and these items have no column of content.")
    scorer: Scorer
    if method == "auto" and not is_pages(items):
        scorer = train_records(items, resolution, evidence)
    else:
        scorer = MODEL_METHODS[method](items, votes, resolution, seed=seed, shards=shards, progress=progress)
    training = Training(len(items), len(votes.pairs), int(resolution.consensus.same.sum()))
    return Model(scorer, method, tuple(items.content.columns), training, _notes(training), items.key_columns)


def _notes(training: Training) -> tuple[str, ...]:
    pairs, matches = training.labelled_pairs, training.matches
    if not pairs:
        return ("No pairs were labelled, so the model goes by general rules of similarity alone.",)
    learnt = f"Labelled pairs that the model learnt from: {pairs:,}. Matches among them: {matches:,}."
    if min(matches, pairs - matches) >= FEW_LABELS:
        return (learnt,)
    lacking = "matches" if matches < FEW_LABELS else "pairs that differ"
    return learnt, f"These are too few {lacking} to learn much from, so it leans on general rules of similarity."
