import numpy as np
import pytest

from benchmarks.people import people
from labeling.maths.items import Items
from learning.maths.evidence import pair_evidence
from learning.shard_jobs import unpacked

pytestmark = pytest.mark.process

ROWS = 30_000


def test_shards_on_several_celery_workers_give_what_one_process_gives(deploy):
    table = people(ROWS, seed=2)
    with deploy("production") as server:
        server.requester().launched(table.write_csv().encode())

        chunks = server.sql(
            "SELECT data FROM crowdlink_labeling_chunk JOIN crowdlink_labeling_storedfile AS file"
            " ON file.id = file_id WHERE role = 'evidence' ORDER BY crowdlink_labeling_chunk.id"
        )
        left_behind = server.sql("SELECT id FROM crowdlink_labeling_storedfile WHERE role = 'shard'")
    shared = unpacked(b"".join(data for (data,) in chunks))

    alone = pair_evidence(Items.from_frame(table, table.drop("id", "entity").columns))
    assert np.array_equal(shared["left"], alone.pairs.left)
    assert np.array_equal(shared["prior"], alone.prior)
    assert "shard job" in server.processes["worker"].log.read_text()
    assert left_behind == []
