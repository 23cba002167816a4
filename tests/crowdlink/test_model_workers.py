"""A language model as a worker on a server, through REST, with a stand-in for the model."""

import io
import json
import random
import string

import polars as pl
import pytest

from crowdlink.jobs import run_next
from crowdlink.pipeline.sweep import sweep
from labeling.chat.server import Call
from labeling.crowd.pay.ledger import ledger
from labeling.crowd.quality.checks import Check, replace_checks
from labeling.models import Assignment, Item, Job, Project
from labeling.projects import life
from tests.chat_mock import KEY, completion, grouping_by, refusal, rows_in
from tests.crowdlink.api.caller import Caller, settle
from tests.factories import answer, ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db

WORDS = ["".join(random.Random(seed).choices(string.ascii_lowercase, k=12)) for seed in range(24)]
BY_PAIRS = grouping_by(lambda row: int(row["name"].split()[1]) // 2)


class Setup:
    def __init__(self, chat, hits=6, size=4, **settings):
        self.api, self.chat = Caller(), chat
        self.project = make_open_project(hits, size, self.api.user, **{"workers_per_hit": 1, **settings})
        self.path = f"projects/{self.project.pk}/"
        chat.respond = BY_PAIRS
        for item in Item.objects.filter(project=self.project, data__has_key="name"):
            item.data["name"] = f"{WORDS[item.number // 2]} {item.number}"
            item.save()

    def add(self, **given):
        given = {"url": self.chat.url, "model": "small", "api_key": KEY} | given
        self.model_path = (
            f"{self.path}model-workers/{self.api.ok('POST', f'{self.path}model-workers/', 201, **given)['id']}/"
        )
        return self

    def settled(self):
        settle()
        self.project.refresh_from_db()
        return self.api.get(self.model_path)

    def table(self, name):
        return pl.read_csv(io.BytesIO(self.api.get(f"{self.path}exports/{name}.csv")))


def test_a_model_does_the_hits_marked_as_a_model_unpaid_and_outside_the_budget(chat):
    setup = Setup(chat, budget=2, rate="0.10", pay_open_link=True, instructions="Twins differ.")
    model = setup.add(prompt_price="2", reply_price="2").settled()

    assert (model["answers"], model["tokens"], model["token_cap"]) == (6, chat.tokens, 1_000_000)
    assert model["spent"] == pytest.approx(chat.tokens * 2e-6)
    assert (setup.project.state, setup.project.spent, ledger(setup.project)) == ("finished", 0, [])
    assert setup.table("answers").select("worker", "is_model").unique().rows() == [("model:small", True)]
    assert setup.table("workers").select("worker", "is_model").rows() == [("model:small", True)]
    assert setup.table("entities")["entity"].n_unique() == 12
    assert all("Twins differ." in body["messages"][0]["content"] for body in chat.requests)


def test_only_shown_columns_leave_in_shuffled_order_and_the_key_stays_hidden(chat):
    setup = Setup(chat)
    model = setup.add().settled()
    orders = [[int(row["name"].split()[1]) for row in rows_in(body)] for body in chat.requests]
    stored = [list(setup.project.model_workers.values()), list(Job.objects.values())]

    assert {tuple(row) for body in chat.requests for row in rows_in(body)} == {("item", "name")}
    assert model["columns"] == ["name"]
    assert any(order != sorted(order) for order in orders)
    assert KEY not in str([model, stored])


@pytest.mark.parametrize(("kind", "first_order"), [("rank5", "own"), ("rank10", "own"), ("rank10", "crowd")])
def test_a_model_ranks_and_rates(chat, kind, first_order):
    def respond(body):
        numbers = {row["item"]: int(row["candidate"].split()[1]) % 4 for row in rows_in(body)}
        full = {"ranking": sorted(numbers, key=numbers.get), "ratings": [5 - n for n in numbers.values()]}
        return {name: full[name] for name in body["response_format"]["json_schema"]["schema"]["required"]}

    setup = Setup(chat, hits=2, kind=kind, first_order=first_order)
    life.reopen(setup.project)
    chat.respond = respond
    setup.add().settled()

    assert setup.table("rankings").sort("query", "rank")["candidate"].to_list() == [f"Name {n}" for n in range(8)]
    assert chat.requests[0]["messages"][1]["content"].startswith('Query: "Query 0"')


def test_a_bad_reply_is_no_answer_and_a_person_gets_the_hit(chat):
    setup = Setup(chat)
    chat.respond = lambda body: completion("Hm.") if WORDS[4] in body["messages"][1]["content"] else BY_PAIRS(body)
    model = setup.add().settled()

    assert (model["answers"], model["no_answers"], model["tokens"]) == (5, 1, chat.tokens)
    assert sorted(ask(make_worker(setup.project)).shown) == [8, 9, 10, 11]


@pytest.mark.parametrize(
    "cap", [{"token_cap": 1500}, {"money_cap": "0.15", "prompt_price": "100", "reply_price": "100"}]
)
def test_the_cap_stops_it_and_a_higher_one_lets_it_go_on(chat, cap):
    setup = Setup(chat, hits=12)
    model = setup.add(**cap).settled()

    assert (model["state"], model["stop_reason"][:18]) == ("stopped", "The cap is reached")
    assert 0 < chat.tokens == model["tokens"] <= 1500
    assert not setup.project.assignments.filter(status="leased").exists()

    setup.api.ok("PATCH", setup.model_path, token_cap=10**6, money_cap=None)
    setup.api.ok("POST", f"{setup.model_path}start/")
    assert setup.settled()["answers"] == 12


def test_a_call_that_a_crash_cut_short_still_counts_against_the_cap(chat, monkeypatch):
    setup = Setup(chat).add(token_cap=1500)
    with monkeypatch.context() as patch:
        patch.setattr(Call, "make", lambda call: 1 / 0)
        sweep()
        run_next("network")
    Job.objects.update(not_before=setup.project.created_at)
    model = setup.settled()

    assert (model["state"], model["answers"], chat.tokens) == ("stopped", 0, 0)
    assert 800 < model["tokens"] <= 1500
    assert isinstance(ask(make_worker(setup.project)), Assignment)


def test_a_wrong_key_stops_it_people_carry_on_and_the_right_key_brings_it_back(chat):
    setup = Setup(chat)
    model = setup.add(api_key="sk-wrong").settled()
    assert (model["state"], model["stop_reason"][:24], model["tokens"]) == ("stopped", "The API key was refused.", 0)

    answer(make_worker(setup.project))
    setup.api.ok("PATCH", setup.model_path, api_key=KEY)
    setup.api.ok("POST", f"{setup.model_path}start/")

    assert (setup.settled()["answers"], setup.project.state) == (5, "finished")


def test_nothing_is_sent_before_a_start_or_while_the_project_is_paused_but_a_trial(chat):
    setup = Setup(chat).add(start=False, prompt_price="1", reply_price="1")
    setup.settled()
    life.pause(setup.project)
    setup.api.ok("POST", f"{setup.model_path}start/")
    assert (setup.settled()["calls"], chat.requests) == (0, [])

    result = setup.api.done(f"{setup.model_path}try/")["result"]

    assert result["messages"] == chat.requests[0]["messages"]
    assert json.loads(result["reply"]) == BY_PAIRS(chat.requests[0])
    assert result["expected"]["high"]["tokens"] == result["expected"]["high"]["calls"] * chat.tokens > 0
    assert (setup.settled()["tokens"], setup.project.assignments.count()) == (chat.tokens, 0)


def test_a_failed_trial_says_why(chat):
    setup = Setup(chat).add(start=False)
    chat.respond = lambda body: refusal(429, "No money.", type="insufficient_quota")
    job = setup.api.ok("POST", f"{setup.model_path}try/", 202)
    settle()

    assert setup.api.get(f"jobs/{job['id']}/")["error"].startswith("The account has no credit left.")


@pytest.mark.parametrize(("wrong", "answers", "paused"), [(False, 8, False), (True, 2, True)])
def test_a_model_sits_the_qualification_test(chat, wrong, answers, paused):
    setup = Setup(chat)
    tests = [Check("qualification", [n, n + 1, n + 2], [[n, n + 1], [n + 2]]) for n in (0, 4)]
    replace_checks(setup.project, tests)
    chat.respond = grouping_by(lambda row: row["item"]) if wrong else BY_PAIRS

    assert (setup.add().settled()["answers"], setup.project.workers.get().paused) == (answers, paused)


def test_a_local_host_must_be_named_by_the_operator(chat, settings):
    setup = Setup(chat).add(start=False)
    settings.MODEL_HOSTS = ["127.0.0.1:1"]

    status, _, message = setup.api.refused("POST", f"{setup.path}model-workers/", url=chat.url, model="small")
    assert (status, "CROWDLINK_MODEL_HOSTS" in message) == (400, True)
    assert setup.api.refused("POST", f"{setup.model_path}start/")[0] == 400
    assert setup.api.refused("PATCH", setup.model_path, url="https://elsewhere.invalid/v1")[0] == 400


def test_removing_a_model_keeps_its_answers_and_their_mark(chat):
    setup = Setup(chat).add()
    setup.settled()
    setup.api.ok("DELETE", setup.model_path, 204)

    assert setup.api.rows(f"{setup.path}model-workers/") == []
    assert setup.table("answers")["is_model"].sum() == 24
    assert Project.objects.get().state == "finished"
