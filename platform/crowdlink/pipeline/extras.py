"""The parts of a run that it can do without."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from labeling.errors import InputError

log = logging.getLogger(__name__)


@contextmanager
def optional(part: str, notes: list[str]) -> Iterator[None]:
    """Entities and rankings are paid for, so they are published even if the data defeats a model or the report."""
    try:
        yield
    except InputError as error:
        notes.append(f"This run has no {part}. {error}")
    except (ArithmeticError, ValueError) as error:
        log.exception("The %s could not be made.", part)
        notes.append(f"This run has no {part}, as it could not be worked out: {error}")
