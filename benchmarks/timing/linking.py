"""Two lists of people through each door: linking them, a newer export, golden records, an audit and a model worker."""

import io
from collections import deque
from contextlib import closing
from functools import partial

import polars as pl
from django.conf import settings
from django.urls import reverse

from aggregation.results import required_run
from benchmarks.timing.clients import Requester, Worker, checked, finish_jobs, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import TABLES
from crowdlink import dedupe, link
from labeling.models import Project
from labeling.projects.life import create_project
from tests.chat_mock import KEY, MockChat

OTHER_NAMES = {"given_name": "first", "surname": "last", "city": "town", "phone": "telephone"}
AUDIT_HITS, TOKEN_CAP = 30, 40_000


def measure(meter: Meter, subject: str, size: int) -> None:
    """The newer export has one row in a hundred changed, and as many new."""
    few = max(size // 200, 1)
    table = TABLES[subject](size + few).drop("entity")
    shop, others = table.head(size // 2), table.slice(size // 2).rename(OTHER_NAMES)
    newer = others.with_columns(street=pl.when(pl.int_range(pl.len()) < few).then(pl.col("town")).otherwise("street"))
    files = {"all": table.head(size), "shop": shop, "depot": others.head(-few), "newer": newer}
    _on_files(meter, files)
    requester = Requester()
    project = create_project(requester.user, name=subject, auto_pause=False)
    _on_a_server(meter, requester, project, files)
    _audit(meter, requester, project)
    _model_worker(meter, requester, project)
    with meter.step("REST: erase an item, less the run"):
        checked(requester.client.delete(rest_path(project, f"items/?id={shop['id'][0]}")))


def _on_files(meter: Meter, files: dict[str, pl.DataFrame]) -> None:
    for name, frame in files.items():
        frame.write_csv(settings.DATA_DIR / f"{name}.csv")
    every, shop, depot, newer = (settings.DATA_DIR / f"{name}.csv" for name in files)
    first, second = settings.DATA_DIR / "first", settings.DATA_DIR / "second"
    meter.command("command: dedupe", "dedupe", every, "--out", second)
    meter.command("command: link", "link", shop, depot, "--out", first)
    meter.command("command: link --previous", "link", shop, f"depot={newer}", "--previous", first, "--out", second)
    # So that the first call is not charged for loading the libraries.
    dedupe(files["all"].head(50))
    with meter.step("Python: dedupe"):
        dedupe(every).save(second)
    with meter.step("Python: link"):
        link(shop, depot).save(second)


def _on_a_server(meter: Meter, requester: Requester, project: Project, files: dict[str, pl.DataFrame]) -> None:
    def upload(name: str, **options: object) -> None:
        content = io.BytesIO(files[name].write_csv().encode())
        checked(requester.client.post(rest_path(project, "items/"), {"file": content, **options}))
        finish_jobs()

    upload("shop", source="shop")
    with meter.step("REST: import a second source"):
        upload("depot", source="depot")
    with meter.step("REST: run"):
        requester.start(project, "runs/")
    for name in ("matches", "golden", "changes"):
        with meter.step(f"REST: export {name}.csv"):
            deque(requester.get(rest_path(project, f"exports/{name}.csv")).streaming_content, maxlen=0)
    key = required_run(project).entities.latest("size").key
    page = reverse("admin:entity", args=[project.pk, key])
    meter.repeated("admin: an entity with its golden record", partial(requester.get, page))
    with meter.step("REST: try a newer export"):
        upload("newer", source="depot", mode="update", trial=True)
    with meter.step("REST: import it"):
        upload("newer", source="depot", mode="update")
    with meter.step("REST: the run after it"):
        requester.start(project, "runs/")
    with meter.step("REST: correct an item"):
        correction = {"id": files["shop"]["id"][1], "cells": {"city": "Elsewhere"}}
        checked(requester.client.patch(rest_path(project, "items/"), correction, "application/json"))
        finish_jobs()


def _audit(meter: Meter, requester: Requester, project: Project) -> None:
    with meter.step("REST: draw an audit"):
        reply = requester.client.post(rest_path(project, "audits/"), {"hits": AUDIT_HITS}, "application/json")
        audit = checked(reply).json()
        finish_jobs()
    checker = Worker(project)
    checker.path = audit["worker_url"]
    checker.join()
    meter.repeated("worker: a HIT of the audit", partial(checker.answer_a_hit, by="born"))
    with meter.step("REST: close it, with the run and the comparison that follow"):
        requester.start(project, f"audits/{audit['id']}/close/")


def _model_worker(meter: Meter, requester: Requester, project: Project) -> None:
    """The stand-in for the model runs in this process, so its time is counted too."""
    settings.MODEL_HOSTS = ["127.0.0.1"]
    with closing(MockChat()) as chat:
        model = {"url": chat.url, "model": "small", "api_key": KEY, "token_cap": TOKEN_CAP}
        checked(requester.client.post(rest_path(project, "model-workers/"), model, "application/json"))
        with meter.step("REST: launch, and a model worker's first round"):
            requester.start(project, "launch/")
        if not chat.requests:
            raise RuntimeError("The model was never asked.")
