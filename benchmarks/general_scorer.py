"""Fit the general scorer on public and generated tables, once without each family. `refit` writes the product's own."""

import argparse
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from aggregation.maths.pairs.lesson import Lesson
from benchmarks.cut_weights import Cuts, fit_cut
from benchmarks.kinds import KINDS
from benchmarks.kinds.worlds import world
from benchmarks.link_weights import MATCH_WORTH, Scored, fit_links
from benchmarks.lookalikes import LOOKALIKES, WITH_FAMILIES
from benchmarks.people import people
from benchmarks.record_sets import FAMILIES, RecordSet, lists_of_names, table
from benchmarks.reshaping import reshaped, two_lists
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from learning.maths.records.comparison import LIKENESS
from learning.maths.records.features import BY_COLUMN, MEASURED, general_score, measured_features
from learning.maths.records.general import FILE, FIRST, HOPELESS, SECOND, General, Looks, Network, SecondLook
from learning.maths.records.serials import serial_columns
from learning.maths.records.table import Norms, Records
from learning.maths.scorer import Evidence

SIZES = (2000, 2000, 1200, 1200, 1200, 800, 800, 800, 400, 400, 400, 100, 60, 40, 20, 12, 9, 6, 4)
"""The rows in each reshaped copy of a table."""
WORLDS = 160
MATCHES, OTHERS = 800, 1600
"""About how many of a table's candidates are fitted on."""
NOISE = 0.2
"""Added to the inputs in fitting, in their deviations. It keeps the networks smooth, which serves on other tables."""
SPREAD_STEPS, TAUGHT_MATCHES = 2, 150
UNITS, STEPS, BATCH, DECAY = 24, 6000, 512, 3e-5


@dataclass(frozen=True)
class Example:
    """A table, with a sample of its candidates and what each of those counts for."""

    family: str
    looks: Looks
    truth: Ints
    weight: float
    rows: Ints
    same: Bools
    worth: Floats


def tables() -> Iterator[tuple[str, pl.DataFrame, float]]:
    """Each with its family, and its weight."""
    originals = [(family, name, table(name), SIZES) for name, family in FAMILIES.items()]
    originals.append(("generated", "people", people(4000, seed=999), SIZES))
    for family, makers in KINDS.items():
        originals += [(family, make.__name__, make(2000), SIZES[2::2]) for make in makers]
    originals += [("names", f"names {place}", frame, SIZES[4::3]) for place, frame in enumerate(lists_of_names())]
    for family, name, frame, sizes in originals:
        weight = sum(family == other for other, *_ in originals) ** -0.5
        yield family, frame, 3 * weight
        for place, rows in enumerate(sizes):
            shape = reshaped(frame, rows, zlib.crc32(f"{name}{place}".encode()))
            # The truth of two lists leaves out the duplicates within each, which only their sources excuse.
            hidden = "source" in frame and "source" not in shape and frame["source"].n_unique() == 2
            yield family, shape, weight * (0.1 if hidden else 1)
    for seed in range(WORLDS):
        yield "worlds", world(seed), 0.6
    for seed, rows in enumerate((30, 60, 60, 200, 500, 1500)):
        yield "generated", people(rows, duplicates=0.03 * (seed % 2), seed=1000 + seed), 1
    for make in LOOKALIKES.values():
        for seed in range(8):
            yield "lookalikes", make(seed), 0.5
        for seed in range(8, 14):
            yield "lookalikes", two_lists(make(seed), np.random.default_rng(seed)), 0.3
    for make in WITH_FAMILIES.values():
        for seed in range(14, 26):
            frame = make(seed).sort(pl.len().over("family") < 3, "family").drop("family").head(3 * (seed - 12))
            yield "lookalikes", two_lists(frame, np.random.default_rng(seed)) if seed % 2 else frame, 0.3


def example_of(family: str, frame: pl.DataFrame, weight: float) -> Iterator[Example]:
    known = RecordSet.of(frame)
    records, size = Records.of(known.items, serial_columns(known.items.content)), len(frame)
    neighbours = records.search(records.index(), np.arange(size)).neighbours
    if len(pairs := Pairs.of(*neighbours)):
        looks, same = records.looks(pairs, neighbours, Norms.of(records)), known.same(pairs)
        # Most candidates are plainly different, and a few stand in for them.
        interest = looks.comparison.measures[:, LIKENESS] ** 2 + 0.01
        drawn = np.where(same, MATCHES / max(same.sum(), 1), OTHERS * interest / (interest @ ~same + 1)).clip(max=1)
        rows = np.flatnonzero(np.random.default_rng(0).random(len(same)) < drawn)
        worth = weight * min(1, size / 1000) ** 0.2 / max(same.sum(), size / 20, 2)
        yield Example(family, looks, known.truth, weight, rows, same[rows], worth / drawn[rows])


def fitted(examples: Sequence[Example]) -> tuple[General, dict[str, float]]:
    """The scorer, and the weights of links that suit it."""
    same, worth = (np.concatenate([getattr(each, name) for each in examples]) for name in ("same", "worth"))
    made = np.concatenate([np.full(len(each.rows), each.family == "lookalikes") for each in examples])
    inputs = np.concatenate([each.looks.inputs(each.rows) for each in examples])
    # The veto parts these. Fitted on them, the networks would find too few matches in any untidy table.
    vetoed = made & ~same & (inputs[:, FIRST.index("similar spelling")] > 0.5)
    vetoed &= inputs[:, FIRST.index("within a source")] + inputs[:, FIRST.index("across sources")] == 0
    worth = worth * ~vetoed * np.where(same, MATCH_WORTH, 1)
    first = _networks(inputs, same, worth, count=2)
    looks = [each.looks.second_look(first) for each in examples]
    inputs = np.concatenate([look.inputs(each.rows) for look, each in zip(looks, examples, strict=True)])
    second = _networks(inputs, same, worth, count=3)
    large = [(each, look) for each, look in zip(examples, looks, strict=True) if each.same.sum() > MATCHES / 2]
    spreads = _spreads([(each, measured_features(look, second, each.rows)) for each, look in large])
    scored = [_scored(each, look, second) for each, look in large if each.family != "lookalikes"]
    return General(first, second, spreads), fit_links(scored)


