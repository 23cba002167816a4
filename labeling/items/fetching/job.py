"""The job that fills in the title and text of items that have only a URL."""

import polars as pl
from django.conf import settings

from labeling.items.fetching.crawler import Crawler
from labeling.items.fetching.requests import FAILURE_COLUMNS, FAILURES, column_named
from labeling.models import Item, Project
from labeling.projects import life
from labeling.projects.frames.items import item_batches, roles_of
from labeling.runtime import storage
from labeling.runtime.bulk import batches
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import FETCH_JOB
from labeling.tables.page_text import Page

BATCH_PAGES = 24


@job_handler(FETCH_JOB)
def fetch_pages(attempt: Attempt) -> None:
    """Pages are stored as they arrive, so another attempt goes on where this one stopped."""
    project = attempt.project
    url, title, text = (column_named(project, key) or key for key in ("url", "title", "text"))
    wanted = _unfetched(project, url, text)
    crawler = Crawler(allow_private=settings.ALLOW_PRIVATE_ADDRESSES)
    failures, done = [], 0
    for batch in batches(wanted.iter_rows(), BATCH_PAGES):
        outcomes = crawler.fetch([address for _, _, address in batch])
        with attempt.holding():
            for (number, item_id, address), outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, Page):
                    item = Item.objects.get(project=project, number=number)
                    item.data |= {title: item.data.get(title) or outcome.title, text: outcome.text}
                    item.save(update_fields=["data"])
                else:
                    failures.append((item_id, address, outcome.replace("\0", "")))
        done += len(batch)
        attempt.progress(done / wanted.height, f"Tried {done:,} of {wanted.height:,} pages")
    report = pl.DataFrame(failures, dict.fromkeys(FAILURE_COLUMNS, pl.String), orient="row")
    _publish(attempt, [title, text], done - len(failures), report)


def _unfetched(project: Project, url: str, text: str) -> pl.DataFrame:
    """`number, id, url`, with the hosts taking turns so that a batch does not wait on one of them."""
    items = pl.concat(
        pl.DataFrame({"id": ids["id"], "url": cells[url].str.strip_chars(), "blank": ~cells[text].str.contains(r"\S")})
        for ids, cells in item_batches(project, [url, text])
    )
    wanted = items.with_row_index("number").filter(pl.col("blank") & (pl.col("url") != "")).drop("blank")
    host = pl.col("url").str.extract(r"^(?:\w+://)?([^/]*)")
    return wanted.sort(pl.int_range(pl.len()).over(host), "number")


def _publish(attempt: Attempt, columns: list[str], fetched: int, failures: pl.DataFrame) -> None:
    project = attempt.project
    report = storage.store_frame(project, FAILURES, failures)
    notes = [f"Pages that could not be fetched: {failures.height:,}."] if failures.height else []
    attempt.result = {
        "rows": fetched,
        "failed": failures.height,
        "failures": failures.head(50).to_dicts(),
        "notes": notes,
    }
    with attempt.publishing():
        life.lock(project)
        added = [{"name": name, "role": "shown"} for name in columns if name not in roles_of(project)]
        Project.objects.filter(pk=project.pk).update(columns=project.columns + added)
        storage.kept_files(project, FAILURES).update(kept=False)
        storage.keep(report)
        life.outdate_results(project)
