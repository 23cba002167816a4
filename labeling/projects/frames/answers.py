"""A project's answers as canonical frames: one row for each item of each answer."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

import polars as pl
from django.db.models import BooleanField, ExpressionWrapper, Q, TextField
from django.db.models.functions import Cast

from labeling.contents.answers import as_groupings
from labeling.contents.candidates import SIDES, as_in_files, id_in_key
from labeling.contents.foreign_answers import MARKS
from labeling.contents.roster import Roster, names_only
from labeling.hits.kinds import ENTITIES, RANKINGS, Goal, goal_of
from labeling.models import Assignment, Hit, Project
from labeling.projects.frames.items import candidates_of, ids_and_blocks, keyed_table
from labeling.runtime import storage

BATCH_ANSWERS = 2500
ABOUT_THE_ITEMS = (Hit.Purpose.WORK, Hit.Purpose.AUDIT)
TEXT, NUMBER, FLAG = pl.String(), pl.Float64(), pl.Boolean()
DETAILS = {"step": TEXT, "shown": pl.Int32(), "status": TEXT, "seconds": NUMBER} | dict.fromkeys(MARKS, FLAG)
PAIRS = pl.Schema({"worker": TEXT, "left": TEXT, "right": TEXT, "same": pl.Boolean(), "hit": TEXT} | DETAILS)
GROUPINGS = pl.Schema({"worker": TEXT, "hit": TEXT, "item": TEXT, "group": TEXT} | DETAILS)
RANKED = pl.Schema(
    {"worker": TEXT, "query": TEXT, "candidate": TEXT, "rank": NUMBER, "rating": NUMBER, "hit": TEXT}
    | DETAILS
    | {"query_text": TEXT, "candidate_text": TEXT}
)
SCHEMAS = {ENTITIES: GROUPINGS, RANKINGS: RANKED}
# The columns that name an answer's item. An item's number is its row, and an erased item has no name.
NAMES: dict[Goal, Callable[[Project], pl.DataFrame]] = {
    ENTITIES: lambda project: ids_and_blocks(project, with_gone=True).select(
        item=pl.when(pl.col("id") != "").then("id"), gone="gone"
    ),
    RANKINGS: candidates_of,
}
# JSON and times come as text, which polars decodes many times faster than Django would.
FIELDS: dict[str, str | Cast | ExpressionWrapper] = {
    "pk": "pk",
    "worker": "worker__name",
    "simulated": "worker__simulated",
    "trusted": ExpressionWrapper(Q(worker__requester=True) | Q(worker__audit__isnull=False), BooleanField()),
    "is_model": "worker__is_model",
    "hit": "hit_id",
    "step": "hit__step",
    "status": "status",
    **{name: Cast(name, TextField()) for name in ("shown", "answer", "leased_at", "answered_at")},
}


def answer_frame(project: Project, names: pl.DataFrame | None = None, until: datetime | None = None) -> pl.DataFrame:
    """Answers of every status to work HITs, and imported ones. `hit` is `Hit.pk` for the project's own.

    A clustering project's are groupings, unless all that it has are imported votes on pairs.
    A caller that has the `item` of each number spares the reading of those `names`. What was said about an item that
    is gone is left out.
    """
    names, imported = NAMES[goal_of(project)](project) if names is None else names, imported_answers(project)
    if "gone" in names.columns:
        names = names.select(pl.when(~pl.col("gone")).then("item"))
    if project.gone_count:
        imported = [kept for frame in imported if (kept := frame.filter(names_only(frame, names["item"]))).height]
    return pl.concat(_batches(project, names, imported, until), rechunk=False)


def answer_batches(project: Project, imported: list[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """The project's own answers and these imported ones, in parts, of which there is at least one.

    What was said about an item that is gone is marked as excluded.
    """
    names = NAMES[goal_of(project)](project)
    if project.gone_count:
        here = names.filter(~pl.col("gone"))["item"]
        imported = [excluding(frame, ~names_only(frame, here)) for frame in imported]
    return _batches(project, names, imported)


def excluding(answers: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    status = answers.get_column("status", default=pl.repeat("counted", answers.height, eager=True))
    return answers.with_columns(status=status.set(rows, "excluded"))


def exported_answers(project: Project) -> Iterator[pl.DataFrame]:
    """`answer_batches` as users read them: names with their ids, and whole numbers where all are whole."""
    imported = imported_answers(project)
    if goal_of(project) is not RANKINGS:
        keys, table = keyed_table(project, "source", with_gone=True)
        is_latest = keys["id"].is_last_distinct()
        yield from map(
            Roster(table.ids.filter(is_latest), table.sources.filter(is_latest)).named,
            answer_batches(project, imported),
        )
        return
    names = candidates_of(project)
    with_ids = any(names.select((id_in_key(side) != "").any() for side in SIDES).row(0))
    whole = [name for name in ("rank", "rating") if all((frame[name] % 1 == 0).all() for frame in imported)]
    for batch in _batches(project, names, imported):
        yield as_in_files(batch, with_ids).with_columns(pl.col(whole).cast(pl.Int64, strict=False))


def imported_answers(project: Project) -> list[pl.DataFrame]:
    return [storage.read_frame(file) for file in storage.kept_files(project, "answers")]


def _batches(
    project: Project, names: pl.DataFrame, imported: list[pl.DataFrame], until: datetime | None = None
) -> Iterator[pl.DataFrame]:
    schema = SCHEMAS[goal_of(project)]
    turns = []
    for batch in _own_answers(project, names, until):
        yield _conformed(batch, schema)
        turns.append(_turns(batch if imported else batch.clear()))
    if not turns and imported and all("same" in frame.columns for frame in imported):
        schema = PAIRS
    elif not turns and not imported:
        yield pl.DataFrame(schema=schema)
    for place, frame in enumerate(imported, 1):
        frame = _conformed(as_groupings(frame) if "same" in frame.columns and schema != PAIRS else frame, schema)
        if schema != PAIRS:
            frame = _apart_from(frame, turns, place)
            turns.append(_turns(frame))
        yield from frame.iter_slices(10 * BATCH_ANSWERS)


def _own_answers(project: Project, names: pl.DataFrame, until: datetime | None) -> Iterator[pl.DataFrame]:
    answers = project.assignments.filter(status__in=Assignment.ANSWERED, hit__purpose__in=ABOUT_THE_ITEMS)
    answers, last = answers.filter(answered_at__lte=until) if until else answers, 0
    while rows := list(answers.filter(pk__gt=last).order_by("pk").values_list(*FIELDS.values())[:BATCH_ANSWERS]):
        last = rows[-1][0]
        batch = pl.DataFrame(dict(zip(FIELDS, zip(*rows, strict=True), strict=True)))
        yield _one_row_an_item(batch, names, goal_of(project).answer_parts)


def _one_row_an_item(batch: pl.DataFrame, names: pl.DataFrame, parts: dict[str, str]) -> pl.DataFrame:
    answer = pl.col("answer").str.json_decode(pl.Struct(dict.fromkeys(parts, pl.List(pl.Int32))))
    numbers = pl.col("number")
    batch = batch.with_columns(
        answer,
        pl.col("hit").cast(pl.String),
        number=pl.col("shown").str.json_decode(pl.List(pl.Int32)),
        seconds=((_time("answered_at") - _time("leased_at")).dt.total_milliseconds() / 1000),
    )
    # An answer about items that were added after the names were read waits for the next call.
    batch = batch.filter(numbers.list.max() < names.height)
    blanks = pl.lit(None, pl.Int32).repeat_by(numbers.list.len())
    batch = batch.select(
        *("worker", "hit", "step", "status", "seconds", *MARKS, numbers),
        *(pl.col("answer").struct.field(part).fill_null(blanks).alias(name) for part, name in parts.items()),
        shown=pl.int_ranges(1, numbers.list.len() + 1, dtype=pl.Int32),
    ).explode("number", "shown", *parts.values())
    batch = batch.hstack(names[batch["number"]]).drop_nulls(names.columns[0])
    return excluding(batch, batch["gone"]) if "gone" in batch.columns else batch


def _time(name: str) -> pl.Expr:
    """Both databases give UTC, and PostgreSQL says so."""
    return pl.col(name).str.strip_suffix("+00").str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us")


def _conformed(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    step = "group" if schema == GROUPINGS else None
    defaults = {"status": "counted", "hit": "", "step": step} | dict.fromkeys(MARKS, False)
    return frame.select(
        (pl.col(name) if name in frame.columns else pl.lit(defaults.get(name))).cast(dtype).alias(name)
        for name, dtype in schema.items()
    )


def _turns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select("worker", "hit", *(["query"] if "query" in frame.columns else [])).unique()


def _apart_from(frame: pl.DataFrame, turns: Iterable[pl.DataFrame], place: int) -> pl.DataFrame:
    """Two files may both number their HITs from 1. One worker's answers to both must not become one answer."""
    own = _turns(frame)
    if any(own.join(earlier, on=own.columns, how="semi").height for earlier in turns):
        return frame.with_columns(hit=pl.format("{} (file {})", "hit", pl.lit(place)))
    return frame
