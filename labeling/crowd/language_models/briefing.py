"""What a model is told besides the HIT: the requester's question, instructions and examples."""

from labeling.chat.prompts import example_of
from labeling.crowd.quality.examples import examples_of
from labeling.hits.kinds import ENTITIES, KINDS, goal_of
from labeling.models import Project


def columns_sent(project: Project) -> list[str]:
    """Those that workers see, less the pictures."""
    goal, pictures = goal_of(project), project.columns_with("image")
    return [*filter(None, [goal.query_column]), *(c for c in goal.card_columns(project) if c not in pictures)]


def guidance_of(project: Project) -> str:
    usual = "" if goal_of(project) is ENTITIES else KINDS[project.kind].question
    examples = (example_of(example.cells(columns_sent(project)), example.same) for example in examples_of(project))
    return "\n".join(filter(None, [project.question or usual, project.instructions.strip(), *examples]))
