"""Reading the model files of earlier formats."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from labeling.maths.arrays import Floats
from learning.maths.model.file import ModelFile
from learning.maths.records.features import GENERAL, VETO, general_weights
from learning.maths.records.general import general_scorer

FILE = Path(__file__).with_name("format-1.json")
"""Each feature of format 1 as a sum of today's. `python -m benchmarks.old_models --write` fits it."""
OLDER_FEATURES = (
    "This model was trained by an earlier release, which measured records in another way. What it learnt has been "
    "translated. Train it again to make full use of the answers."
)
GENERAL_IN_FORMAT_1 = 20
KINDS = ("one source", "several sources")
MOST_SAY, LABELS_FOR_HALF = 0.5, 50
"""The more labels the old weights rest on, the more they count. Today's general scorer has the rest of the say."""


def migrated(file: ModelFile) -> ModelFile:
    """Only the model of records changed with format 2."""
    if file.version > 1 or file.settings["scorer"] != "records":
        return file
    weights = translated(file, json.loads(FILE.read_text())[kind_of(file)])
    notes = [*file.settings["notes"], *[OLDER_FEATURES] * bool(file.settings["training"]["labelled_pairs"])]
    return replace(
        file, settings=file.settings | {"notes": notes}, arrays={"weights": weights} | general_scorer().pack()
    )


def kind_of(file: ModelFile) -> str:
    """The old features meant something else between sources."""
    return KINDS["source" in file.settings["key_columns"]]


def translated(file: ModelFile, sums: dict[str, list[list[float]]]) -> Floats:
    general, columns = np.split(file.arrays["weights"], [GENERAL_IN_FORMAT_1])
    weights = np.append(sums["general"] @ general, sums["by column"] @ columns.reshape(2, -1))
    weights[GENERAL.index(VETO)] = 1
    labels, usual = max(int(file.settings["training"]["labelled_pairs"]), 0), general_weights(len(columns) // 2)
    return usual + MOST_SAY * labels / (labels + LABELS_FOR_HALF) * (weights - usual)
