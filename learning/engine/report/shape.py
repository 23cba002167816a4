"""What a run's report holds. It is plain JSON, and its size does not grow with the project."""

from typing import Literal, TypedDict

NO_VOTES = "no-votes"


class MethodRow(TypedDict):
    """A figure is None where there was nothing to measure it on."""

    method: str
    """The method's public name, or `NO_VOTES` for the content alone."""
    f1: float | None
    precision: float | None
    recall: float | None
    b_cubed: float | None
    auc: float | None
    seconds: float
    """CPU time to aggregate or train, on the items that the comparison used."""
    curve: list[list[float]]
    """Up to 50 points of [recall, precision]."""


class Comparison(TypedDict):
    against: Literal["gold", "consensus"]
    explanation: str
    """What was held out and what it was scored against, for a requester."""
    items: int
    pairs: int
    matches: int
    rows: list[MethodRow]


class Dot(TypedDict):
    id: str
    block: str
    entity: int
    """The item's label in the resolution's entities."""
    x: float
    y: float


class WorkerAccuracy(TypedDict):
    worker: str
    votes: int
    accuracy: float


class BlockAccuracy(TypedDict):
    """The clustering paper's Figures 2 to 4 for one block: shares of pairs judged as the gold has them."""

    block: str
    pairs: int
    workers: list[WorkerAccuracy]
    """The busiest 30 at most, best first."""
    mean: float
    deviation: float
    """With `mean`, over all of the block's workers."""
    majority: float
    consensus: float


class ColumnLesson(TypedDict):
    """A figure is None where no pair shows it."""

    column: str
    in_matches: float | None
    in_near_misses: float | None
    """How often the cells agree, where both are filled: in the matches, and in the likeliest pairs kept apart."""
    if_agrees: float | None
    if_differs: float | None
    """What the column then adds to a pair's log odds, on average."""


class Preview(TypedDict):
    """The entities under one preference, beside those of the run."""

    prefer: str
    entities: int
    joined: int
    parted: int
    """Numbers of pairs."""
    examples: dict[str, list[list[str]]]
    """The ids of a few pairs that would be `joined`, and `parted`."""


class Report(TypedDict):
    consensus: Comparison | None
    """The methods for pairs. None, with a note, where there is nothing to compare them on."""
    models: Comparison | None
    map: list[Dot]
    """Up to 300 items, with x and y from 0 to 1."""
    blocks: list[BlockAccuracy]
    """Only with gold: the 50 blocks with the most votes at most."""
    columns: list[ColumnLesson]
    preferences: list[Preview]
    notes: list[str]
