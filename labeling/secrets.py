"""Secrets that we issue. They are long and random, so a fast hash is enough to store them by."""

import hashlib
from secrets import token_urlsafe


def new_secret() -> str:
    # The prefix lets scanners spot a leaked one, and keeps a leading dash from looking like an option.
    return "cl_" + token_urlsafe(32)


def new_link_key() -> str:
    return token_urlsafe(15)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
