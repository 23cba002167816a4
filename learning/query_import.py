"""Importing queries with a list of names, from which we pick each query's likeliest candidates."""

from labeling.contents.candidates import read_names
from labeling.errors import InputError
from labeling.hits.kinds import KINDS
from labeling.items.imports.items import add_candidates
from labeling.items.imports.uploads import job_file
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.tables.reader import naming, read_table
from learning.maths.names import likeliest_candidates


@job_handler("import-queries")
def import_queries(attempt: Attempt) -> None:
    with job_file(attempt) as queries_file, job_file(attempt, "names") as names_file:
        with naming("The queries"):
            queries = read_names(queries_table := read_table(queries_file), "query")
        with naming("The names"):
            names = read_names(names_table := read_table(names_file), "candidate")
        attempt.progress(0.1, f"Finding candidates for {queries.height:,} queries")
        most = KINDS[attempt.project.kind].most_candidates or 10
        found = likeliest_candidates(queries["text"].to_list(), names["text"].to_list(), most)
        if found.is_empty():
            raise InputError("No name resembles any query, so there is nothing to rank.")
        query = queries[found["query"]].select(query="key", query_text="text")
        candidate = names[found["name"]].select(candidate="key", candidate_text="text")
        left_out = queries.height - found["query"].n_unique()
        notes = [f"Queries that no name resembles were left out: {left_out:,}."] if left_out else []
        notes += [*queries_table.notes, *(f"The names: {note}" for note in names_table.notes)]
        add_candidates(attempt, query.hstack(candidate), notes)
