"""A run's tables that follow the entities from the run before, and set matching rows side by side."""

import numpy as np
import polars as pl

from aggregation.models import Run
from aggregation.publishing import StagedRun
from aggregation.results import changes_since
from crowdlink.analysis.tables import match_table
from labeling.contents.matches import SIDES
from labeling.contents.roster import Roster
from learning.engine.workflow import Workflow
from learning.inputs import Inputs


def stage_lineage(staged: StagedRun, inputs: Inputs, flow: Workflow, before: Run | None) -> None:
    staged.add_table("changes", changes_since(inputs.project, before, flow.lineage, flow.previous))
    staged.add_table("retired", flow.lineage.retired)


def stage_matches(staged: StagedRun, inputs: Inputs, flow: Workflow, entities: pl.DataFrame) -> None:
    """The left side is the source that came first."""
    places = {origin["name"]: place for place, origin in enumerate(inputs.project.origins)}
    place = flow.items.sources.replace_strict(places, default=0, return_dtype=pl.Int64).to_numpy()
    order = np.lexsort((inputs.numbers, place))
    roster = Roster(flow.items.ids.gather(order), flow.items.sources.gather(order))
    pairs = match_table(roster, order, flow, entities)
    staged.add_table("matches", pairs.with_columns(roster.keys.gather(pairs[side]).alias(side) for side in SIDES))
