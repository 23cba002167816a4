"""The values that rules go by. Spelling makes no difference, and blanks and dummies count for neither side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from labeling.errors import listed, quoted
from labeling.maths.arrays import Ints
from labeling.maths.cells.types import hinted_by, type_of
from labeling.maths.items import Items
from learning.maths.values import Column, Values
from learning.maths.values.atoms import coded, places
from learning.maths.values.usual import UsualColumn


@dataclass(frozen=True)
class Key:
    column: Column

    @cached_property
    def _coded(self) -> tuple[pl.Series, Ints]:
        return coded(_joined(self.column))

    @cached_property
    def codes(self) -> Ints:
        """By row. 0 is neutral."""
        return self._coded[1][self.column.codes]

    @cached_property
    def _usual(self) -> UsualColumn:
        return self.column.usual

    def codes_of(self, cells: pl.Series) -> Ints:
        """Those of new rows, with -1 for a value that no known row has."""
        new = Column.of(cells, None, self.column.n_rows, self._usual)
        return places(self._coded[0], _joined(new))[new.codes]


@dataclass(frozen=True)
class Keys:
    apart: dict[str, Key]
    same: dict[str, Key]

    @classmethod
    def of(cls, items: Items) -> Self:
        if "rule keys" not in items.memo:
            items.memo["rule keys"] = cls._read(items)
        return items.memo["rule keys"]

    @classmethod
    def _read(cls, items: Items) -> Self:
        guide = items.guide
        if not guide.ruled:
            return cls({}, {})
        # It takes the other columns to tell a dummy from a large entity.
        cells = pl.DataFrame(items.content.to_dict() | items.ruled.to_dict())
        types = guide.column_types | {
            name: _type(cells[name]) for name in guide.ruled if name not in guide.column_types
        }
        keys = {column.name: Key(column) for column in Values.of(cells, types).columns}
        return cls(*({name: keys[name] for name in rule} for rule in (guide.apart_if_different, guide.same_if_equal)))

    def apart_codes(self) -> Ints | None:
        """Rules by rows."""
        return np.stack([key.codes for key in self.apart.values()]) if self.apart else None

    def notes(self, items: Items) -> list[str]:
        notes = []
        for name, key in (self.apart | self.same).items():
            if dummies := key.column.dummies:
                written = items.ruled[name].filter(key.column.dummy_rows).unique().sort().to_list()
                values = "value" if len(dummies) == 1 else "values"
                notes.append(
                    f"The rule on {quoted(name)} passes over the dummy {values} {listed(written)}, "
                    "which many unlike rows share."
                )
        return notes


def _joined(column: Column) -> pl.Series:
    return column.texts.str.replace_all(r"(\D) | (\D)", "${1}${2}")


def _type(cells: pl.Series) -> str:
    """A rule is mostly about an identifier, even where its values could pass for amounts, phone numbers or words."""
    kind, filled = type_of(cells), cells.filter(cells != "")
    is_code = filled.str.contains(r"\d").sum() > len(filled) / 2 and not filled.str.contains(r"\d[.,]\d\d?\b").any()
    if kind == "phone" and "phone" not in hinted_by(cells.name) and not filled.str.contains(r"^[+(]").any():
        return "code"
    return "code" if kind in ("number", "text") and is_code else kind
