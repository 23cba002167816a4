"""What a project's settings will cost, before launch."""

from dataclasses import dataclass

from labeling.hits.kinds import ENTITIES, KINDS, RANKINGS, goal_of
from labeling.models import Hit, Project
from labeling.projects.item_counts import block_sizes
from learning.forecasts import doubt_in, is_unread
from learning.maths.planning.cost import estimate_calls, estimate_cost
from learning.maths.planning.dealing import hit_count

# Answers after which the adaptive design leaves a query: at the earliest, and usually (docs/benchmarks.md).
FEWEST_TO_SETTLE, USUAL_TO_SETTLE = 3, 13


@dataclass(frozen=True)
class Estimate:
    hits: int
    answers: int
    low: int
    high: int
    """The range of the answers, which is exact for the random design."""
    provisional: bool
    """Whether this goes by the number of items alone, because the table is still being read."""


def estimate(project: Project) -> Estimate:
    """The HITs and answers that the project's settings imply, saved or not."""
    sizes, overlap = block_sizes(project), project.workers_per_hit
    if project.is_adaptive and goal_of(project) is ENTITIES:
        items = sum(size * blocks for size, blocks in sizes.items() if size > 1)
        cost = estimate_cost(items, doubtful=doubt_in(project), hit_size=project.hit_size)
        hits, answers = min(cost.expected, project.budget or cost.expected), [cost.low, cost.expected, cost.high]
    else:
        hits_for = {ENTITIES: _hits_for_block, RANKINGS: _hits_for_query}[goal_of(project)]
        hits = sum(blocks * hits_for(project, size) for size, blocks in sizes.items())
        each = [FEWEST_TO_SETTLE, USUAL_TO_SETTLE, overlap] if project.is_adaptive else [overlap] * 3
        answers = [hits * min(number, overlap) for number in each]
    low, expected, high = (min(number, project.budget or number) for number in answers)
    return Estimate(hits, expected, low, high, provisional=project.is_adaptive and is_unread(project))


def model_calls(project: Project) -> tuple[int, int]:
    """The fewest and the most calls that a language model is likely to need. It answers no HIT twice."""
    if not (project.is_adaptive and goal_of(project) is ENTITIES):
        return (hits := estimate(project).hits), hits
    items = sum(size * blocks for size, blocks in block_sizes(project).items() if size > 1)
    return estimate_calls(items, project.hit_size)


def _hits_for_block(project: Project, size: int) -> int:
    return hit_count(size, project.hit_size, project.hits_per_item)


def _hits_for_query(project: Project, size: int) -> int:
    step = KINDS[project.kind].first_step(project)
    return int(step != Hit.Step.RANK) + int(size > 1 and step != Hit.Step.RATE_AND_ORDER)
