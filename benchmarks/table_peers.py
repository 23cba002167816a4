"""Splink and dedupe on the tables of records, each set up for the table. `benchmarks.tables` gives our side."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import polars as pl

from aggregation.maths.metrics import pairwise
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, RecordSet, table

TABLES = {"splink": ("chicago_ece", "cora", "fodors_zagats", "febrl3", "febrl4"), "dedupe": tuple(FAMILIES)}


def measured(tool: str, python: str, name: str) -> list[object]:
    """The peer gets the text in lower case and without punctuation."""
    frame = table(name).select(
        pl.all().str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars().replace("", None)
    )
    with tempfile.TemporaryDirectory() as folder:
        given, entities = Path(folder, "table.csv"), Path(folder, "entities.csv")
        frame.write_csv(given)
        script = Path(__file__).parent / "linkers" / f"run_{tool}.py"
        seconds = float(subprocess.check_output([python, script, name, given, entities]).split()[-1])
        found = RecordSet.of(pl.read_csv(entities, infer_schema=False)).truth
    return [name, pairwise(RecordSet.of(frame).truth, found).f1, f"{seconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=TABLES)
    parser.add_argument("python", metavar="PYTHON", help="an interpreter that has the tool")
    parser.add_argument("--tables", nargs="+")
    options = parser.parse_args()
    rows = (measured(options.tool, options.python, name) for name in options.tables or TABLES[options.tool])
    print_table(options.tool, ["table", "pairwise F1", "CPU s"], rows)


if __name__ == "__main__":
    main()
