"""The errors that users cause and can mend. Every interface shows their text as it stands."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, in a file, the row."""


class ConflictError(InputError):
    """A sound request that the present state does not allow."""
