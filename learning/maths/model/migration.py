"""Reading the model files of earlier formats."""

from dataclasses import replace

import numpy as np

from learning.maths.model.file import ModelFile
from learning.maths.records.features import BY_COLUMN, by_column, general_weights
from learning.maths.records.general import general_scorer

OLDER_FEATURES = (
    "This model was trained by an earlier release, which measured records in another way. It keeps what it learnt "
    "about columns that differ. Train it again to make full use of the answers."
)
_GENERAL_IN_FORMAT_1 = 20


def migrated(file: ModelFile) -> ModelFile:
    """Only the model of records changed with format 2. Its general weights give way to today's general scorer."""
    if file.version > 1 or file.settings["scorer"] != "records":
        return file
    width = len(file.settings["columns"])
    # Before any answer, a differing column had no weight of its own, so all of that weight was learnt.
    _, differs = file.arrays["weights"][_GENERAL_IN_FORMAT_1:].reshape(2, width)
    weights = general_weights(width)
    by_column(weights)[BY_COLUMN.index("differs")][:] = differs
    notes = [*file.settings["notes"], *[OLDER_FEATURES] * bool(np.any(differs))]
    return replace(
        file, settings=file.settings | {"notes": notes}, arrays={"weights": weights} | general_scorer().pack()
    )
