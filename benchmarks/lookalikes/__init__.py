"""Generated tables in which some rows look like duplicates and are not, beside ordinary duplicates.

Each seed gives a table of another size, with other columns and another amount of noise. Its `family` column, which is
no content, is shared by the entities that were made to look alike.
"""

from collections.abc import Callable

import polars as pl

from benchmarks.lookalikes.households import households
from benchmarks.lookalikes.products import products
from benchmarks.lookalikes.scripts import other_scripts
from benchmarks.lookalikes.texts import companies, notices, venues

WITH_FAMILIES: dict[str, Callable[[int], pl.DataFrame]] = {
    make.__name__: make for make in (households, products, other_scripts, companies, notices, venues)
}
LOOKALIKES: dict[str, Callable[[int], pl.DataFrame]] = {
    name: lambda seed, make=make: make(seed).drop("family") for name, make in WITH_FAMILIES.items()
}
"""From a seed to a table with `id`, its content, and the true `entity`."""
