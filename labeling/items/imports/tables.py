"""Importing tables about a project's items: gold, answers from elsewhere, candidate pairs and matchers' scores."""

from collections.abc import Callable, Iterable
from typing import Any

import polars as pl
from django.db.models import QuerySet

from labeling.contents.answers import read_answers
from labeling.contents.candidates import only_known, read_scores
from labeling.contents.gold import read_gold
from labeling.contents.items import read_pairs
from labeling.errors import ConflictError, InputError
from labeling.hits.kinds import ENTITIES, RANKINGS, Goal, goal_of
from labeling.items.imports.repeats import without_repeats
from labeling.items.imports.trials import end_if_trial
from labeling.items.imports.uploads import job_file
from labeling.models import Project, StoredFile
from labeling.projects import life
from labeling.projects.frames.items import candidates_of, item_table
from labeling.projects.frames.stored import stored_frame
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.tables.reader import read_table

KNOWN: dict[Goal, Callable[[Project], dict[str, Any]]] = {
    ENTITIES: lambda project: {"ids": item_table(project, "source").roster},
    RANKINGS: lambda project: {"candidates": candidates_of(project)},
}


@job_handler("import-gold")
def import_gold(attempt: Attempt) -> None:
    """Later gold adds to earlier gold of the same layout, and overrules it."""
    project = attempt.project
    with job_file(attempt) as file:
        table, known = read_table(file), _known(project)
        if "candidates" in known and table.find("query", "query_id"):
            table = only_known(table, known["candidates"])
        gold = read_gold(table, **known)
        _check_layout(gold.layout, goal_of(project).gold_layouts)
        frame = gold.frame.drop("query_text", "candidate_text", strict=False)
        earlier = None if attempt.params["replace"] else stored_frame(project, "gold")
        if earlier is not None and earlier.columns != frame.columns:
            raise ConflictError(f"The project's gold is {','.join(earlier.columns)}. Use those columns, or replace it.")
        if earlier is not None:
            keys = ["query"] if gold.layout == "rankings" else frame.columns[:-1]
            frame = pl.concat([earlier.join(frame, on=keys, how="anti", maintain_order="left"), frame])
        _publish(attempt, "gold", frame, gold.frame.height, table.notes, storage.kept_files(project, "gold"))


@job_handler("import-answers")
def import_answers(attempt: Attempt) -> None:
    project = attempt.project
    with job_file(attempt) as file:
        answers = read_answers(file, attempt.params["mapping"], **_known(project))
        _check_layout(answers.layout, goal_of(project).answer_layouts)
        earlier, replacing = storage.kept_files(project, "answers"), attempt.params["replace"]
        new, notes = without_repeats(project, answers.frame, replacing=replacing), list(answers.notes)
        if new.is_empty():
            raise ConflictError("These answers were given here or have been imported already, and would count twice.")
        if repeats := answers.frame.height - new.height:
            notes.append(f"Rows that the project has already were left out: {repeats:,}.")
        _publish(attempt, "answers", new, new.height, notes, earlier if replacing else earlier.none())


@job_handler("import-pairs")
def import_pairs(attempt: Attempt) -> None:
    project = attempt.project
    with job_file(attempt) as file:
        pairs = read_pairs(table := read_table(file), _known(project)["ids"])
        earlier = None if attempt.params["replace"] else stored_frame(project, "pairs")
        frame = (pairs if earlier is None else pl.concat([earlier, pairs])).unique(maintain_order=True)
        _publish(attempt, "pairs", frame, pairs.height, table.notes, storage.kept_files(project, "pairs"))


@job_handler("import-scores")
def import_scores(attempt: Attempt) -> None:
    """Scores take the place of earlier ones of the same matcher."""
    project = attempt.project
    with job_file(attempt) as file:
        known = _known(project)["candidates"]
        scores = read_scores(table := only_known(read_table(file), known), known)
        earlier = storage.kept_files(project, "scores").filter(name=attempt.params["matcher"])
        _publish(attempt, "scores", scores.select("query", "candidate", "score"), scores.height, table.notes, earlier)


def _known(project: Project) -> dict[str, Any]:
    """What a file's rows may refer to."""
    if not project.item_count:
        raise ConflictError("The project has no items for this file to refer to. Upload the items first.")
    return KNOWN[goal_of(project)](project)


def _check_layout(layout: str, allowed: dict[str, str]) -> None:
    if layout not in allowed:
        wanted = " or ".join(allowed.values())
        raise InputError(f"The file holds {layout}, but this kind of project needs the columns {wanted}.")


def _publish(
    attempt: Attempt, holds: str, frame: pl.DataFrame, rows: int, notes: Iterable[str], old: QuerySet[StoredFile]
) -> None:
    attempt.result = {"rows": rows, "notes": list(notes)}
    end_if_trial(attempt)
    file = storage.store_frame(attempt.project, holds, frame, attempt.params["matcher"] if holds == "scores" else holds)
    with attempt.publishing():
        # The sweep deletes them later, so a run that is reading one can finish.
        old.update(kept=False)
        storage.keep(file)
        life.outdate_results(attempt.project)
        if holds in ("answers", "pairs"):
            life.reopen(attempt.project)
