"""An adaptive project with a language model, for which a stand-in answers."""

import io
import random

import polars as pl
import pytest

from labeling.crowd.quality.checks import items_used
from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Project
from labeling.worker.submissions import submit
from learning.maths.model import load_model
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


def test_a_model_alone_finishes_unchecked_and_the_first_person_to_come_checks_it(chat, settings, client):
    settings.PATIENCE_SECONDS = 0
    setup = Setup(chat, BY_EDITION, budget=30)
    summary = setup.api.get(f"{setup.path}runs/latest/")["summary"]

    assert (setup.state, setup.entities()) == ("finished", in_runs_of(2))
    assert (summary["estimated_quality"], summary["model_answers"]) == (None, len(chat.requests))
    assert setup.api.get(f"{setup.path}dashboard/")["progress"]["ended"]["cause"] == "models_alone"
    client.force_login(setup.api.user)
    page = client.get(f"/admin/projects/{setup.project.pk}/").content.decode()
    assert all(way_in in page for way_in in ("Label it myself", setup.project.worker_path))

    turn = ask(make_worker(setup.project))
    assert (turn.hit.audience, setup.state) == ("people", "open")


def test_a_model_goes_on_when_the_budget_for_people_is_spent(chat):
    setup = Setup(chat, BY_EDITION, budget=1)
    calls = len(chat.requests)
    setup.label(make_worker(setup.project), 5)

    assert calls > 6
    assert (setup.state, setup.project.assignments.filter(credited=True).count()) == ("finished", 1)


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


def test_a_person_mends_a_convention_and_their_rulings_become_examples(chat):
    setup = Setup(chat, BY_WORK)
    assert setup.entities() == in_runs_of(4)

    setup.label(make_worker(setup.project), 8)
    assert setup.entities() == in_runs_of(2)

    offered = setup.api.get(f"{setup.path}examples/")["offered"]
    assert {(int(case["left"][1:]) // 4 - int(case["right"][1:]) // 4, case["same"]) for case in offered} == {
        (0, False)
    }
    examples = setup.api.ok("POST", f"{setup.path}examples/", 201, **offered[0])
    assert examples == {"approved": offered[:1], "offered": offered[1:]}

    numbers = {int(offered[0][side][1:]) for side in ("left", "right")}
    imprints = [setup.rows[number]["imprint"] for number in numbers]
    setup.api.done(f"{setup.path}model-workers/{setup.model['id']}/try/")
    page = setup.api.client.get(setup.project.worker_path).content.decode()
    assert all(imprint in text for imprint in imprints for text in (chat.requests[-1]["messages"][0]["content"], page))
    assert items_used(Project.objects.get(pk=setup.project.pk)) == numbers

    sides = setup.api.get(f"{setup.path}dashboard/")["models_and_people"]
    assert [(side["who"], side["answers"]) for side in sides] == [
        ("model:small", len(chat.requests) - 1),
        ("People", 8),
    ]
    assert sides[0]["quality"] < 0.98 < sides[1]["quality"]
    assert "model-labelled answers, given by model:small" in str(load_model(setup.api.get(f"{setup.path}model/")).notes)
