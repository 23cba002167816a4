"""Refit all general parameters, for records, pages and votes, and last the calibration, which rests on them all."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import estimates, general_scorer, page_weights, vote_habits

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="keep here the scorers fitted without each family")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the simulated runs here, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        general_scorer.refit(left_out := options.left_out or Path(folder), own=True)
        page_weights.refit()
        vote_habits.refit()
        estimates.refit(left_out, options.keep)
