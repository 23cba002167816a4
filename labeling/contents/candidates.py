"""Files of queries and their candidates, lists of names, and matchers' scores.

A name is its text together with its id, if it has one: ids tell namesakes apart, and one id may go by several
names. The two make up the name's key, `text (id)`.
"""

import polars as pl

from labeling.contents.spellings import respelled
from labeling.errors import InputError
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
    if known is None:
        return _own_keys(table)
    found = _looked_up(table, known)
    named = {side: found[side] for side in SIDES}
    table.refuse(~found["query_known"], "the query {query} is unknown.", **named)
    table.refuse(found["fits"].is_null(), "{candidate} is not a candidate of the query {query}.", **named)
    problem = "{query} with {candidate} fits several pairs. Give both names, and query_id and candidate_id."
    table.refuse(found["fits"] > 1, problem, **named)
    return found.with_columns(query="known_query", candidate="known_candidate").select(KEYED)


def only_known(table: Table, known: pl.DataFrame) -> Table:
    """The rows about known pairs, of a file that may cover more."""
    keep = _looked_up(table, known)["fits"].is_not_null()
    if not keep.any():
        raise InputError("No row names one of the queries with one of its candidates.")
    left_out = (
        [] if keep.all() else [f"Rows about pairs that are not among the candidates were left out: {(~keep).sum():,}."]
    )
    return table.filter(keep).noting(*left_out)


def _own_keys(table: Table, known: pl.DataFrame | None = None) -> pl.DataFrame:
    columns: dict[str, pl.Series] = {}
    for side in SIDES:
        table = respelled(table, [side], None if known is None else known[f"{side}_text"])
        table = respelled(table, [f"{side}_id"], None if known is None else known.select(id_in_key(side)).to_series())
        has_ids = table.has(f"{side}_id")
        text = table.keys(side if table.has(side) or not has_ids else f"{side}_id")
        key = name_keys(text, table.trimmed(f"{side}_id")) if has_ids else text
        columns |= {side: key, f"{side}_text": text}
    return pl.DataFrame(columns).select(KEYED)


def _looked_up(table: Table, known: pl.DataFrame) -> pl.DataFrame:
    """Each row beside its known pair, and how many fit it. A file may give a name by its text, its id or both."""
    names = _own_keys(table, known)
    known = known.select(KEYED).unique().with_columns(known_query="query", known_candidate="candidate")
    wanted = {}
    for side in SIDES:
        ids, text = known.select(id_in_key(side)).to_series(), known[f"{side}_text"]
        if not table.has(side):
            wanted[side], known = names[side], known.with_columns(ids.zip_with(ids != "", text).alias(side))
        elif table.has(f"{side}_id") and (ids != "").any():
            wanted[side] = names[side]
        else:
            wanted[side], known = names[f"{side}_text"], known.with_columns(text.alias(side))
    choices = known.with_columns(fits=pl.len().over(SIDES)).unique(SIDES)
    rows = pl.DataFrame(wanted).with_columns(query_known=pl.col("query").is_in(known["query"].implode()))
    return rows.join(choices, on=SIDES, how="left", maintain_order="left")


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
    name = table.find(column, "name") or (table.columns[0] if len(table.columns) == 1 else column)
    text = respelled(table, [name]).keys(name)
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
