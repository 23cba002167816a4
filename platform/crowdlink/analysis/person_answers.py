"""Asking the person at this machine about a table's doubtful rows, in their browser."""

import io
import json
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import polars as pl

from crowdlink.analysis.own_server import POLL_SECONDS, OwnServer, own_server
from crowdlink.analysis.results import counted
from labeling.contents.items import ItemTable
from labeling.contents.roles import columns_with
from labeling.maths.arrays import Bools, Progress
from labeling.tables.table import unused_name
from learning.engine.settings import Settings

# So that the page can still say that all is done.
_LAST_LOOK_SECONDS = 1.5
_ASKING = "asking"


def ask_person(
    table: ItemTable,
    settings: Settings,
    given: pl.DataFrame,
    settled: Bools,
    keep: Callable[[pl.DataFrame], None],
    progress: Progress,
) -> bool:
    """Whether they went on until nothing more was worth asking. No question is about two `settled` rows.

    `keep` is called with all their answers so far, as `hit, item, group`, each time that there are more.
    """
    keys = table.ids.sort()
    # The server's ids sort as the keys do, so it plans as the engine here would.
    codes = pl.int_range(len(keys), eager=True).cast(pl.String).str.zfill(9)
    progress(0, "Getting the questions ready")
    with own_server() as server:
        path = _project(server, table, settings, table.ids.replace_strict(keys, codes), settled)
        if given.height:
            server.upload(path + "answers/", _parquet(given.with_columns(pl.col("item").replace_strict(keys, codes))))
        url, seen = server.call("POST", path + "label/", json={"settled": int(settled.sum())}).json()["url"], 0
        with _stoppable() as stop:
            print(
                f"Answer in your browser, at {url}\nPress Stop there, or Ctrl+C here, to get the results.",
                file=sys.stderr,
            )
            # Some browsers keep the call waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            while True:
                is_over = stop.wait(POLL_SECONDS)
                (person,) = (row for row in _workers(server, path) if row["requester"])
                progress(0, f"Waiting for you, after {counted(person['answers'], 'answer')}")
                if person["answers"] > seen:
                    seen = person["answers"]
                    export = server.call("GET", path + "exports/answers.parquet").content
                    own = pl.read_parquet(export).filter(worker=person["worker"])
                    keep(own.select("hit", pl.col("item").replace_strict(codes, keys), "group"))
                if is_over or person["finished_at"]:
                    break
            progress(0, "Working out the results")
            stop.wait(_LAST_LOOK_SECONDS)
        return bool(server.call("GET", path).json()["progress"]["planning_done"])


def _project(server: OwnServer, table: ItemTable, settings: Settings, ids: pl.Series, first: Bools) -> str:
    """Returns its path. Corresponding columns are joined already, so the server has nothing to guess."""
    roles = {column: table.roles[column] for column in columns_with(table.roles, "shown", "model", "image", "block")}
    roles |= {column: "ignored" for column in table.guide.ruled if column not in roles}
    cells = pl.DataFrame([table.joined[column] for column in roles])
    for role, values in (("id", ids), ("source", table.sources)):
        cells = cells.with_columns(values.alias(column := unused_name(role, cells.columns)))
        roles[column] = role
    chosen = {
        "name": ", ".join(origin.name for origin in table.origins)[:200],
        "seed": settings.seed % 2**31,
        "prefer": settings.prefer,
    }
    path = f"projects/{server.call('POST', 'projects/', json=chosen).json()['id']}/"
    server.upload(
        path + "items/", _parquet(pl.concat([cells.filter(first), cells.filter(~first)])), roles=json.dumps(roles)
    )
    server.call("PATCH", path, json={"duplicate_free_sources": list(settings.duplicate_free), **table.guide.as_json()})
    return path


def _workers(server: OwnServer, path: str) -> list[dict]:
    return list(server.call("GET", path + "workers/", params={"q": _ASKING}).json()["results"])


def _parquet(frame: pl.DataFrame) -> bytes:
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


@contextmanager
def _stoppable() -> Iterator[threading.Event]:
    """Ctrl+C ends the asking, and not the command. So does closing the terminal, except on Windows."""
    stop, numbers = threading.Event(), (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM))
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in set(numbers) if is_main}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
