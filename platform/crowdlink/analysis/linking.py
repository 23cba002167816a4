"""From tables to entities in one call, with no model and no need of answers."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from crowdlink.analysis.asked import ModelOptions, PersonOptions, Settled, with_own_answers
from crowdlink.analysis.inputs import Columns, OtherColumns, about, own_tables
from crowdlink.analysis.previous import Earlier, Previous, read_previous, scores_to_keep, settled_rows
from crowdlink.analysis.results import FrameKind, Results, counted
from crowdlink.analysis.sources import IdColumns, by_name, read_sources
from crowdlink.analysis.tables import entity_table, match_table, worker_table
from labeling.contents.answers import Answers, read_answers
from labeling.contents.golden_rules import Rule, golden_rules
from labeling.contents.items import ItemTable
from labeling.contents.matches import matches, unmatched
from labeling.errors import InputError
from labeling.maths.arrays import Progress, no_progress
from labeling.tables.reader import Source
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.authors import models_in, with_model_mark
from learning.maths.golden import golden_records
from learning.maths.shards import Arrays

CONTENT_ALONE = "The results rest on the content alone. With --ask, you answer about the rows in doubt in your browser."


class Options(OtherColumns, ModelOptions, PersonOptions, total=False):
    """What `dedupe` and `link` both take. docs/linking.md describes each."""

    id_column: IdColumns
    mapping: Mapping[str, str] | None
    previous: Earlier | None
    golden: Mapping[str, str] | None
    duplicate_free: Sequence[str]
    prefer: str
    seed: int
    progress: Progress


def dedupe(items: Source, answers: Source = None, **options: Unpack[Options]) -> Results:
    """Find the rows of one table that are the same thing. The tables are those of `link`."""
    named = by_name([items])
    if len(named) != 1:
        raise InputError("`dedupe` takes one table. For several, use `link`.")
    return _resolve(named, answers, options)


def link(*sources: Source, answers: Source = None, **options: Unpack[Options]) -> Results:
    """Find the rows of two or more tables that are the same thing, whatever their ids and columns are called.

    Each source is a file, a data frame or a database's address, or `{name: source}` to name it. The tables are
    `entities`, `matches`, `unmatched`, `golden`, `resolved`, `deduplicated`, `changes` and `retired`.
    """
    named = by_name(sources)
    if len(named) < 2:
        raise InputError("Linking takes two tables or more. For one, use `dedupe`.")
    return _resolve(named, answers, options)


def _resolve(sources: Mapping[str, Source], given: Source, options: Options) -> Results:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"There is no option {min(unknown)!r}.")
    progress = options.get("progress", no_progress)
    settings = Settings(
        duplicate_free=tuple(options.get("duplicate_free", ())),
        prefer=options.get("prefer", "balance"),
        seed=options.get("seed", 0),
    )
    asking = None
    if any(options.get(option) is not None for option in ModelOptions.__optional_keys__):
        # Imported here, since the HTTP client would slow every other run's start.
        from crowdlink.analysis.model_answers import Asking

        asking = Asking.of(options)
    progress(0, "Reading")
    table = read_sources(sources, {name: options.get(name) for name in Columns.__annotations__})
    previous, answers = read_previous(options.get("previous"), table), _answers(given, table, options)
    rules = golden_rules(dict(options.get("golden") or {}), table.roles, set(table.sources.unique()) - {""})
    said = answers.frame if answers else pl.DataFrame()
    beside_answers = Path(file).parent if (file := options.get("asked")) else None
    settled = Settled(settled_rows(beside_answers, options.get("previous")))
    # A language model goes first, and the person then gets what it leaves in doubt.
    at_first: PersonOptions = {"asked": options.get("asked")} if asking else options
    said, own, heard = with_own_answers(table, settings, said, previous.asked, settled, at_first, progress)
    items = table.items()
    flow = Workflow(
        items,
        Votes.from_frame(said, items.ids) if said.height else Votes.none(len(items)),
        settings,
        previous=previous.lineage,
        earlier=lambda: previous.evidence,
        progress=progress,
    )
    asked: list[str] = []
    if asking:
        flow, said, asked = asking.about(table, flow, said)
        if options.get("ask"):
            said, own, heard = with_own_answers(table, settings, said, previous.asked, settled, options, progress)
            flow = flow.given(Votes.from_frame(said, items.ids)) if said.height else flow
    votes, flow = flow.votes, flow.screened()
    # Once the whole table is compared again, its golden values are chosen afresh too.
    choices = dict(previous.choices) if flow.evidence.basis.get("changed") else {}
    tables = _tables(table, flow, previous, rules, choices)
    tables |= {"answers": table.roster.named(said)} if asking or heard else {}
    if own.height:
        tables["asked"] = own
    if len(votes):
        workers = worker_table(votes, flow.resolution.consensus, flow.left_out)
        tables["workers"] = with_model_mark(workers, models_in(said))
    # What the consensus notes of a crowd says nothing to someone who has none.
    found = [note for note in flow.notes if answers or note not in flow.resolution.consensus.notes]
    notes = (*table.notes, *previous.notes, *(answers.notes if answers else ()), *heard, *asked, *found)
    notes += () if len(flow.votes) else (CONTENT_ALONE,)
    kind = FrameKind.of(*sources.values(), id_column=table.key_columns.get("id"))
    summary = _summary(table, tables, options.get("previous") is not None)
    scores = scores_to_keep(table, flow.evidence, choices, settled.hashes)
    return Results(tables, f"{summary}\n{flow.estimate.words()}", notes, kind, scores=scores)


def _answers(source: Source, table: ItemTable, options: Options) -> Answers | None:
    if source is None:
        return None
    with about(source, "answers"):
        may_be_gone = options.get("previous") is not None
        answers = read_answers(source, options.get("mapping"), ids=table.roster, may_be_gone=may_be_gone).counted()
        if answers.layout not in ("pairs", "groupings"):
            raise InputError("Answers need the columns worker,left,right,same or worker,hit,item,group.")
    return answers


def _tables(
    table: ItemTable, flow: Workflow, previous: Previous, rules: list[Rule], choices: Arrays
) -> dict[str, pl.DataFrame]:
    by_code = entity_table(flow.items, flow.entities, flow.entity_ids)
    by_code = by_code.with_columns(members=np.bincount(flow.entities.labels)[flow.entities.labels].astype(np.uint32))
    entities = by_code[table.codes]
    return {
        "entities": table.roster.named(entities.drop("members")),
        "matches": matches(table, match_table(table.roster, table.codes, flow, by_code)),
        "unmatched": unmatched(table, entities),
        "golden": golden_records(table, entities, rules, memo=choices),
        **own_tables(table, entities),
        "changes": flow.lineage.changes_since(previous.lineage, previous.edited),
        "retired": previous.roster.named(flow.lineage.retired),
    }


def _summary(table: ItemTable, tables: Mapping[str, pl.DataFrame], has_previous: bool) -> str:
    entities, alone = tables["entities"]["entity"].n_unique(), tables["unmatched"].height
    elsewhere = " in another source" if table.roster.has_sources else ""
    summary = (
        f"Found {counted(entities, 'entity', 'entities')} among {counted(len(table.ids), 'row')}. "
        f"Rows with a match{elsewhere}: {len(table.ids) - alone:,}. Without: {alone:,}."
    )
    if not has_previous:
        return summary
    counts = tables["changes"].group_by("change").agg(pl.col("entity").n_unique()).sort("change")
    changes = ", ".join(f"{count:,} {change}" for change, count in counts.iter_rows())
    return f"{summary}\nEntities since the previous run: {changes or 'no change'}."
