"""An audit's sample as JSON, with item numbers in place of the codes."""

from dataclasses import asdict, replace

import numpy as np

from aggregation.maths.audit.sampling import Sample
from labeling.maths.arrays import Ints
from labeling.runtime.protocol import Json


def as_stored(sample: Sample, numbers: Ints) -> Json:
    numbered = replace(sample, item=numbers[sample.item], other=numbers[sample.other])
    return {name: np.asarray(value).tolist() for name, value in asdict(numbered).items()}


def sample_of(stored: Json) -> Sample:
    arrays: Json = {name: np.array(value) for name, value in stored.items() if isinstance(value, list)}
    return Sample(**stored | arrays)
