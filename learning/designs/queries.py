"""HITs for ranking: one for each query and step. The adaptive design adds slots until the order is settled."""

from collections import Counter, defaultdict

import polars as pl

from aggregation.maths.rankings import aggregate_rankings
from aggregation.review import decided_rankings
from labeling.hits import leases, supply
from labeling.hits.kinds import KINDS
from labeling.models import Hit, Item
from learning.designs.for_models import has_models
from learning.designs.plan import Plan, answers_affordable
from learning.inputs import Inputs
from learning.maths.authors import only_models
from learning.maths.planning.rankings import plan_rankings

Step = Hit.Step


def plan_queries(inputs: Inputs) -> Plan:
    planner = _Planner(inputs)
    first = KINDS[inputs.project.kind].first_step(inputs.project)
    # A lone candidate can be rated, but there is no order to ask for.
    ordered = {query: numbers for query, numbers in planner.candidates.items() if len(numbers) > 1}
    unfinished = planner.ask(first, ordered if first == Step.RANK else planner.candidates)
    if first == Step.RATE:
        rated = {query: numbers for query, numbers in ordered.items() if query not in unfinished}
        unordered = planner.ask(Step.ORDER, planner.in_crowd_order(rated))
        unfinished |= unordered if inputs.project.is_adaptive else set()
    planner.plan.done = not unfinished or not (inputs.project.is_adaptive or first == Step.RATE)
    return planner.plan


class _Planner:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.project = inputs, inputs.project
        self.plan = Plan(for_models={} if has_models(self.project) else None)
        rows = list(Item.visible(self.project).order_by("number").values_list("block", "external_id"))
        self.number_of = {row: number for number, row in enumerate(rows)}
        self.candidates: dict[str, list[int]] = defaultdict(list)
        for number, (query, _) in enumerate(rows):
            self.candidates[query].append(number)
        self.decided = set(decided_rankings(self.project))
        self.settled: set[tuple[str, str]] = set()
        self.leased = Counter(leases.leases_of(self.project).values_list("hit", flat=True))
        made = supply.work_hits(self.project).values_list(
            "pk", "step", "items", "slots", "taken", "set_aside", "audience", named=True
        )
        self.hits = {(hit.step, rows[hit.items[0]][0]): hit for hit in made}
        self.affordable = answers_affordable(self.project)

    def ask(self, step: str, queries: dict[str, list[int]]) -> set[str]:
        """Plan one step of these queries, and return those that still await answers to it."""
        made = {query: hit for query in queries if (hit := self.hits.get((step, query)))}
        closed = self.decided | {query for query, hit in made.items() if hit.set_aside}
        open_ = [query for query in queries if query not in closed]
        pending = {query: hit.slots - hit.taken + self.leased[hit.pk] for query, hit in made.items()}
        with_models = set()
        if self.plan.for_models is not None:
            self.plan.for_models[step] = [(queries[query], 1) for query in open_ if query not in made]
            with_models = {
                q for q in open_ if q not in made or (made[q].audience == Hit.Audience.MODELS and pending[q])
            }
            open_ = [query for query in open_ if query not in with_models]
        if self.project.is_adaptive:
            more = self._until_settled(step, open_, pending)
        else:
            more = {query: self.project.workers_per_hit for query in open_ if query not in made}
        self.plan.new_hits[step] = [
            (queries[query], more[query]) for query in open_ if query in more and query not in made
        ]
        self.plan.more_slots |= {made[query].pk: slots for query, slots in more.items() if query in made}
        needless = {query for query in made if (step, query) in self.settled}
        self.plan.satisfied += [made[query].pk for query in needless if made[query].taken < made[query].slots]
        held = {query for query in needless if self.leased[made[query].pk]}
        awaited = {query for query in open_ if query in more or (pending.get(query) and query not in needless - held)}
        return awaited | with_models

    def in_crowd_order(self, queries: dict[str, list[int]]) -> dict[str, list[int]]:
        """The queries that have ratings, each with its candidates in the order that the ratings give."""
        ratings = self.inputs.answers.filter(pl.col("rating").is_not_null(), pl.col("query").is_in(list(queries)))
        ordered: dict[str, list[int]] = defaultdict(list)
        if not ratings.is_empty():
            ranked = aggregate_rankings(ratings, seed=self.project.seed).rankings
            for query, candidate in ranked.select("query", "candidate").iter_rows():
                ordered[query].append(self.number_of[query, candidate])
        return ordered

    def _until_settled(self, step: str, queries: list[str], pending: dict[str, int]) -> dict[str, int]:
        if not queries:
            return {}
        round_ = plan_rankings(
            self.inputs.answers,
            queries,
            step=str(step) if step in (Step.RATE, Step.ORDER) else None,
            ceiling=self.project.workers_per_hit,
            pending=pending,
            budget=self.affordable,
            target_quality=self.project.target_quality,
            present=set(supply.active_workers(self.project).values_list("name", flat=True)),
            spared=mix.spared(self.project.target_quality) if (mix := self.inputs.ranking_mix) else (),
        )
        self.settled |= {(step, query) for query in round_.queries.filter("settled")["query"]}
        self.plan.reserve = round_.reserve
        more = dict(round_.queries.filter(pl.col("more") > 0).select("query", "more").iter_rows())
        if self.affordable is not None:
            self.affordable -= sum(more.values())
        self.plan.estimated_quality = None if only_models(self.inputs.answers) else round_.estimated_quality
        self.plan.notes = round_.notes
        return more
