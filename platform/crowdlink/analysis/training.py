"""From items and answers to a model."""

from collections.abc import Mapping, Sequence
from typing import Unpack

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.rankings import aggregate_rankings
from crowdlink.analysis.aggregation import read_inputs
from crowdlink.analysis.inputs import Columns, item_table
from crowdlink.analysis.models import EntityModel, NameMatcher
from crowdlink.analysis.tables import with_texts
from labeling.contents.answers import Answers
from labeling.errors import InputError
from labeling.maths.arrays import Progress, no_progress
from labeling.tables.reader import NoRowsError, Source
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.authors import authorship, models_in
from learning.maths.names import train_name_model


def train(
    items: Source,
    answers: Source = None,
    *,
    method: str = "auto",
    mapping: Mapping[str, str] | None = None,
    duplicate_free: Sequence[str] = (),
    seed: int = 0,
    progress: Progress = no_progress,
    **columns: Unpack[Columns],
) -> EntityModel | NameMatcher:
    """Train a model of entities on votes or groupings, or on none. Candidates and rankings train a name matcher."""
    settings = Settings(duplicate_free=tuple(duplicate_free), seed=seed)
    progress(0, "Reading")
    try:
        given, table = (None, None) if answers is None else read_inputs(answers, items, mapping, columns)
    except NoRowsError:
        # An export from before the first answer means no labels. If it is the items that have no rows, that recurs.
        given = table = None
    progress(0.1, "Training")
    if given and given.layout == "rankings":
        return _name_matcher(given, method, seed)
    if given and given.layout == "ratings":
        raise InputError("Ratings of single items train no model. Give votes on pairs, groupings or rankings.")
    table = table or item_table(items, columns)
    content = table.items()
    votes = Votes.from_frame(given.frame, content.ids) if given else Votes.none(len(content))
    flow = Workflow(content, votes, settings, progress=progress).screened()
    return EntityModel(flow.train(method), (*table.notes, *(given.notes if given else ()), *flow.screening_notes))


def _name_matcher(answers: Answers, method: str, seed: int) -> NameMatcher:
    if method != "auto":
        raise InputError(f"Rankings train a name matcher, whose only method is auto, not {method!r}.")
    rankings = with_texts(aggregate_rankings(answers.frame, seed=seed), answers.frame)
    return NameMatcher(train_name_model(rankings, seed=seed).noting(authorship(models_in(answers.frame))))
