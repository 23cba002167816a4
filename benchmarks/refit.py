"""Refit all general parameters, for records, pages and votes, and last the calibration, which rests on them all."""

from benchmarks import estimates, general_scorer, page_weights, vote_habits

if __name__ == "__main__":
    for part in (general_scorer, page_weights, vote_habits, estimates):
        part.refit()
