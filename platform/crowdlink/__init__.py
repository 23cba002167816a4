"""Crowdlink: ask a crowd which records, web pages or names are the same thing.

The functions here work on data frames and files, with no server and no Django set-up. See docs/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crowdlink.analysis.aggregation import aggregate
    from crowdlink.analysis.linking import dedupe, link
    from crowdlink.analysis.matchers import evaluate_matchers, match_names
    from crowdlink.analysis.models import EntityModel, NameMatcher, load_model
    from crowdlink.analysis.results import Results
    from crowdlink.analysis.simulation import simulate
    from crowdlink.analysis.training import train
    from labeling.errors import InputError
    from labeling.tables.reader import File
    from learning.maths.projections.transformer import MultiLaplacian

__all__ = [
    "EntityModel",
    "File",
    "InputError",
    "MultiLaplacian",
    "NameMatcher",
    "Results",
    "aggregate",
    "dedupe",
    "evaluate_matchers",
    "link",
    "load_model",
    "match_names",
    "simulate",
    "train",
]

# Imported on first use: the web process and `crowdlink --help` import this package, and need none of them.
_HOMES = {
    "aggregate": "crowdlink.analysis.aggregation",
    "dedupe": "crowdlink.analysis.linking",
    "link": "crowdlink.analysis.linking",
    "evaluate_matchers": "crowdlink.analysis.matchers",
    "match_names": "crowdlink.analysis.matchers",
    "EntityModel": "crowdlink.analysis.models",
    "NameMatcher": "crowdlink.analysis.models",
    "load_model": "crowdlink.analysis.models",
    "Results": "crowdlink.analysis.results",
    "simulate": "crowdlink.analysis.simulation",
    "train": "crowdlink.analysis.training",
    "InputError": "labeling.errors",
    "File": "labeling.tables.reader",
    "MultiLaplacian": "learning.maths.projections.transformer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'crowdlink' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
