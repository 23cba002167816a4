"""Typed columns to text, and text to the few types that answers hold."""

import polars as pl

from labeling.tables.table import Table
from labeling.tables.values import as_text

# With Excel's words for TRUE and FALSE in the commonest locales.
YES = "1 true t yes y same match wahr vrai verdadero vero verdadeiro waar sant истина ja oui sí"
NO = "0 false f no n different no_match falsch faux falso onwaar falskt ложь nein non"
UNSURE = ["", "unsure", "can't_tell", "?", "na", "n/a", "nan", "null", "none"]
TRUTH_OF = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)


def column_as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_integer() or column.dtype in (pl.String, pl.Boolean, pl.Categorical, pl.Enum, pl.Null):
        return column.cast(pl.String).fill_null("")
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0").fill_null("")
    return pl.Series(column.name, [as_text(value) for value in column.to_list()], pl.String)


def booleans(table: Table, name: str) -> pl.Series:
    """Yes or no in any usual spelling. Null is "can't tell"."""
    typed = table.trimmed(name)
    words = {word: _word_key(word) for word in typed.unique()}
    unknown = [word for word, key in words.items() if key not in TRUTH_OF and key not in UNSURE]
    problem = "{column} is {value}. Write yes or no, true or false, 1 or 0."
    table.refuse(typed.is_in(unknown), problem, column=name, value=typed)
    return typed.replace_strict({w: TRUTH_OF.get(key) for w, key in words.items()}, return_dtype=pl.Boolean)


def _word_key(word: str) -> str:
    try:
        return f"{float(word.replace(',', '.')):g}"
    except ValueError:
        return "_".join(word.lower().replace("’", "'").split())


def numbers(table: Table, name: str) -> pl.Series:
    """Finite numbers, with a decimal point or comma. A blank is null."""
    typed = table.trimmed(name)
    table.refuse(not_numbers(table, name), "{column} is {value}, which is not a number.", column=name, value=typed)
    return _parsed(typed).fill_nan(None)


def not_numbers(table: Table, name: str) -> pl.Series:
    """Whether each cell is neither a number nor a way to leave it blank."""
    typed = table.trimmed(name)
    unreadable = ~_parsed(typed).is_finite().fill_null(False)
    return unreadable & ~typed.str.to_lowercase().is_in(UNSURE) if unreadable.any() else unreadable


def _parsed(typed: pl.Series) -> pl.Series:
    return typed.str.normalize("NFKC").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
