"""Where the benchmarks' data is. It is not ours to redistribute, so it lies outside the checkout."""

import os
from pathlib import Path

import polars as pl

DATA = Path(os.environ.get("CROWDLINK_BENCH_DATA", Path(__file__).parents[2] / "shared" / "data"))


def read(path: str) -> pl.DataFrame:
    """A CSV file under the data folder, all as text."""
    return pl.read_csv(DATA / path, infer_schema=False).fill_null("")
