"""A simulated project, stopped at a few stages. Its rounds are longer than a server's, which makes it cheap to run."""

from collections.abc import Iterator

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints
from learning.engine.workflow import Workflow
from learning.maths.planning.rounds import Backlog
from learning.maths.simulation.crowds import HONEST, BudgetCrowd, Crowd
from learning.maths.simulation.desk import Desk

STAGES = {
    "person": (4, 10, 20, 30, 55, 100, 200),
    "team": (12, 30, 70, 150, 400),
    "crowd": (40, 80, 130, 200, 320, 500, 800),
}
TEAM, MOST_SLIPS = 4, 0.1


class Team:
    """Workers who know the truth, and let an item slip now and then: into a group of its own, or into any other."""

    def __init__(self, truth: Ints, n_workers: int, slips: float, random: np.random.Generator) -> None:
        self.truth, self.n_workers, self.slips, self.random = truth, n_workers, slips, random
        self.kinds: tuple[str, ...] = (HONEST,) * n_workers

    def answer(self, worker: int, codes: Ints) -> Ints:
        groups, luck = self.truth[codes], self.random.random(len(codes))
        strayed = np.where(luck < self.slips / 4, self.random.permutation(groups), -1 - codes)
        return np.where(luck < self.slips, strayed, groups)


def workers_of(who: str, start: Workflow, truth: Ints) -> Crowd:
    if who == "crowd":
        return BudgetCrowd(start.items, truth, seed=start.settings.seed)
    random = np.random.default_rng([start.settings.seed, len(truth), len(start.evidence.pairs)])
    return Team(truth, 1, 0, random) if who == "person" else Team(truth, TEAM, random.uniform(0, MOST_SLIPS), random)


def stages(start: Workflow, truth: Ints, who: str) -> Iterator[tuple[int, Workflow]]:
    """The number of answers and the workflow, until the planner stops."""
    items, flow = start.items, start
    desk, hints = Desk(workers_of(who, start, truth), items.ids, None, start.settings.seed), start.hints(items.ids)
    for count in STAGES[who]:
        desk.withdraw()
        hits = flow.next_round(Backlog(crowd_size=desk.crowd_size, room=count - desk.given)).hits
        desk.add(hits, np.ones(len(hits), int))
        if not desk.work(1):
            return
        if who == "crowd":
            desk.screen(hints)
        flow = start.given(Votes.from_frame(desk.answers.filter(status="counted"), items.ids))
        yield desk.given, flow
