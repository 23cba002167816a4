"""Files of queries and their candidates, lists of names, and matchers' scores.

A name is its text together with its id, if it has one: ids tell namesakes apart, and one id may go by several
names. The two make up the name's key, `text (id)`.
"""

import polars as pl

from labeling.tables.cells import numbers
from labeling.tables.reader import Source, read_table
from labeling.tables.table import Table

SIDES = ("query", "candidate")
KEYED = ("query", "candidate", "query_text", "candidate_text")


def name_keys(text: pl.Series, ids: pl.Series) -> pl.Series:
    return text.zip_with((ids == "") | (ids == text), text + " (" + ids + ")")


def id_in_key(side: str) -> pl.Expr:
    """The id of the query or candidate in a frame of keyed names, or the empty string."""
    return pl.col(side).str.slice(pl.col(f"{side}_text").str.len_chars() + 2).str.strip_suffix(")")


def as_in_files(frame: pl.DataFrame, with_ids: bool | None = None) -> pl.DataFrame:
    """Keyed names back as users wrote them: `query, candidate` and, if there are ids, those at the end."""
    ids = frame.select(id_in_key(side).alias(f"{side}_id") for side in SIDES)
    plain = frame.with_columns(query="query_text", candidate="candidate_text").drop(KEYED[2:])
    if with_ids is None:
        with_ids = any((column != "").any() for column in ids)
    return plain.hstack(ids) if with_ids else plain


def keyed_names(table: Table, known: pl.DataFrame | None = None) -> pl.DataFrame:
    """`query, candidate` as keys, and `query_text, candidate_text`. With `known`, each row must be among those."""
    columns = {}
    for side in SIDES:
        has_ids = table.has(f"{side}_id")
        text = table.keys(side if table.has(side) or not has_ids else f"{side}_id")
        key = name_keys(text, table.trimmed(f"{side}_id")) if has_ids else text
        columns |= {side: key, f"{side}_text": text}
    names = pl.DataFrame(columns).select(KEYED)
    return names if known is None else _among(table, names, known.select(KEYED).unique())


def _among(table: Table, names: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Each row's known pair. A file may give a name by its text, its id or both."""
    known = known.with_columns(known_query="query", known_candidate="candidate")
    wanted = {}
    for side in SIDES:
        ids = known.select(id_in_key(side)).to_series()
        text = known[f"{side}_text"]
        if not table.has(side):
            wanted[side], known = names[side], known.with_columns(ids.zip_with(ids != "", text).alias(side))
        elif table.has(f"{side}_id") and (ids != "").any():
            wanted[side] = names[side]
        else:
            wanted[side], known = names[f"{side}_text"], known.with_columns(text.alias(side))
    query = wanted["query"]
    table.refuse(~query.is_in(known["query"].implode()), "the query {query} is unknown.", query=query)
    choices = known.with_columns(namesakes=pl.len().over(SIDES)).unique(SIDES)
    found = pl.DataFrame(wanted).join(choices, on=SIDES, how="left", maintain_order="left")
    table.refuse(found["namesakes"].is_null(), "{candidate} is not a candidate of the query {query}.", **wanted)
    problem = "{query} with {candidate} fits several pairs. Give both names, and query_id and candidate_id."
    table.refuse(found["namesakes"] > 1, problem, **wanted)
    return found.with_columns(query="known_query", candidate="known_candidate").select(KEYED)


def refuse_repeated_candidates(table: Table, names: pl.DataFrame) -> None:
    query, candidate = names["query"], names["candidate"]
    problem = "the candidate {candidate} is repeated for the query {query}."
    table.refuse_repeats([query, candidate], problem, query=query, candidate=candidate)


def read_candidates(source: Source, most: int | None = None) -> pl.DataFrame:
    """`keyed_names`, each pair once, and with at most `most` candidates a query."""
    table = read_table(source)
    names = keyed_names(table)
    refuse_repeated_candidates(table, names)
    if most is not None:
        place = names.select(pl.int_range(pl.len()).over("query")).to_series()
        problem = f"the query {{query}} has more than {most} candidates, which is the most that a HIT shows."
        table.refuse(place >= most, problem, query=names["query_text"])
    return names


def read_names(source: Source, column: str) -> pl.DataFrame:
    """A list of queries, or of names to search, as `key, text`. A repeat is read once."""
    table = read_table(source)
    text = table.keys(table.find(column, "name") or (table.columns[0] if len(table.columns) == 1 else column))
    ids = table.find(f"{column}_id", "id")
    keys = name_keys(text, table.trimmed(ids)) if ids else text
    return pl.DataFrame({"key": keys, "text": text}).unique(maintain_order=True)


def read_scores(source: Source, known: pl.DataFrame | None = None) -> pl.DataFrame:
    """`keyed_names` and `score`, where higher means more alike."""
    table = read_table(source)
    scores = keyed_names(table, known).with_columns(numbers(table, "score"))
    table.refuse(scores["score"].is_null(), "the score is blank.")
    refuse_repeated_candidates(table, scores)
    return scores
