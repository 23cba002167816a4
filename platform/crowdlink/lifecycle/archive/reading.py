"""The job that fills a new project from an archive. It stays an empty draft unless the whole archive is sound."""

import zipfile
from collections import defaultdict
from typing import IO, Any, cast

import polars as pl
from django.db.models import Count, F, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest, Least

from crowdlink.lifecycle.archive.layout import INPUT_FILES, PARTS, STATE, Part, read_manifest, refusing_damage
from crowdlink.lifecycle.archive.requests import ARCHIVE_JOB
from crowdlink.lifecycle.archive.rows import RowMaker, row_batches
from labeling.contents.origins import Origin, check_source_name
from labeling.contents.roles import check_joins, is_role
from labeling.crowd.pay.earnings import money
from labeling.crowd.pay.payouts import leave_to_first_server
from labeling.errors import InputError
from labeling.hits import budget
from labeling.items.imports.uploads import job_file
from labeling.models import Assignment, Hit, Item, Project, StoredFile
from labeling.runtime import storage
from labeling.runtime.bulk import BATCH_ROWS, batches, delete_in_batches, insert_rows, refresh_statistics
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.secrets import digest, new_secret
from labeling.tables import limits
from labeling.tables.reader import open_zip

NewIds = dict[str, dict[int, int]]
"""For each part that others refer to, its rows' ids in the archive and here."""
REFERRED_TO = {target for part in PARTS for target in part.links.values()}


@job_handler(ARCHIVE_JOB)
def import_archive(attempt: Attempt) -> None:
    with job_file(attempt) as file:
        # An attempt that was killed may have left rows behind.
        _clear(attempt.project)
        try:
            with refusing_damage(), open_zip(cast(IO[bytes], file.content)) as archive:
                _restore(attempt, archive)
        except InputError:
            _clear(attempt.project)
            raise


def _restore(attempt: Attempt, archive: zipfile.ZipFile) -> None:
    project, manifest = attempt.project, read_manifest(archive)
    state = _checked_state(manifest["project"])
    new_ids: NewIds = defaultdict(dict)
    for place, part in enumerate(part for part in PARTS if part.since <= manifest["version"]):
        attempt.progress(place / len(PARTS), f"Reading the {part.name}")
        with refusing_damage(f" in {part.name}.jsonl"):
            if part.model is StoredFile:
                new_ids[part.name] = _restore_files(project, archive, part)
            else:
                _restore_rows(attempt, archive, part, new_ids, state["item_count"])
    if Item.objects.filter(project=project).count() != state["item_count"]:
        raise ValueError("items are missing")
    gone, places = (Item.objects.filter(project=project, **which) for which in ({"gone": True}, {"origin__gt": 0}))
    if gone.count() != state.get("gone_count", 0) or places.filter(origin__gte=len(state.get("origins", ()))).exists():
        raise ValueError("the items do not fit the project")
    _recount(attempt, new_ids)
    attempt.result = {"rows": state["item_count"], "notes": []}
    with attempt.publishing():
        Project.objects.filter(pk=project.pk).update(**state)
        project.files.filter(pk__in=new_ids["files"].values()).update(kept=True)
        for run in project.runs.all():
            project.files.filter(holds="run").update(holds=f"run {run.pk}")
            project.runs.update(version=manifest["run_version"])
        budget.recount(project)
        if earned := leave_to_first_server(project):
            attempt.result["notes"].append(f"The {money(project, earned)} earned so far is left to the first server.")
        if "recruiter" not in manifest["project"]:
            attempt.result["notes"].append("Only invited people can join, until you change that under Recruiting.")


