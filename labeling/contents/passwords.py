"""Passwords and keys, known by their values alone."""

import gzip
from collections import Counter
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import polars as pl

_HASHED = (
    r"^(\$(2[aby]|argon2\w*|[156yP]|apr1)\$|(pbkdf2|argon2|bcrypt|scrypt)\w*[$:]|(sha\d*|md5)\$|\{S?SHA\}|eyJ[\w-]+\.)"
    r".{20,}"
)
_DIGEST = r"(?i)^\*?([0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64}|[0-9a-f]{128})$"
_NO_PASSWORD = r"\s|^.{0,3}$|^.{200}|^[\w.+'-]+@[\w-]+\.[\w.-]+$|://|^www\.|\.[a-z]{3,4}$|^[\W\d]*\d[\W\d]*\pL{0,3}$"
"""Sentences, addresses, files and amounts."""
_PHRASE = r"^(\pL{3,}(\d?[-_.+]\pL{3,}){2,7}|\p{Ll}{3,}( \p{Ll}{3,}){3,7})[-_. ]?\d{0,4}!?$"
_FEWEST, _PHRASES = 3, 20


def are_passwords(values: pl.Series) -> bool:
    """Of distinct values, as are the arguments of the functions below."""
    tried = _possible(values)
    has_signs = _share(tried, "[a-z]", r"\d", r".[!@#$%^&*?]|^[!@$%^&*?]", "^.{6}") > 0.3
    return _share(values, _HASHED) > 0.5 or has_signs or _are_common(tried.str.to_lowercase())


def could_be_passwords(values: pl.Series) -> bool:
    """User names, checksums and opaque ids look the same: random letters and digits, or any word and a number."""
    tried = _possible(values)
    mixed = _share(tried, "[a-z].*[A-Z]", "[A-Z].*[a-z]", r"\d[A-Za-z]", "^.{8}")
    lower = _share(tried, r"^[a-z\d]{8,}$", r"\d[a-z]+\d|[a-z]\d+[a-z]", "[g-z].*[g-z].*[g-z]")
    words = tried.str.extract(r"^(\pL{3,}\p{Ll})\d{1,4}[!?.]?$").drop_nulls()
    return max(mixed, lower, _share(values, _DIGEST)) > 0.5 or 2 * words.n_unique() > len(tried)


def could_be_passphrases(values: pl.Series) -> bool:
    """Always so many words, drawn at random. Sentences and keywords vary in length, and repeat their words."""
    phrases = values.head(_PHRASES).str.replace_all(r"(\p{Ll})(\p{Lu})", "${1}-${2}")
    words = phrases.filter(phrases.str.contains(_PHRASE)).str.to_lowercase().str.extract_all(r"\pL+")
    lengths = Counter(words.list.len())
    if len(words) < max(_FEWEST, 0.8 * len(phrases)) or len(lengths) > 3:
        return False
    said, is_even = words.explode(), max(lengths.values()) > 0.8 * len(words)
    return said.n_unique() > (0.4 if is_even else 0.85) * len(said)


def _possible(values: pl.Series) -> pl.Series:
    """Those that could be passwords, if they are most."""
    possible = values.filter(~values.str.contains(_NO_PASSWORD))
    return possible if len(possible) >= max(_FEWEST, len(values) / 2) else possible.clear()


def _share(values: pl.Series, *patterns: str) -> float:
    fitting = values.to_frame().filter(pl.first().str.contains(pattern) for pattern in patterns)
    return fitting.height / max(len(values), 1)


def _are_common(values: pl.Series) -> bool:
    """The commonest passwords include names and colours, so some must be those that are nothing else."""
    telling = values.filter(values.str.contains(r"[a-z]\d|\d[a-z]|passw|qwert|letmein|iloveyou"))
    if not len(telling):
        return False
    common = sum(value in _common() for value in values)
    return common >= max(_FEWEST, 0.15 * len(values)) and any(value in _common() for value in telling)


@cache
def _common() -> frozenset[str]:
    """The 20,000 that Django refuses. They are read as a file, since the commands on files do not load Django."""
    listed = distribution("django").locate_file("django/contrib/auth/common-passwords.txt.gz")
    return frozenset(gzip.decompress(Path(str(listed)).read_bytes()).decode().split())
