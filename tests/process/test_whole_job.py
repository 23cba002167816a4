"""From a file of pages to a model that resolves unseen ones, through a running server."""

from importlib.resources import files

import polars as pl
import pytest

from aggregation.maths.metrics import pairwise
from tests.harness.clients import Worker, grouped_by, work_together

pytestmark = pytest.mark.process

PAGES = pl.read_csv((files("crowdlink.demo") / "samples" / "namesakes.csv").read_bytes())
SEEN, UNSEEN = PAGES.filter(pl.col("block") != "John Williams"), PAGES.filter(block="John Williams")
ENTITY_OF_TITLE = dict(PAGES.select("title", "entity").iter_rows())


def f1_of(entities):
    both = PAGES.join(entities, on="id").select(pl.col("entity", "entity_right").rank("dense"))
    return pairwise(*(column.to_numpy() for column in both)).f1


@pytest.mark.parametrize("kind", ["embedded", "production"])
def test_upload_label_train_download_and_resolve_by_either_design(deploy, kind, tmp_path):
    with deploy(kind) as server:
        requester = server.requester()
        answers = {}
        for design in ("random", "adaptive"):
            project = requester.launched(SEEN.write_csv().encode(), design=design, workers_per_hit=3)
            respond = grouped_by(lambda fields: ENTITY_OF_TITLE[fields["title"]])
            workers = [Worker(project["worker_url"], f"simulated-{n}", respond) for n in range(4)]

            work_together(workers)
            requester.wait_until_finished(project)

            answers[design] = requester.table(project, "answers").select("worker", "hit").n_unique()
            assert answers[design] == sum(len(worker.acknowledged) for worker in workers)
            assert f1_of(requester.table(project, "entities")) == 1
        (tmp_path / "model").write_bytes(requester.get(f"projects/{project['id']}/model/").content)
        UNSEEN.drop("entity").write_csv(tmp_path / "unseen.csv")
        server.command("resolve", tmp_path / "unseen.csv", "--model", tmp_path / "model", "--out", tmp_path / "out")

    # Blocks of 15, 9 and 8 pages make 8, 5 and 5 HITs.
    assert answers["random"] == 18 * 3
    assert answers["adaptive"] < answers["random"] / 2
    # The name is new to the model. It must beat the best that ignores the text: one entity for all its pages.
    resolved = pl.read_csv(tmp_path / "out" / "entities.csv")
    assert sorted(resolved["id"]) == sorted(UNSEEN["id"])
    assert f1_of(resolved) > f1_of(resolved.with_columns(entity=1))
