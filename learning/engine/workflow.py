"""Items, answers, decisions, settings and the previous run go in; everything that follows from them comes out.

It has four stages, each behind one function: the features (`pair_evidence`), the learner (`resolve_votes` and
`train_model`), the estimate (`estimate_quality`) and the planner (`DESIGNS`). Each is worked out when it is first
asked for, and only once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.special import expit

from aggregation.maths.entities.clustering import Entities, partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.lineage import Lineage
from aggregation.maths.pairs.dissent import dissent_notes, outvoted_pairs
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items, check_sources
from learning.engine.mixing import Mix
from learning.engine.settings import PREFERENCES, Settings
from learning.maths.authors import authorship
from learning.maths.calibration.chances import calibrated, probability
from learning.maths.calibration.signs import Signs
from learning.maths.estimate import Estimate, estimate_quality
from learning.maths.evidence import Evidence, pair_evidence
from learning.maths.model import Model, train_model
from learning.maths.planning.blind import blind_evidence
from learning.maths.planning.evenly import even_hits
from learning.maths.planning.rounds import Backlog, Round, plan_round
from learning.maths.plausibility import implausible_workers
from learning.maths.records.conclusions import TWO_LISTS, source_notes
from learning.maths.records.features import SAME_SOURCE
from learning.maths.resolution import Resolution, resolve_votes
from learning.maths.rules.binding import Binding, bind
from learning.maths.shards import Shards, in_process

Keeper = Callable[[Callable[[], Evidence]], Evidence]
"""Given the way to work the evidence out, it returns the evidence. It may have kept it from an earlier time."""


@dataclass(frozen=True)
class Workflow:
    items: Items
    votes: Votes
    settings: Settings = field(default_factory=Settings)
    decisions: Constraints = field(default_factory=Constraints)
    own_pairs: Pairs | None = None
    """The requester's candidate pairs, if only those are to be considered."""
    model: Model | None = None
    """A trained model, to read the content in place of the general rules."""
    previous: Lineage = field(default_factory=Lineage)
    """What the last run called the entities."""
    earlier: Callable[[], Evidence | None] = lambda: None
    """Gives the last run's evidence, so that rows which have not changed need not be compared again."""
    vouched_for: frozenset[str] = frozenset()
    """Workers whom the requester has looked at, and believes."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The implausible workers whose votes were taken out, each with what they did."""
    keeper: Keeper = lambda work_out: work_out()
    shards: Shards = in_process
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        if self.settings.duplicate_free:
            check_sources(self.settings.duplicate_free, self.items.sources.unique())

    @classmethod
    def applying(cls, model: Model, items: Items, settings: Settings | None = None) -> Self:
        """A model on items that nobody has answered about."""
        return cls(items, Votes.none(len(items)), settings or Settings(), model=model)

    def given(self, votes: Votes | None = None, **settings: Any) -> Self:
        """The same items with other votes or settings. The features are not worked out again."""
        changed = replace(self.settings, **settings)
        evidence = self.evidence
        return replace(self, votes=self.votes if votes is None else votes, settings=changed, keeper=lambda _: evidence)

    @cached_property
    def evidence(self) -> Evidence:
        """The candidate pairs, and what their content says before anyone has voted."""
        return self.keeper(lambda: self._read(self.own_pairs))

    @cached_property
    def binding(self) -> Binding:
        """The decisions and the rules together, and where they contradict each other."""
        return bind(self.items, self.decisions)

    @cached_property
    def constraints(self) -> Constraints:
        return self.binding.constraints.with_duplicate_free(self.items, self._duplicate_free)

    @cached_property
    def mix(self) -> Mix | None:
        """If language models have answered."""
        return Mix(self) if self.settings.method == "auto" and self.votes.is_model.any() else None

    @cached_property
    def resolution(self) -> Resolution:
        """The consensus, the entities and the doubts."""
        # A mix is made of resolutions that are calibrated already.
        return calibrated(self.signs) if self.settings.method == "auto" and not self.mix else self._uncalibrated

    @cached_property
    def signs(self) -> Signs:
        trained = self.model is not None and self.model.training.labelled_pairs > 0
        return Signs(self.items, self.votes, self._uncalibrated, trained)

    @cached_property
    def _uncalibrated(self) -> Resolution:
        if self.mix:
            return self.mix.resolution
        method, seed = self.settings.method, self.settings.seed
        evidence = self.evidence if method == "auto" else None
        self.progress(0.8, "Finding the entities")
        lean = PREFERENCES[self.settings.prefer]
        return resolve_votes(
            self.items, self.votes, method=method, constraints=self.constraints, evidence=evidence, seed=seed, lean=lean
        )

    @property
    def entities(self) -> Entities:
        return self.resolution.entities

    def labels_if(self, prefer: str) -> Ints:
        """The entities under another preference, which moves only the place to cut."""
        if prefer == self.settings.prefer:
            return self.entities.labels
        if self.mix or self.resolution.learnt is None:
            return self.given(prefer=prefer).entities.labels
        found, moved = self.resolution.partition, PREFERENCES[prefer] - PREFERENCES[self.settings.prefer]
        return partition_of(len(self.items), found.links, found.weights, found.constraints, found.lean + moved).labels

    @cached_property
    def lineage(self) -> Lineage:
        return self.previous.followed_by(self.items.ids, self.entities.labels)

    @property
    def entity_ids(self) -> Ints:
        """Each item's entity, under the id that it had in the previous run if it had one."""
        return self.lineage.members["entity"].to_numpy()

    @cached_property
    def outvoted(self) -> Pairs:
        """The pairs on which the content won against the people who voted."""
        if self.resolution.learnt is None:
            return Pairs.of()
        pairs = outvoted_pairs(self.votes[~self.votes.is_model[self.votes.worker]], self.entities.labels)
        return pairs[~np.any(self.constraints.settled(pairs, len(self.items)), axis=0)]

    @cached_property
    def implausible(self) -> dict[str, str]:
        """The workers whose answers the content cannot bear, each with what they did."""
        votes = self.votes
        believed = votes.trusted | votes.worker_names.is_in(self.vouched_for).to_numpy()
        return implausible_workers(self.items, votes[~votes.is_model[votes.worker]], self.evidence, believed)

    def screened(self) -> Self:
        """Without the HITs of implausible workers, for where nobody can pause them.

        Votes that came one by one stay, since a list of known matches looks just like a worker who joins everything.
        """
        votes = self.votes
        odd = self.implausible if self.settings.method == "auto" else {}
        did_hits = np.bincount(votes.worker, minlength=votes.n_workers) > votes.answers_per_worker
        if not (out := votes.worker_names.is_in(list(odd)).to_numpy() & did_hits).any():
            return self
        rest = self.given(replace(votes.by(~out), is_model=votes.is_model))
        return replace(rest, left_out={name: odd[name] for name in votes.worker_names.filter(out)})

    @property
    def screening_notes(self) -> tuple[str, ...]:
        remedy = "If they are right, give their rows a column `trusted` that says yes."
        return tuple(f"The answers of {who} were left out: they {did}. {remedy}" for who, did in self.left_out.items())

    @cached_property
    def estimate(self) -> Estimate:
        if self.mix:
            return self.mix.people.estimate
        return estimate_quality(self.signs, bool(self.implausible))

    @property
    def expected_errors(self) -> float:
        """Pairs of items that are wrongly together or apart, by the model's own account."""
        resolution = (self.mix.people if self.mix else self).resolution
        return resolution.all_doubts.expected_errors(resolution.entities.labels)

    @property
    def notes(self) -> tuple[str, ...]:
        read = self.evidence.notes if self.settings.method == "auto" else ()
        odd = self.implausible.items() if self.settings.method == "auto" else ()
        doubted = (f"The answers of {name} are implausible: they {reason}." for name, reason in odd)
        return (
            *self.binding.notes,
            *read,
            *self._concluded,
            *self.screening_notes,
            *doubted,
            *self.resolution.notes,
            *dissent_notes(self.outvoted),
        )

    def odds(self, pairs: Pairs) -> Floats:
        """The log odds of any pairs by their content alone."""
        rows = self.evidence.pairs.find(pairs.left, pairs.right)
        return self.evidence.prior[rows] if (rows >= 0).all() else self._read(pairs).prior

    def probability(self, pairs: Pairs) -> Floats:
        """The chance that each of any pairs is the same: over a half exactly where the two share an entity."""
        learnt, labels, blocks = self.resolution.learnt, self.entities.labels, self.items.block_codes
        if learnt is None:
            return self.ruled(pairs, self.resolution.probability(pairs))
        odds = np.append(learnt.odds, np.float32("nan"))[learnt.candidates.find(pairs.left, pairs.right)]
        # The content is read for pairs that were no candidates, since only that can rank them.
        if (unread := np.isnan(odds) & (labels[pairs.left] != labels[pairs.right])).any():
            odds[unread] = self.odds(pairs[unread])
        chance = probability(self.signs, pairs, odds) * (blocks[pairs.left] == blocks[pairs.right])
        voted = self.votes.pairs.find(pairs.left, pairs.right)
        chance[voted >= 0] = self.resolution.consensus.probability[voted[voted >= 0]]
        return self.ruled(pairs, chance)

    def ruled(self, pairs: Pairs, probability: Floats) -> Floats:
        """With 1 or 0 wherever a rule or a decision settles the pair."""
        same, apart = self.binding.constraints.settled(pairs, len(self.items))
        return np.where(same | apart, same, probability)

    def hints(self, names: pl.Series) -> pl.DataFrame:
        """What the content says of the candidate pairs, for screening. `names` has one for each item."""
        pairs, probability = self.evidence.pairs, expit(self.evidence.prior).astype(np.float32)
        sides = {"left": names.gather(pairs.left), "right": names.gather(pairs.right)}
        return pl.DataFrame(sides | {"probability": probability})

    def train(self, method: str = "auto") -> Model:
        """A model for items that nobody has seen."""
        model = train_model(
            self.items,
            self.votes,
            self.resolution,
            self.evidence,
            method=method,
            seed=self.settings.seed,
            shards=self.shards,
            progress=self.progress,
        )
        notes = (*model.notes, *authorship(self.votes.worker_names.filter(self.votes.is_model).to_list()))
        return replace(model, notes=notes, duplicate_free=self._duplicate_free, guide=self.items.guide)

    def next_round(self, backlog: Backlog | None = None) -> Round:
        """The next HITs."""
        if self.settings.design not in DESIGNS:
            raise InputError(f"There is no design {self.settings.design!r}. Choose from {', '.join(DESIGNS)}.")
        return DESIGNS[self.settings.design](self.mix.people if self.mix else self, backlog or Backlog())

    @property
    def _duplicate_free(self) -> tuple[str, ...]:
        """A model remembers those of its training, and a new table need not have them all."""
        return tuple(dict.fromkeys([*(self.model.duplicate_free if self.model else ()), *self.settings.duplicate_free]))

    @property
    def _concluded(self) -> tuple[str, ...]:
        if self.settings.method != "auto" or SAME_SOURCE not in self.evidence.names:
            return ()
        if (learnt := self.resolution.learnt) and learnt.lesson.switched and np.any(self.evidence.scorer.get("style")):
            return (TWO_LISTS,)
        return source_notes(self.items.sources, self.items.source_codes, self.entities.labels, self._duplicate_free)

    def _read(self, only: Pairs | None) -> Evidence:
        if self.model:
            return self.model.evidence(self.items, only=only, shards=self.shards, progress=self.progress)
        earlier, seed = self.earlier() if only is None else None, self.settings.seed
        return pair_evidence(
            self.items, only=only, shards=self.shards, progress=self.progress, seed=seed, earlier=earlier
        )


def _adaptive(flow: Workflow, backlog: Backlog) -> Round:
    settings = flow.settings
    if not len(flow.evidence.pairs):
        blind = blind_evidence(flow.items, settings.seed)
        flow = replace(flow, keeper=lambda _: blind)
    return plan_round(
        flow.items,
        flow.votes,
        flow.resolution,
        flow.estimate,
        backlog,
        hit_size=settings.hit_size,
        workers_per_hit=settings.workers_per_hit,
        target_quality=settings.target_quality,
    )


def _random(flow: Workflow, backlog: Backlog) -> Round:
    settings = flow.settings
    hits = even_hits(
        flow.items, backlog.planned, flow.own_pairs, settings.hit_size, settings.hits_per_item, settings.seed
    )
    return Round(hits, np.full(len(hits), settings.workers_per_hit), done=True)


DESIGNS: dict[str, Callable[[Workflow, Backlog], Round]] = {"adaptive": _adaptive, "random": _random}