def _checked_state(saved: dict[str, Any]) -> dict[str, Any]:
    state = {name: cast(Any, Project._meta.get_field(name)).to_python(saved[name]) for name in STATE if name in saved}
    columns = state["columns"]
    if state["state"] not in Project.State or not all(type(c["name"]) is str and is_role(c["role"]) for c in columns):
        raise ValueError("not a project's state")
    check_joins({column["name"]: column["role"] for column in columns})
    for origin in state.get("origins", ()):
        check_source_name(Origin(**origin).name)
    # Its workers have no link to this server yet, and the original may still be running.
    return state | ({"state": Project.State.PAUSED} if state["state"] == Project.State.OPEN else {})


def _restore_rows(attempt: Attempt, archive: zipfile.ZipFile, part: Part, new_ids: NewIds, item_count: int) -> None:
    project, maker, last = attempt.project, RowMaker(part, new_ids, item_count), 0
    for rows in row_batches(archive, part):
        values = [maker.values(row, project_id=project.pk, **_own_values(part, row)) for row in rows]
        with attempt.holding():
            insert_rows(part.model, maker.columns, values)
        if part.name in REFERRED_TO:
            pks = list(_staged(part, project).filter(pk__gt=last).order_by("pk").values_list("pk", flat=True))
            new_ids[part.name].update(zip((row["id"] for row in rows), pks, strict=True))
            last = pks[-1]
    refresh_statistics(part.model, _staged(part, project).count())


def _own_values(part: Part, row: dict[str, Any]) -> dict[str, Any]:
    if part.name != "workers":
        return {}
    # Nobody holds the new token.
    return {"token_digest": digest(new_secret())}


def _restore_files(project: Project, archive: zipfile.ZipFile, part: Part) -> dict[int, int]:
    new_ids = {}
    for row in (row for rows in row_batches(archive, part) for row in rows):
        content = archive.read(f"files/{row['id']}")
        holds = row["role"] if row["role"] in INPUT_FILES else "run"
        if holds != "run" or content.startswith(b"PAR1"):
            table = pl.scan_parquet(content)
            limits.check_rows(table.select(pl.len()).collect().item(), len(table.collect_schema()))
        new_ids[row["id"]] = storage.store(project, holds, content, str(row["name"])).pk
    return new_ids


def _recount(attempt: Attempt, new_ids: NewIds) -> None:
    """Counters are made afresh, since leases do not travel and answers may have come in during the export."""
    answers = Assignment.objects.filter(status__in=Assignment.ANSWERED)
    counted = Assignment.objects.filter(status=Assignment.Status.COUNTED, hit__purpose=Hit.Purpose.WORK)
    for pks in batches(new_ids["hits"].values(), BATCH_ROWS):
        taken = _count(counted, "hit")
        with attempt.holding():
            Hit.objects.filter(pk__in=pks).update(taken=taken, slots=Greatest(F("slots"), taken))
            held = Least(_count(answers.filter(status=Assignment.Status.COUNTED), "hit"), 1)
            Hit.objects.filter(pk__in=pks, purpose=Hit.Purpose.AUDIT).update(taken=held, slots=held)
    for pks in batches(new_ids["workers"].values(), 20):
        with attempt.holding():
            attempt.project.workers.filter(pk__in=pks).update(
                answers=_count(answers, "worker"),
                warm_ups=_count(answers.filter(hit__purpose__in=Hit.WARM_UPS), "worker"),
                tests=_count(answers.filter(hit__purpose=Hit.Purpose.QUALIFICATION), "worker"),
                counted=_count(counted, "worker"),
            )


def _count(assignments: QuerySet[Assignment], owner: str) -> Coalesce:
    own = assignments.filter(**{owner: OuterRef("pk")}).values(owner).annotate(count=Count("pk"))
    return Coalesce(Subquery(own.values("count")), 0)


def _staged(part: Part, project: Project) -> QuerySet[Model]:
    rows = part.model._default_manager.filter(**{"run__project" if part.of_run else "project": project})
    # Uploads that wait behind this job are not the archive's.
    return rows.exclude(holds="upload") if part.model is StoredFile else rows


def _clear(project: Project) -> None:
    for part in reversed(PARTS):
        delete_in_batches(_staged(part, project))
