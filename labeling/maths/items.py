"""Items as the methods see them: content, blocks and sources, with no truth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from labeling.errors import InputError, listed, quoted
from labeling.maths.arrays import Ints
from labeling.maths.guide import Guide

KEY_ROLES = ("id", "block", "source")


def codes_in(known: pl.Series, wanted: pl.Series) -> Ints:
    """The position of each wanted id among the distinct known ones."""
    if wanted.is_empty():
        return np.zeros(0, np.int32)
    codes = wanted.replace_strict(known, pl.int_range(len(known), eager=True), default=-1, return_dtype=pl.Int32)
    if (missing := wanted.filter(codes < 0)).len():
        raise InputError(f"No item has the id {missing[0]!r}.")
    return codes.to_numpy()


def check_sources(names: Iterable[str], sources: Iterable[str]) -> None:
    """A source that no item has is a slip, and to pass over it would change the entities in silence."""
    known = sorted(set(sources) - {""})
    if unknown := [name for name in names if name not in known]:
        advice = f"The sources are {listed(known)}." if known else "Name the items' source column."
        raise InputError(f"No item has the source {quoted(unknown[0])}. {advice}")


@dataclass(frozen=True)
class Items:
    """An item's code is its position. All cells are text, and a blank one is the empty string."""

    ids: pl.Series
    content: pl.DataFrame
    blocks: pl.Series
    sources: pl.Series
    key_columns: dict[str, str] = field(default_factory=dict)
    """What the file called the id, the block and the source, for a model to find them in the next file."""
    guide: Guide = field(default_factory=Guide)
    ruled: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The columns that the guide's rules are about, which need not be content."""
    memo: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """What follows from the items alone, and is kept with them so that no later round works it out again."""

    @classmethod
    def from_frame(
        cls, frame: pl.DataFrame, content: Sequence[str], *, id: str = "id", block: str = "", source: str = ""
    ) -> Self:
        """Items in the order of their ids, so that the order of a file's rows changes no result."""
        frame = frame.select(pl.all().cast(pl.String).fill_null("")).sort(id)
        blank = pl.repeat("", frame.height, dtype=pl.String, eager=True)
        return cls(
            ids=frame[id].alias("id"),
            content=frame.select(content),
            blocks=(frame[block] if block else blank).alias("block"),
            sources=(frame[source] if source else blank).alias("source"),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def types(self) -> dict[str, str]:
        return self.guide.column_types

    @cached_property
    def block_codes(self) -> Ints:
        return _ranks(self.blocks)

    @cached_property
    def source_codes(self) -> Ints:
        return _ranks(self.sources)

    def by_block(self) -> list[Ints]:
        """The codes of each block's items, in the order of the block codes."""
        order = np.argsort(self.block_codes, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(self.block_codes[order])) + 1) if len(self) else []

    def codes(self, ids: pl.Series) -> Ints:
        return codes_in(self.ids, ids)

    def take(self, codes: Ints) -> "Items":
        content, ruled = (cells[codes] if cells.width else cells for cells in (self.content, self.ruled))
        ids, blocks, sources = (column.gather(codes) for column in (self.ids, self.blocks, self.sources))
        return Items(ids, content, blocks, sources, guide=self.guide, ruled=ruled)

    def followed_by(self, other: "Items") -> "Items":
        """With more items of the same columns, to be compared with these."""
        parts = (pl.concat([getattr(self, name), getattr(other, name)]) for name in ("ids", "blocks", "sources"))
        ids, blocks, sources = parts
        return Items(ids, pl.concat([self.content, other.content]), blocks, sources, guide=self.guide)


def _ranks(names: pl.Series) -> Ints:
    """Each one's place among the distinct ones in order. Most tables leave them all blank."""
    if not names.str.len_bytes().max():
        return np.zeros(len(names), np.int32)
    return names.rank("dense").cast(pl.Int32).to_numpy() - 1
