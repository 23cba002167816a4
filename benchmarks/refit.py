"""Refit all general parameters, for records, pages and votes, and write their data files."""

from benchmarks import general_scorer, page_weights, vote_habits

if __name__ == "__main__":
    for part in (general_scorer, page_weights, vote_habits):
        part.refit()
