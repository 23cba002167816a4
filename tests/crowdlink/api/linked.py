"""A project of two catalogues, driven through REST."""

import polars as pl

from aggregation.results import latest_run
from labeling.models import Project
from tests.catalogues import catalogues
from tests.crowdlink.api.caller import Caller, settle


class Linked:
    def __init__(self, **settings):
        self.api = Caller()
        self.project = Project.objects.get(pk=self.api.ok("POST", "projects/", 201, name="Shops", **settings)["id"])
        self.path = f"projects/{self.project.pk}/"
        self.shop, self.depot, self.truth = catalogues()

    @classmethod
    def both(cls, **settings):
        linked = cls(**settings)
        linked.upload(linked.shop, source="shop")
        linked.upload(linked.depot, source="depot")
        linked.run()
        return linked

    def upload(self, frame, what="items", **options):
        result = self.api.done(f"{self.path}{what}/", file=frame.write_csv().encode(), **options)["result"]
        self._catch_up()
        return result

    def run(self):
        self.api.done(self.path + "runs/")

    def send(self, method, path, status=200, **body):
        reply = self.api.ok(method, self.path + path, status, **body)
        self._catch_up()
        return reply

    def _catch_up(self):
        """A draft starts no run by itself."""
        settle()
        self.project.refresh_from_db()
        if (run := latest_run(self.project)) and run.revision < self.project.revision:
            self.run()

    def table(self, name, **query):
        return pl.read_csv(self.api.get(f"{self.path}exports/{name}.csv", **query), infer_schema=False)

    def matches(self):
        return set(self.table("matches").select("left_id", "right_id").iter_rows())

    def entity(self, id_, source="shop"):
        return self.table("entities").filter(id=id_, source=source)["entity"].item()

    def vote(self, left, right, same, workers=9):
        vote = {"left": left, "left_source": "shop", "right": right, "right_source": "depot", "same": same}
        self.upload(pl.DataFrame(vote | {"worker": f"w{n}"} for n in range(workers)), "answers")
