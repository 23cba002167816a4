"""Several files of items as one table."""

from collections.abc import Mapping

import polars as pl

from labeling.contents.correspondence import SAMPLE_ROWS
from labeling.contents.items import REPEATED_ID, ItemTable, item_ids
from labeling.contents.origins import Layout
from labeling.contents.roster import new_keys
from labeling.tables.reader import naming
from labeling.tables.table import Table


def stacked(tables: Mapping[str, Table], told: Mapping[str, Mapping[str, str]]) -> ItemTable:
    """The tables of these sources, in order. `told` has the roles that the user gave to each one's columns."""
    layout, keys, parts, notes = Layout(), pl.Series("id", [], pl.String), list[pl.DataFrame](), []
    for name, table in tables.items():
        with naming(name):
            layout = layout.with_source(name, table, sample_of_sources(parts), told[name], is_alone=len(tables) == 1)
            table = layout.respelled(table)
            ids = item_ids(table, layout.origins[-1].id_column)
            own = new_keys(ids, layout.sources_in(table, name), keys)
            table.refuse_repeats([own], REPEATED_ID, id=ids)
        keys = pl.concat([keys, own], rechunk=True)
        parts.append(table.cells)
        notes += [f"{name}: {note}" if len(tables) > 1 else note for note in (*table.notes, *layout.notes)]
    places = pl.concat(pl.repeat(place, part.height, eager=True) for place, part in enumerate(parts))
    cells = pl.concat(parts, how="diagonal", rechunk=True).fill_null("")
    return ItemTable(keys, cells, layout.roles, tuple(notes), origins=layout.origins, places=places)


def sample_of_sources(parts: list[pl.DataFrame]) -> pl.DataFrame:
    """The first rows of each."""
    heads = [part.head(SAMPLE_ROWS // len(parts)) for part in parts]
    return pl.concat(heads, how="diagonal").fill_null("") if heads else pl.DataFrame()
