"""A project as the methods need it. Each part is read from the database once, when it is first asked for."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property

import numpy as np
import polars as pl
from django.db import transaction

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.votes import Votes
from aggregation.results import published_runs
from aggregation.review import decided_pairs
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.maths.arrays import Ints, Pairs, Progress, no_progress
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from labeling.models import Assignment, Project
from labeling.projects.frames.answers import answer_frame
from labeling.projects.frames.items import candidates_of, items_of, keep_copy
from labeling.projects.frames.stored import own_pairs
from labeling.runtime import storage
from labeling.runtime.jobs.queue import FETCH_JOB
from labeling.secrets import digest
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.kept import Shelf, shelf_for
from learning.maths.evidence import Evidence
from learning.maths.mixing.rankings import RankingMix
from learning.shard_jobs import read_arrays, shards_for, store_arrays

# Raise this when the features change, so that stored evidence is worked out again.
EVIDENCE_VERSION = 2


class Inputs:
    def __init__(self, project: Project, progress: Progress = no_progress, until: datetime | None = None) -> None:
        """Answers that were given after `until` are left out."""
        self.project = project
        self.progress = progress
        self.until = until

    @cached_property
    def _shelf(self) -> Shelf:
        """Its basis names all that the items and their evidence depend on."""
        project = self.project
        own = list(storage.kept_files(project, "pairs").values_list("pk", flat=True))
        fetches = project.jobs.filter(kind=FETCH_JOB).exclude(finished_at=None).count()
        items = [project.item_count, project.edition, project.columns, Guide.of(vars(project)).as_json(), fetches]
        basis = digest(json.dumps([EVIDENCE_VERSION, *items, project.seed, own]))
        return shelf_for(project, basis)

    @cached_property
    def _items(self) -> tuple[Items, Ints]:
        self.progress(0, "Reading the items")
        return self._shelf.get("items", self._read_items)

    @property
    def items(self) -> Items:
        return self._items[0]

    @property
    def numbers(self) -> Ints:
        """Each code's item number."""
        return self._items[1]

    @cached_property
    def codes(self) -> Ints:
        """Each item number's code, or -1 if the item is gone."""
        return self._shelf.get("codes", self._codes)

    def codes_of(self, numbers: Iterable[int]) -> Ints:
        """Of those of these items that are here."""
        codes = self.codes[[number for number in numbers if number < len(self.codes)]]
        return codes[codes >= 0]

    @cached_property
    def all_answers(self) -> pl.DataFrame:
        if goal_of(self.project) is not ENTITIES:
            return answer_frame(self.project, until=self.until)
        names = self._shelf.get(
            "names", lambda: self.items.ids.gather(pl.Series(self.codes).replace(-1, None)).to_frame("item")
        )
        return answer_frame(self.project, names, self.until)

    @cached_property
    def answers(self) -> pl.DataFrame:
        """The answers that count."""
        return self.all_answers.filter(pl.col("status") == Assignment.Status.COUNTED.value)

    @cached_property
    def workflow(self) -> Workflow:
        project = self.project
        settings = Settings(
            duplicate_free=tuple(project.duplicate_free_sources),
            prefer=project.prefer,
            design=project.design,
            hit_size=project.hit_size,
            hits_per_item=project.hits_per_item,
            workers_per_hit=project.workers_per_hit,
            target_quality=project.target_quality,
            seed=project.seed,
        )
        return Workflow(
            self.items,
            Votes.from_frame(self.answers, self.items.ids),
            settings,
            decisions=self._decisions(),
            own_pairs=self._shelf.get("own pairs", self._own_pairs),
            earlier=self._earlier_evidence,
            vouched_for=frozenset(project.workers.filter(trusted=True).values_list("name", flat=True)),
            keeper=lambda work_out: self._shelf.get("evidence", lambda: self._kept_evidence(work_out)),
            shards=shards_for(project),
            progress=self.progress,
        )

    @cached_property
    def ranking_mix(self) -> RankingMix | None:
        """If language models have answered."""
        return RankingMix(self.answers, candidates_of(self.project)) if self.answers["is_model"].any() else None

    def _read_items(self) -> tuple[Items, Ints]:
        keep_copy(self.project)
        return items_of(self.project)

    def _codes(self) -> Ints:
        codes = np.full(self.project.item_count, -1)
        codes[self.numbers] = np.arange(len(self.numbers))
        return codes

    def _decisions(self) -> Constraints:
        decided = (np.array(pairs, dtype=int).reshape(-1, 2) for pairs in decided_pairs(self.project))
        codes = (self.codes[pairs[(pairs < len(self.codes)).all(axis=1)]] for pairs in decided)
        same, different = (Pairs.of(*pairs[(pairs >= 0).all(axis=1)].T) for pairs in codes)
        return Constraints(same, different)

    def _kept_evidence(self, work_out: Callable[[], Evidence]) -> Evidence:
        """Answers do not change it, so it is stored, and a later round is spared the search for candidates."""
        project, basis = self.project, self._shelf.basis
        stored = storage.kept_files(project, "evidence").filter(name=basis).last()
        found = Evidence.from_arrays(read_arrays(stored)) if stored else work_out()
        self._shelf.handed_on.clear()
        if stored:
            return found
        file = store_arrays(project, "evidence", found.to_arrays(), basis)
        with transaction.atomic():
            # Another job may be reading the old file, so it is left to the sweep.
            storage.kept_files(project, "evidence").update(kept=False)
            storage.keep(file)
        return found

    def _earlier_evidence(self) -> Evidence | None:
        """Until there are questions or results, a table is read afresh, so the order of its uploads does not matter."""
        project = self.project
        stored = storage.kept_files(project, "evidence").last()
        is_in_use = project.state != Project.State.DRAFT or published_runs(project).exists()
        if not stored or not is_in_use:
            return None
        return self._shelf.handed_on.get(stored.name) or Evidence.from_arrays(read_arrays(stored))

    def _own_pairs(self) -> Pairs | None:
        own = own_pairs(self.project)
        return None if own is None else Pairs.of(self.items.codes(own["left"]), self.items.codes(own["right"]))
