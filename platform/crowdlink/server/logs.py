"""Log lines with no secret in them, whichever library wrote them."""

import logging
import re

SECRETS = re.compile(
    r"""
      (?<=/w/)[\w-]{16,}            # a worker link's key
    | (?<=/reconcile/)[\w-]{16,}    # a reconciliation key
    | \bcl_[\w-]{16,}               # a token that we issued
    | (?<=://)[^\s/@]+(?=@)         # the user and password in a URL
    """,
    re.VERBOSE,
)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("[secret]", super().format(record))
