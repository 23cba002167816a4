"""Finding a model's columns in another table."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from labeling.errors import InputError, quoted
from labeling.maths.items import Items
from labeling.tables.table import column_key


def with_columns(items: Items, columns: Sequence[str], *, partial: bool = False) -> Items:
    """The items with just these columns, in whatever order and case they came. `partial` lets some be null."""
    found = {column_key(name): name for name in items.content.columns}
    missing = [name for name in columns if column_key(name) not in found]
    if missing and (not partial or len(missing) == len(columns)):
        raise InputError(
            f"The model compares the columns {', '.join(map(quoted, columns))}, "
            f"but these items have no {', '.join(map(quoted, missing))}. Add or rename it; its cells may be blank."
        )
    absent = pl.repeat(None, len(items), dtype=pl.String, eager=True)
    content = {name: absent if name in missing else items.content[found[column_key(name)]] for name in columns}
    return replace(items, content=pl.DataFrame(content))
