"""A language model's rounds with no server: the HITs to ask it, and its answers so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints
from learning.engine.mixing import Mix
from learning.engine.workflow import Workflow
from learning.maths.mixing.bridges import bridge_questions
from learning.maths.mixing.competence import plain_hits
from learning.maths.planning.packing import Packer
from learning.maths.planning.rounds import Backlog

FIRST_ROUND, LARGEST_ROUND = 6, 500
CHEAP, CHEAP_CALLS = 0.25, 500
"""A model's first calls are priced at this share of a person's answer. Later ones are not, to bound a large table's."""
LEAST_GROWTH = 0.1
"""A model has done its part once what is still worth asking is less than this share of its answers."""
Groups = list[int | None]
"""Each item's group, or None for "can't tell"."""
SCHEMA = pl.Schema({"worker": str, "hit": str, "item": str, "group": str, "shown": pl.Int32, "is_model": bool})


def model_hits(flow: Workflow, backlog: Backlog) -> list[Ints]:
    """The next HITs for a model. It answers far faster than a round is planned, so its rounds grow quickly."""
    settings, given = flow.settings, int(flow.votes.answers_per_worker[flow.votes.is_model].sum())
    room, first = min(max(FIRST_ROUND, given // 2), LARGEST_ROUND), list[Ints]()
    if flow.mix:
        first = _second_looks(flow.mix, backlog.set_aside, room // 3)
    elif not given and not backlog.set_aside:
        first = plain_hits(flow.evidence, flow.items.block_codes, settings.hit_size, settings.seed)
    asked = flow.mix.reading if flow.mix else flow.given(Votes.none(len(flow.items)), target_quality=None)
    cost = CHEAP if given < CHEAP_CALLS else 1
    hits = (
        first + asked.next_round(replace(backlog, pending=first, room=room - len(first), crowd_size=1, cost=cost)).hits
    )
    return hits if len(hits) >= min(LEAST_GROWTH * given, room) else []


def _second_looks(mix: Mix, failed: Sequence[Ints], most: int) -> list[Ints]:
    flow, reading = mix.flow, mix.reading
    barred = np.concatenate([reading.votes.unsure, *failed])
    questions = bridge_questions(reading.votes, mix.by_content, reading.entities.labels, barred)
    return [hit for hit, _ in islice(Packer(questions, flow.items.block_codes).hits(flow.settings.hit_size), most)]


def hopeless_models(flow: Workflow) -> dict[str, str]:
    """The models that should be stopped, and why."""
    found = flow.mix.useless.items() if flow.mix else ()
    return {name: competence.reason_to_stop for name, competence in found if competence.reason_to_stop}


@dataclass
class ModelDesk:
    _flow: Workflow
    earlier: pl.DataFrame
    """Groupings that the workflow has already."""
    worker: str
    given: int = 0
    failed: list[Ints] = field(default_factory=list)
    _rows: list[tuple[object, ...]] = field(default_factory=list)
    _seen: int = 0

    def next_hits(self) -> list[Ints]:
        """Their items stand in the order in which to show them. There are none once the model has done its part."""
        hits = [] if self.stop_reason else model_hits(self.flow, Backlog(set_aside=self.failed))
        random = np.random.default_rng([self.flow.settings.seed, self.given])
        return [random.permutation(hit) for hit in hits]

    def take(self, hit: Ints, groups: Groups | None) -> None:
        if groups is None:
            self.failed.append(hit)
            return
        self.given += 1
        ids = self._flow.items.ids.gather(hit)
        # A later sitting starts from more rows, so its HITs take none of these names.
        name = f"{self.earlier.height}-{self.given}"
        for place, (item, group) in enumerate(zip(ids, groups, strict=True), 1):
            self._rows.append((self.worker, name, item, group and str(group), place, True))

    @property
    def answers(self) -> pl.DataFrame:
        own = pl.DataFrame(self._rows, SCHEMA, orient="row")
        answers = pl.concat([own.clear(), self.earlier, own], how="diagonal_relaxed")
        status = [pl.col("status").fill_null("counted")] if "status" in answers.columns else []
        return answers.with_columns(pl.col(pl.Boolean).fill_null(False), *status)

    @property
    def flow(self) -> Workflow:
        if self._seen != self.given:
            self._flow, self._seen = self._flow.given(Votes.from_frame(self.answers, self._flow.items.ids)), self.given
        return self._flow

    @property
    def stop_reason(self) -> str:
        return hopeless_models(self.flow).get(self.worker, "")
