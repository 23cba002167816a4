"""Items that go. Their rows stay, since HITs and answers name them by number, but nobody is asked about them."""

from collections.abc import Collection

import polars as pl
from django.db.models import F

from labeling.contents.roster import names_any
from labeling.models import Hit, Item, Project
from labeling.projects.frames.answers import excluding
from labeling.runtime import storage
from labeling.runtime.bulk import batches


def set_gone(project: Project, numbers: Collection[int], *, gone: bool = True) -> None:
    """Call this with the project locked."""
    count = 0
    for batch in batches(numbers):
        count += Item.objects.filter(project=project, number__in=batch, gone=not gone).update(gone=gone)
    Project.objects.filter(pk=project.pk).update(gone_count=F("gone_count") + (count if gone else -count))
    if gone and count:
        _take_out_of_hits(project, set(numbers))


def lapse_imported_answers(project: Project, keys: pl.Series) -> None:
    """Imported answers name items by key, and so would pass to the new item that takes one."""
    for file in storage.kept_files(project, "answers") if len(keys) else ():
        answers = storage.read_frame(file)
        if (lapsed := names_any(answers, keys)).any():
            storage.rewrite_frame(file, excluding(answers, lapsed))


def _take_out_of_hits(project: Project, numbers: set[int]) -> None:
    """An answer holds the items that were shown, so it is not affected."""
    touched = [
        hit for hit in project.hits.values_list("pk", "items", "truth").iterator() if numbers.intersection(hit[1])
    ]
    for pk, items, truth in touched:
        hit, left = Hit.objects.filter(pk=pk), [number for number in items if number not in numbers]
        groups = [kept for group in truth or () if (kept := [number for number in group if number in left])]
        if len(left) > 1 and (truth is None or sum(map(len, groups)) > 1):
            hit.update(items=left, truth=groups or None)
        else:
            hit.update(items=left or items, truth=None, slots=F("taken"))
    checks = project.hits.exclude(truth=None)
    counts = {f"{kind}_hits": checks.filter(purpose=kind).count() for kind in (*Hit.WARM_UPS, Hit.Purpose.GOLD)}
    Project.objects.filter(pk=project.pk).update(**counts)
