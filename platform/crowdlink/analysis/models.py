"""Trained models, used on data frames and files."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from crowdlink.analysis.inputs import Columns, about, own_tables, roles_in, warn_of
from crowdlink.analysis.matchers import match_names
from crowdlink.analysis.results import Frame, FrameKind, Results, counted
from crowdlink.analysis.tables import entity_table
from labeling.contents.items import ItemTable, read_items, read_pairs
from labeling.contents.joins import target_of
from labeling.errors import InputError, quoted
from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from labeling.tables.reader import Source, read_table
from labeling.tables.table import column_key
from labeling.tables.writers import write_whole
from learning.engine.linking import KnownEntities
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths import model as entity_models
from learning.maths.names import NameModel, load_name_model


@dataclass(frozen=True)
class EntityModel:
    """Tells which records or web pages are the same thing. Columns have the roles that they had in training."""

    model: entity_models.Model
    input_notes: tuple[str, ...] = ()

    @property
    def metadata(self) -> dict[str, Any]:
        return self.model.metadata

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.input_notes, *self.model.notes)

    def save(self, path: str | Path) -> None:
        write_whole([self.model.to_bytes()], Path(path))

    def resolve(
        self,
        items: Source,
        pairs: Source = None,
        *,
        duplicate_free: Sequence[str] = (),
        prefer: str = "balance",
        progress: Progress = no_progress,
        **columns: Unpack[Columns],
    ) -> Results:
        """The tables `entities`, `resolved`, `deduplicated` and `pairs`: those given, or the model's candidates."""
        progress(0, "Reading")
        table = self._read(items, columns)
        content = table.items()
        asked, notes = (None, []) if pairs is None else _pair_codes(pairs, table, content)
        settings = Settings(duplicate_free=tuple(duplicate_free), prefer=prefer)
        flow = replace(Workflow.applying(self.model, content, settings), progress=progress)
        entities, (left, right) = flow.entities, asked or (flow.evidence.pairs.left, flow.evidence.pairs.right)
        distinct = Pairs.of(left, right)
        scored = _pair_table(content, left, right, flow.probability(distinct)[distinct.find(left, right)])
        found = entity_table(content, entities)
        return Results(
            {"pairs": scored, "entities": found, **own_tables(table, found)},
            f"Found {counted(entities.count, 'entity', 'entities')} among {counted(len(content), 'item')}.\n"
            + flow.estimate.words(),
            tuple(dict.fromkeys((*table.notes, *notes, *flow.binding.notes, *flow.evidence.notes, *entities.notes))),
            FrameKind.of(items, pairs, id_column=table.key_columns.get("id")),
        ).named_by(table.roster)

    def score_pairs(self, items: Source, pairs: Source, *, explain: bool = False, **columns: Unpack[Columns]) -> Frame:
        """`left, right, same, probability` for each row of `pairs`. With `explain`, also the `reasons`."""
        table = self._read(items, columns, warn=True)
        content = table.items()
        (left, right), notes = _pair_codes(pairs, table, content)
        warn_of(notes)
        scored = self._scored(content, left, right)
        if explain:
            distinct = Pairs.of(left, right)
            reasons = self.model.explain(content, distinct)
            texts = pl.Series(["; ".join(f"{name} {weight:+.2f}" for name, weight in row) for row in reasons])
            scored = scored.with_columns(reasons=texts.gather(distinct.find(left, right)))
        return FrameKind.of(items, pairs, id_column=table.key_columns.get("id")).convert(table.roster.named(scored))

    def link(self, items: Source, known: Source, *, entity_column: str = "entity", limit: int = 5) -> Frame:
        """The likeliest entities for new items, among `known` items that have one, such as a `resolved` table."""
        old = self._read(known, {"truth_column": entity_column}, warn=True)
        index = KnownEntities(self.model, old.items(), old.column("truth").gather(old.ids.arg_sort()))
        links = index.link(self._read(items, {}, warn=True).items(), limit=limit)
        return FrameKind.of(items).convert(links.drop("reasons"))

    def _read(self, items: Source, columns: Columns, *, warn: bool = False) -> ItemTable:
        told = roles_in(columns)
        with about(items, "items"):
            table = read_table(items)
            if warn:
                warn_of(table.notes)
            # A file of one source may have only its own names for the model's columns.
            wholes = dict.fromkeys(to for role in told.values() if (to := target_of(role)) and not table.has(to))
            table = replace(table, cells=table.cells.with_columns(pl.lit("").alias(name) for name in wholes))
            trained = {column_key(name): "model" for name in self.model.columns}
            trained |= {
                column_key(name): role for role, name in self.model.key_columns.items() if role not in told.values()
            }
            read = read_items(table, {name: role for name, role in trained.items() if table.has(name)} | told)
            lacking = [name for name in self.model.guide.ruled if not table.has(name)]
            notes = (f"The model has a rule on {quoted(name)}, which these items lack." for name in lacking)
            guide = self.model.guide.renamed(table.find) | Guide.of(columns)
            return replace(read, notes=(*read.notes, *notes)).guided(guide)

    def _scored(self, items: Items, left: Ints, right: Ints) -> pl.DataFrame:
        distinct = Pairs.of(left, right)
        ruled = Workflow.applying(self.model, items).ruled(distinct, self.model.score_pairs(items, distinct))
        probability = ruled[distinct.find(left, right)]
        in_one_block = items.block_codes[left] == items.block_codes[right]
        return _pair_table(items, left, right, np.where(in_one_block, probability, 0))


@dataclass(frozen=True)
class NameMatcher:
    """Scores how likely two personal names are to be one person's."""

    model: NameModel

    @property
    def metadata(self) -> dict[str, Any]:
        return self.model.metadata

    @property
    def notes(self) -> tuple[str, ...]:
        return self.model.notes

    def save(self, path: str | Path) -> None:
        write_whole([self.model.to_bytes()], Path(path))

    def __call__(self, queries: pl.Series, candidates: pl.Series) -> Floats:
        return self.model(queries, candidates)

    def match_names(self, pairs: Source) -> Frame:
        return match_names(pairs, self)


def load_model(source: str | Path | bytes) -> EntityModel | NameMatcher:
    """A model file, from `save`, `crowdlink train` or a server. It holds data only: loading runs no code."""
    with about(source, "model"):
        try:
            return EntityModel(entity_models.load_model(source))
        except InputError:
            with suppress(InputError):
                return NameMatcher(load_name_model(source))
            raise


def _pair_codes(pairs: Source, table: ItemTable, items: Items) -> tuple[tuple[Ints, Ints], list[str]]:
    """With the notes on how the file was read."""
    with about(pairs, "pairs"):
        left, right = read_pairs(typed := read_table(pairs), table.roster)
    return (items.codes(left), items.codes(right)), [f"Pairs: {note}" for note in typed.notes]


def _pair_table(items: Items, left: Ints, right: Ints, probability: Floats) -> pl.DataFrame:
    """Not rounded, since a ranking of pairs lies in the last digits of probabilities near 0 and 1."""
    ids = {"left": items.ids.gather(left), "right": items.ids.gather(right)}
    return pl.DataFrame({**ids, "same": probability > 0.5, "probability": probability.astype(float)})
