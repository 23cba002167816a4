"""Why a person cannot join."""

from labeling.runtime.protocol import Refusal


class TurnedAwayError(Refusal):
    """This person may not join, or not by this link."""

    def __init__(self, message: str) -> None:
        super().__init__(403, "turned_away", message)


class TryLaterError(Refusal):
    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(429, "try_later", message, retry_after)
