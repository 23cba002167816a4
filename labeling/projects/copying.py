"""Copying a project: its settings, items, gold and checks, as a draft with no workers, answers or other members."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from labeling.errors import ConflictError
from labeling.models import Hit, Item, Job, Project, User
from labeling.projects import life
from labeling.runtime import storage
from labeling.runtime.bulk import BATCH_ROWS, delete_in_batches, insert_rows, refresh_statistics
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue

ITEM_FIELDS = ("number", "external_id", "block", "origin", "gone")
COPIED_FILES = ("gold", "pairs", "scores")
COPIED_WITH_ITEMS = (
    *("kind", "item_count", "gone_count", "columns", "origins"),
    *("tutorial_hits", "qualification_hits", "gold_hits"),
)


@transaction.atomic
def copy_project(project: Project, owner: User, name: str = "") -> Job:
    """The job that fills the copy with items. Its `project` is the copy."""
    fields = [field.name for field in Project._meta.concrete_fields if field.editable and not field.primary_key]
    settings = {field: getattr(project, field) for field in fields}
    copy = life.create_project(owner, **settings | {"name": name.strip() or f"{project.name[:190]} (copy)"})
    return enqueue("copy-items", copy, {"source": project.pk})


@job_handler("copy-items")
def copy_items(attempt: Attempt) -> None:
    copy, sources = attempt.project, Project.objects.filter(pk=attempt.params["source"], deleted=False)
    source = sources.first() or Project()
    # An attempt that was killed may have left rows behind.
    delete_in_batches(Item.objects.filter(project=copy))
    for done, rows in enumerate(_item_rows(source, copy)):
        with attempt.holding():
            insert_rows(Item, ["project_id", *ITEM_FIELDS, "data"], rows)
        attempt.progress(done * BATCH_ROWS / source.item_count, "")
    refresh_statistics(Item, source.item_count)
    if not sources.filter(item_count__gte=source.item_count).exists():
        raise ConflictError("The original project was deleted or emptied before it could be copied.")
    originals = source.files.filter(kept=True, holds__in=COPIED_FILES).order_by("pk")
    files = [storage.store(copy, file.holds, storage.read(file), file.name) for file in originals]
    attempt.result = {"rows": source.present_count, "notes": []}
    with attempt.publishing():
        Project.objects.filter(pk=copy.pk).update(**{name: getattr(source, name) for name in COPIED_WITH_ITEMS})
        checks = source.hits.filter(truth__isnull=False).order_by("pk").values("step", "purpose", "items", "truth")
        Hit.objects.bulk_create(Hit(project=copy, slots=0, **check) for check in checks)
        storage.keep(*files)
        life.outdate_results(copy)
        request = source.jobs.filter(kind=life.CHECKS_JOB, state=Job.State.DONE).order_by("pk").last()
        if request and request.params["source"] == "truth":
            # With a request of its own, the copy's checks follow corrections to its gold.
            enqueue(life.CHECKS_JOB, copy, {name: request.params[name] for name in ("source", "wanted")})


def _item_rows(source: Project, copy: Project) -> Iterator[list[tuple[object, ...]]]:
    for start in range(0, source.item_count, BATCH_ROWS):
        items = Item.objects.filter(
            project=source, number__range=(start, min(start + BATCH_ROWS, source.item_count) - 1)
        )
        yield [(copy.pk, *row) for row in items.values_list(*ITEM_FIELDS, Cast("data", TextField()))]
