"""Each command on files: it calls the Python API, writes the result, and returns the lines of its summary."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import crowdlink
from crowdlink.analysis.asked import ModelOptions
from crowdlink.analysis.inputs import Columns
from crowdlink.analysis.results import Results, counted
from crowdlink.cli.reading import first_file, other_file
from labeling.errors import InputError
from labeling.maths.arrays import Progress
from labeling.tables.addresses import database_at, shown_address
from labeling.tables.reader import Source, naming, read_table
from labeling.tables.writers import write_table

_FIRST_LOOK = (
    ("golden", "one merged row for each entity"),
    ("resolved", "your rows, each with its entity"),
    ("matches", "the rows that match, side by side"),
    ("unmatched", "the rows with no match"),
)


def dedupe(options: Namespace, progress: Progress) -> list[str]:
    return _saved(crowdlink.dedupe(*_sources(options), progress=progress, **_linking(options)), options, _FIRST_LOOK)


def link(options: Namespace, progress: Progress) -> list[str]:
    return _saved(crowdlink.link(*_sources(options), progress=progress, **_linking(options)), options, _FIRST_LOOK)


def aggregate(options: Namespace, progress: Progress) -> list[str]:
    settings = _settings(options, "method", "seed", "duplicate_free", "prefer")
    answers, mapping = first_file(options.answers, options), _distinct(options.map, "--map")
    items = other_file(options.items, options)
    return _saved(crowdlink.aggregate(answers, items, mapping=mapping, progress=progress, **settings), options)


def train(options: Namespace, progress: Progress) -> list[str]:
    settings = _settings(options, "method", "seed", "duplicate_free")
    items, mapping = first_file(options.items, options), _distinct(options.map, "--map")
    model = crowdlink.train(items, other_file(options.answers, options), mapping=mapping, progress=progress, **settings)
    _refuse_overwriting([Path(options.out)], options)
    model.save(options.out)
    return [*_noted(model.notes), f"Wrote the model to {options.out}."]


def resolve(options: Namespace, progress: Progress) -> list[str]:
    model = crowdlink.load_model(options.model)
    if not isinstance(model, crowdlink.EntityModel):
        raise InputError(f"{options.model} is a name matcher. Use it with `crowdlink match-names --matcher`.")
    items, pairs = first_file(options.items, options), other_file(options.pairs, options)
    return _saved(
        model.resolve(items, pairs, progress=progress, **_settings(options, "duplicate_free", "prefer")), options
    )


def match_names(options: Namespace, progress: Progress) -> list[str]:
    with naming(shown_address(options.pairs)):
        pairs = read_table(first_file(options.pairs, options))
        for column in ("query", "candidate"):
            pairs.require(column)
    scored = crowdlink.match_names(pairs, options.matcher)
    write_table(scored, Path(options.out))
    summary = f"Scored {counted(scored.height, 'pair')} of names with {options.matcher}."
    return [summary, *_noted(pairs.notes), f"Wrote {options.out}."]


def evaluate_matchers(options: Namespace, progress: Progress) -> list[str]:
    results = crowdlink.evaluate_matchers(
        first_file(options.rankings, options),
        gold=other_file(options.gold, options),
        scores={name: other_file(path, options) for name, path in _distinct(options.scores, "--scores").items()},
        train=options.train,
        seed=options.seed,
    )
    return _saved(results, options)


def simulate(options: Namespace, progress: Progress) -> list[str]:
    sizes = ("hit_size", "hits_per_item", "workers_per_hit", "budget", "target_quality")
    settings = _settings(options, "design", "compare", "prefer", "seed", "duplicate_free", *sizes)
    return _saved(crowdlink.simulate(first_file(options.items, options), progress=progress, **settings), options)


COMMANDS: dict[str, Callable[[Namespace, Progress], list[str]]] = {
    "dedupe": dedupe,
    "link": link,
    "aggregate": aggregate,
    "train": train,
    "resolve": resolve,
    "match-names": match_names,
    "evaluate-matchers": evaluate_matchers,
    "simulate": simulate,
}


def _settings(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in (*names, *Columns.__annotations__)}


def _linking(options: Namespace) -> dict[str, Any]:
    if database := database_at(options.out):
        # Before the work is done, and not after.
        database.result("entities").check_new()
    if options.model_url:
        # Before the model is paid.
        _refuse_overwriting([Path(options.out, f"answers.{options.format}")], options)
    settings = _settings(
        options,
        *ModelOptions.__optional_keys__ - {"model_key"},
        "ask",
        "previous",
        "golden",
        "prefer",
        "seed",
        "duplicate_free",
    )
    return settings | {
        # Where the results go to a database, the answers are saved meanwhile in this folder.
        "asked": Path("" if database else options.out, "asked.csv"),
        "answers": other_file(options.answers, options),
        "mapping": _distinct(options.map, "--map"),
    }


def _sources(options: Namespace) -> list[Source]:
    first, *others = (file for _, file in options.sources)
    files = [first_file(first, options), *(other_file(file, options) for file in others)]
    return [{name: file} if name else file for (name, _), file in zip(options.sources, files, strict=True)]


def _distinct(assignments: list[tuple[str, str]], option: str) -> dict[str, str]:
    names = [name for name, _ in assignments]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{option} gives {repeated[0]!r} twice.")
    return dict(assignments)


def _saved(results: Results, options: Namespace, explained: Sequence[tuple[str, str]] = ()) -> list[str]:
    _refuse_overwriting([Path(options.out, f"{name}.{options.format}") for name in results], options)
    written, place = [path.name for path in results.save(options.out, options.format)], shown_address(options.out)
    said = [results.summary, *_noted(results.notes)]
    if not explained:
        return [*said, f"Wrote {', '.join(written)} in {place}."]
    names = dict(zip(results, written, strict=False))
    first = {names[table]: text for table, text in explained}
    listing = [f"  {name:{max(map(len, first))}}  {text}" for name, text in first.items()]
    return [*said, f"Wrote in {place}:", *listing, f"  and {', '.join(name for name in written if name not in first)}"]


def _refuse_overwriting(outputs: list[Path], options: Namespace) -> None:
    inputs = [vars(options).get(name) for name in ("items", "answers", "pairs", "rankings", "gold", "model")]
    inputs += [file for _, file in vars(options).get("sources", ())]
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in inputs if path and Path(path).exists()):
            raise InputError(f"{output} is one of the input files, and would be overwritten. Choose another --out.")


def _noted(notes: Iterable[str]) -> list[str]:
    return [f"Note: {note}" for note in notes]
