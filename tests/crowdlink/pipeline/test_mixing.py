"""An adaptive project with a language model, for which a stand-in answers."""

import io
import random

import polars as pl
import pytest

from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Project
from labeling.worker.submissions import submit
from tests.chat_mock import KEY, completion, grouping_by
from tests.crowdlink.api.caller import Caller, settle
from tests.factories import add_items, ask, make_project, make_worker

pytestmark = pytest.mark.django_db


def books(count=30):
    """Each work has a first edition and a second, which are different things, and each of those is listed twice."""
    draw = random.Random(0)

    def words(number):
        return " ".join("".join(draw.choices("abcdefghiklmnoprstu", k=6)) for _ in range(number))

    rows = []
    for _ in range(count):
        title, author = words(3), words(2)
        for imprint in (words(3), words(3)):
            rows += [{"title": title, "author": name, "imprint": imprint} for name in (author, author[:-1])]
    return [{"id": f"r{number:03}", **row} for number, row in enumerate(rows)]


class Setup:
    def __init__(self, chat, respond, **settings):
        self.api, self.rows = Caller(), books()
        self.project = make_project(self.api.user, design="adaptive", **settings)
        self.path = f"projects/{self.project.pk}/"
        add_items(self.project, self.rows)
        chat.respond = respond
        self.api.ok("POST", f"{self.path}model-workers/", 201, url=chat.url, model="small", api_key=KEY)
        self.api.done(f"{self.path}launch/")

    @property
    def state(self):
        return Project.objects.get(pk=self.project.pk).state

    @property
    def model(self):
        return self.api.rows(f"{self.path}model-workers/")[0]

    def entities(self):
        self.api.done(f"{self.path}runs/")
        table = pl.read_csv(io.BytesIO(self.api.get(f"{self.path}exports/entities.csv")))
        return sorted(map(sorted, table.group_by("entity").agg("id")["id"].to_list()))

    def label(self, worker, most):
        for _ in range(most):
            if not isinstance(turn := ask(worker), Assignment):
                settle()
                if not isinstance(turn := ask(worker), Assignment):
                    return
            keys = dict(zip(item_keys(self.project, turn), turn.shown, strict=True))
            groups = [[key for key in keys if keys[key] // 2 == pair] for pair in {n // 2 for n in turn.shown}]
            submit(worker, turn, {"groups": groups})
            settle()


def in_runs_of(size):
    return [[f"r{number:03}" for number in range(start, start + size)] for start in range(0, 120, size)]


BY_EDITION, BY_WORK = grouping_by(lambda row: row["imprint"]), grouping_by(lambda row: row["title"])


@pytest.mark.parametrize(
    "respond",
    [
        grouping_by(lambda row: 0),
        grouping_by(lambda row: row["item"]),
        grouping_by(lambda row: row["item"] % 3),
        lambda body: completion("Sure! Here are the groups."),
    ],
    ids=["lumps", "splits", "guesses", "chats"],
)
def test_a_hopeless_model_is_stopped_and_leaves_the_result_of_no_answers(chat, respond):
    setup = Setup(chat, respond)
    untouched = make_project(setup.api.user)
    add_items(untouched, setup.rows)
    found, model = setup.entities(), setup.model

    assert (model["state"], model["calls"]) == ("stopped", 6)
    assert "no better than guessing" in model["stop_reason"] or "were no answer" in model["stop_reason"]
    assert isinstance(ask(make_worker(setup.project)), Assignment)
    setup.path = f"projects/{untouched.pk}/"
    assert found == setup.entities()
