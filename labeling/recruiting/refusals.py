"""Refusals that have an HTTP status of their own."""

from labeling.errors import InputError


class TurnedAwayError(InputError):
    """This person may not join, or not by this link."""

    status, code = 403, "turned_away"


class TryLaterError(InputError):
    status, code = 429, "try_later"

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after
