"""What a requester chooses for a project of entities, whichever door they came through."""

from dataclasses import dataclass

from labeling.errors import InputError

MOST_SEED = 2**32 - 1
PREFERENCES = {"balance": 0.0, "precision": -1.5, "recall": 1.5}
"""What each adds to the log odds of a merge: the worse kind of mistake counts about four times as much."""


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    """How votes become a consensus."""
    duplicate_free: tuple[str, ...] = ()
    """The sources in which no two items are the same thing."""
    prefer: str = "balance"
    """Which of `PREFERENCES` the entities should favour."""
    design: str = "adaptive"
    hit_size: int = 10
    hits_per_item: int = 5
    workers_per_hit: int = 5
    target_quality: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if self.prefer not in PREFERENCES:
            raise InputError(f"There is no preference {self.prefer!r}. Choose from {', '.join(PREFERENCES)}.")
        check_range("The HIT size (n)", self.hit_size, 2, 50)
        check_range("HITs per item (V)", self.hits_per_item, 1, 100)
        check_range("Workers per HIT (R)", self.workers_per_hit, 1, 1000)
        check_range("The target quality", self.target_quality, 0.5, 1)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MOST_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MOST_SEED:,}.")


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"{name} must be from {low} to {high:,}, not {value}.")