def _scored(example: Example, look: SecondLook, second: Network) -> Scored:
    odds = np.concatenate([general_score(second, look.inputs(rows)) for rows in look.looks.chunks()])
    return Scored(look.looks.graph.pairs, odds, example.truth, example.weight)


def _spreads(tables: Sequence[tuple[Example, Floats]]) -> Floats:
    """By EM: each table is taught by its own truth, and the spread is the root mean square of what they learn."""
    lessons = []
    for each, features in tables:
        rows, width = np.flatnonzero(features[:, 0] > HOPELESS)[::2], each.looks.comparison.alike.shape[1]
        kind = np.append(np.arange(len(MEASURED)), len(MEASURED) + np.arange(len(BY_COLUMN) * width) // width)
        worth = each.worth[rows] * TAUGHT_MATCHES / (each.worth[rows] @ each.same[rows] + 1e-9)
        lessons.append((features[rows], each.same[rows], worth, kind))
    # At first, a deviation of any feature is worth half a unit of log odds.
    variances = [np.bincount(kind, features.var(axis=0)) / np.bincount(kind) for features, *_, kind in lessons]
    spreads = 0.5 / np.sqrt(np.mean(variances, axis=0) + 1e-3)
    for _ in range(SPREAD_STEPS):
        squares = []
        for features, same, worth, kind in lessons:
            content = Evidence(Pairs.of(), features, (), features[:, 0], spread=spreads[kind])
            lesson = Lesson.before_answers(content).taught(features, content.prior, same, worth)
            square = lesson.weights**2 + (np.diag(lesson.covariance) * lesson.spread**2)[1:]
            squares.append(np.bincount(kind, square) / np.bincount(kind))
        spreads = np.sqrt(np.mean(squares, axis=0))
    return spreads.astype(np.float32)


def _networks(inputs: Floats, same: Bools, worth: Floats, *, count: int) -> Network:
    """The mean of several networks, as one. They are fitted side by side, by Adam, each to its own error."""
    mean, deviation = inputs.mean(axis=0, dtype=float), inputs.std(axis=0, dtype=float).clip(0.05)
    inputs = np.column_stack([(inputs - mean) / deviation, np.ones(len(same))]).astype(np.float32)
    random, output = np.random.default_rng(0), np.resize(np.float32([0.5, -0.5]), count * UNITS)
    outputs = np.repeat(np.eye(count, dtype=np.float32), UNITS, axis=0) * output[:, None]
    is_input = np.append(np.ones(len(mean), np.float32), np.float32(0))
    noise = random.standard_normal((8 * BATCH, len(is_input)), np.float32) * is_input * NOISE
    weights = random.standard_normal((len(is_input), len(output)), np.float32) / 10
    speed, size = np.zeros_like(weights), np.zeros_like(weights)
    for step, rows in enumerate(random.choice(len(same), (STEPS, BATCH), p=worth / worth.sum())):
        batch = inputs[rows] + noise[random.integers(7 * BATCH) :][:BATCH]
        hidden = batch @ weights
        error = expit(np.maximum(hidden, 0) @ outputs) - same[rows, None]
        slope = batch.T @ ((error @ outputs.T) * (hidden > 0)) / BATCH + DECAY * is_input[:, None] * weights
        speed += (slope - speed) / 10
        size += (slope**2 - size) / 100
        weights -= (1 - step / STEPS) / 100 * speed / (np.sqrt(size) + 1e-6)
    scaled = weights[:-1] / deviation[:, None]
    return Network(np.vstack([scaled, weights[-1] - mean @ scaled]).astype(np.float32), output / count)


def write(path: Path, general: General, links: dict[str, float], cut: dict[str, float]) -> None:
    arrays = {name: array.astype(float).round(3).tolist() for name, array in general.pack().items()}
    parts = {"inputs": list(SECOND), "networks": arrays, "links": links, "cut": cut}
    path.write_text(json.dumps(parts, separators=(",", ":")) + "\n")


def refit(left_out: Path, *, own: bool) -> None:
    """Write to the folder one scorer without each family. With `own`, also write the product's, fitted on all."""
    examples = [example for entry in tables() for example in example_of(*entry)]
    families = sorted({*FAMILIES.values(), *KINDS})
    scorers = {family: fitted([each for each in examples if each.family != family]) for family in families}
    cuts = {family: list(_cuts(examples, family, *scorers[family])) for family in families}
    left_out.mkdir(parents=True, exist_ok=True)
    for family in families:
        cut = fit_cut([each for other in families if other != family for each in cuts[other]])
        write(left_out / f"{family}.json", *scorers[family], cut)
    if own:
        write(FILE, *fitted(examples), fit_cut([each for family in families for each in cuts[family]]))


def _cuts(examples: Sequence[Example], family: str, general: General, links: dict[str, float]) -> Iterator[Cuts]:
    for each in examples:
        if each.family == family:
            yield Cuts.of(_scored(each, each.looks.second_look(general.first), general.second), each.looks, links)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--left-out", type=Path, metavar="DIR", required=True, help="write them here")
    refit(parser.parse_args().left_out, own=False)
