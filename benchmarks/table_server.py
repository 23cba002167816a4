"""One careful simulated person on a running server, who answers each HIT as fast as it comes."""

from collections.abc import Iterator

import polars as pl

from aggregation.maths.metrics import pairwise
from tests.harness.clients import Requester, Worker, grouped_by


def answered_on_server(
    requester: Requester, frame: pl.DataFrame, points: tuple[int, ...], seed: int
) -> Iterator[float]:
    """The F1 of the downloaded entities after each of these numbers of answers."""
    # Workers are shown no id, so the person knows the rows by a column of serial numbers, which is not compared.
    frame = frame.with_row_index("row").cast(pl.String)
    entity = dict(frame.select("row", "entity").iter_rows())
    project = requester.launched(frame.drop("entity").write_csv().encode(), seed=seed)
    person = Worker(project["worker_url"], "simulated", grouped_by(lambda fields: entity[fields["row"]]))
    for point in points:
        person.work(most=point, seconds=900)
        requester.finish(requester.post(f"projects/{project['id']}/runs/"))
        found = frame.select("id", truth="entity").join(requester.table(project, "entities"), on="id")
        yield pairwise(*(found[name].rank("dense").to_numpy() for name in ("truth", "entity"))).f1
