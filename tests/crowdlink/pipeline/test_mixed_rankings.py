"""An adaptive ranking project with a language model, for which a stand-in answers."""

import json
import random

import pytest

from labeling.hits.kinds import item_keys
from labeling.models import Assignment
from labeling.worker.submissions import submit
from tests.chat_mock import KEY, rows_in
from tests.crowdlink.api.caller import Caller, settle
from tests.factories import add_items, ask, make_project, make_worker

pytestmark = pytest.mark.django_db

DRAW = random.Random(0)
NAMES = [" ".join("".join(DRAW.choices("abcdefghiklmnoprstu", k=7)) for _ in "12").title() for _ in range(96)]
ORDERS = {NAMES[n]: NAMES[n : n + 4] for n in range(0, 96, 4)}
QUERIES = list(ORDERS)


def ranking_by(order_of):
    def respond(body):
        query = json.loads(body["messages"][1]["content"].splitlines()[0].removeprefix("Query: "))
        numbers = {row["candidate"]: row["item"] for row in rows_in(body)}
        return {"ranking": [numbers[name] for name in order_of(query)]}

    return respond


class Setup:
    def __init__(self, chat, order_of, key=KEY):
        self.api, chat.respond = Caller(), ranking_by(order_of)
        self.project = make_project(self.api.user, kind="rank5", design="adaptive", workers_per_hit=2)
        self.path = f"projects/{self.project.pk}/"
        add_items(self.project, [{"query": query, "candidate": name} for query in ORDERS for name in ORDERS[query]])
        self.api.ok("POST", f"{self.path}model-workers/", 201, url=chat.url, model="small", api_key=key)
        self.api.done(f"{self.path}launch/")

    def summary(self):
        self.api.done(f"{self.path}runs/")
        return self.api.get(f"{self.path}runs/latest/")["summary"]

    def asked_of_a_person(self):
        worker, asked = make_worker(self.project), set()
        for _ in range(3):
            while isinstance(turn := ask(worker), Assignment):
                keys = dict(zip(turn.shown, item_keys(self.project, turn), strict=True))
                submit(worker, turn, {"ranking": [keys[number] for number in sorted(keys)]})
                asked.add(QUERIES[turn.shown[0] // 4])
            settle()
        return asked


def test_a_model_ranks_first_and_people_get_a_sample_its_doubts_and_what_the_matcher_disputes(chat):
    unsure, disputed = QUERIES[:2], QUERIES[2:4]
    setup = Setup(chat, lambda query: [] if query in unsure else ORDERS[query][:: -1 if query in disputed else 1])
    assert (len(chat.requests), setup.summary()["estimated_quality"]) == (24, None)

    asked = setup.asked_of_a_person()

    assert asked >= {*unsure, *disputed}
    assert 10 <= len(asked) <= 14
    assert setup.summary()["estimated_quality"] > 0


def test_people_get_every_query_if_the_model_does_badly_on_the_sample(chat):
    setup = Setup(chat, lambda query: [query, *ORDERS[query][:0:-1]])

    assert setup.asked_of_a_person() == set(QUERIES)


@pytest.mark.parametrize(("key", "reason"), [(KEY, "It does no better than guessing"), ("sk-wrong", "The API key")])
def test_a_model_that_guesses_or_fails_is_stopped_and_people_get_every_query(chat, key, reason):
    setup = Setup(chat, lambda query: random.Random(query).sample(ORDERS[query], 4), key)

    assert setup.api.rows(f"{setup.path}model-workers/")[0]["stop_reason"].startswith(reason)
    assert setup.summary()["model_answers"] == 0
    assert setup.asked_of_a_person() == set(QUERIES)
