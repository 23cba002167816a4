"""The errors that users cause and can mend. Every interface shows their text as it stands."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, in a file, the row."""


class ConflictError(InputError):
    """A sound request that the present state does not allow."""


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:20])) + (", ..." if len(names) > 20 else "")
