"""A command's files, each with the options that say how to read it: `--header 3`, or `--header b.csv=3`."""

from argparse import Namespace
from pathlib import Path

from labeling.tables.reader import READING, File


def first_file(path: str, options: Namespace) -> File:
    """It takes also the options that name no file."""
    return File(path, **_told(options, path, path))


def other_file(path: str | None, options: Namespace) -> File | None:
    return File(path, **_told(options, path, "")) if path else None


def _told(options: Namespace, path: str, unless_named: str) -> dict[str, str]:
    told = {}
    for name in READING:
        for word in getattr(options, name):
            file, _, value = word.partition("=")
            if not (value and Path(file).is_file()):
                file, value = unless_named, word
            if Path(file) == Path(path):
                told[name] = value
    return told
