"""The job that fills in the title and text of items that have only a URL."""

from collections.abc import Iterator

import polars as pl
from django.conf import settings

from labeling.items.fetching.crawler import Crawler
from labeling.items.fetching.requests import FAILURE_COLUMNS, FAILURES, column_named
from labeling.models import Item, Project, StoredFile
from labeling.projects import life
from labeling.projects.frames.items import item_batches, roles_of
from labeling.projects.searching import reindex
from labeling.runtime import storage
from labeling.runtime.bulk import batches
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import FETCH_JOB
from labeling.tables.page_text import Page

BATCH_PAGES, PAGES_OF_A_HOST = 24, 2
Failure = tuple[str, str, str]


@job_handler(FETCH_JOB)
def fetch_pages(attempt: Attempt) -> None:
    """Pages are stored as they arrive, so another attempt goes on where this one stopped."""
    project = attempt.project
    url, title, text = (column_named(project, key) or key for key in ("url", "title", "text"))
    failures = _failures_so_far(attempt)
    wanted = _unfetched(project, url, text, [item_id for item_id, _, _ in failures])
    crawler = Crawler(allow_private=settings.ALLOW_PRIVATE_ADDRESSES)
    crawler.too_busy.update(attempt.params.get("too_busy", []))
    total = attempt.params.get("total", wanted.height)
    done = max(total - wanted.height, len(failures))
    for batch in _short_batches(wanted):
        outcomes = crawler.fetch([address for _, _, address in batch])
        with attempt.holding():
            life.lock(project)
            for (number, item_id, address), outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Page):
                    item = Item.objects.get(project=project, number=number)
                    item.data |= {title: item.data.get(title) or outcome.title, text: outcome.text}
                    Item.objects.filter(pk=item.pk, gone=False).update(data=item.data)
                else:
                    failures.append((item_id, address, outcome.replace("\0", "")))
            reindex(project, [number for number, _, _ in batch])
        done += len(batch)
        attempt.progress(done / max(total, done), f"Tried {done:,} of {max(total, done):,} pages")
        if done < total and attempt.should_give_way():
            report = _stored(project, failures)
            attempt.remember(total=total, failures=report.pk, too_busy=sorted(crawler.too_busy))
            attempt.hand_back()
            return
    _publish(attempt, [title, text], done - len(failures), failures)


def _failures_so_far(attempt: Attempt) -> list[Failure]:
    """Those from before the job gave way. If they are lost, the pages are just tried again."""
    earlier = attempt.project.files.filter(pk=attempt.params.get("failures", 0))
    failures = [row for file in earlier for row in storage.read_frame(file).iter_rows()]
    earlier.delete()
    return failures


def _stored(project: Project, failures: list[Failure]) -> StoredFile:
    frame = pl.DataFrame(failures, dict.fromkeys(FAILURE_COLUMNS, pl.String), orient="row")
    return storage.store_frame(project, FAILURES, frame)


def _short_batches(wanted: pl.DataFrame) -> Iterator[list[tuple[int, str, str]]]:
    """A host's pages are fetched one after another, so a batch with many of them would keep other jobs waiting."""
    for _, turns in wanted.group_by(pl.col("turn") // PAGES_OF_A_HOST, maintain_order=True):
        yield from batches(turns.select("number", "id", "url").iter_rows(), BATCH_PAGES)


def _unfetched(project: Project, url: str, text: str, failed: list[str]) -> pl.DataFrame:
    """`number, id, url, turn`, with the hosts taking turns so that a batch does not wait on one of them."""
    items = pl.concat(
        ids.select("number", "id", url=cells[url].str.strip_chars(), blank=~cells[text].str.contains(r"\S"))
        for ids, cells in item_batches(project, [url, text])
    )
    wanted = items.filter(pl.col("blank") & (pl.col("url") != "")).drop("blank")
    wanted = wanted.filter(~pl.col("id").is_in(failed))
    host = pl.col("url").str.extract(r"^(?:\w+://)?([^/]*)")
    return wanted.with_columns(turn=pl.int_range(pl.len()).over(host)).sort("turn", "number")


def _publish(attempt: Attempt, columns: list[str], fetched: int, failures: list[Failure]) -> None:
    project = attempt.project
    report = _stored(project, failures)
    notes = [f"Pages that could not be fetched: {len(failures):,}."] if failures else []
    attempt.result = {
        "rows": fetched,
        "failed": len(failures),
        "failures": [dict(zip(FAILURE_COLUMNS, failure, strict=True)) for failure in failures[:50]],
        "notes": notes,
    }
    with attempt.publishing():
        life.lock(project)
        added = [{"name": name, "role": "shown"} for name in columns if name not in roles_of(project)]
        Project.objects.filter(pk=project.pk).update(columns=project.columns + added)
        storage.kept_files(project, FAILURES).update(kept=False)
        storage.keep(report)
        life.outdate_results(project)
