import json
import threading

import pytest

from labeling.chat import server, sitting
from labeling.chat.prompts import Question
from labeling.chat.server import Endpoint, Outcome
from labeling.chat.sitting import CapReachedError, Sitting, StoppedError, TokenAccount, Turn
from labeling.errors import InputError
from tests.chat_mock import KEY, MockChat, completion, grouping_by, refusal, rows_in

APART = grouping_by(lambda row: row["item"])


class Desk:
    def __init__(self, chat, hits=10, cap=10**6, text="", key=KEY, url=None):
        self.left = [Question("group", [{"name": f"a{n}{text}"}, {"name": f"b{text}"}]) for n in reversed(range(hits))]
        self.results, self.account = [], TokenAccount(cap)
        self.sitting = Sitting(Endpoint(url or chat.url, "small", key, allow_private=True), self.account)

    def work(self):
        self.sitting.work(lambda alone: Turn(self.left.pop(), self.results.append) if self.left else None)
        return [result.outcome for result in self.results]


def test_calls_overlap_once_the_first_has_worked_and_are_charged_what_they_used(chat):
    together = threading.Barrier(4, timeout=30)
    chat.respond = lambda body: (len(chat.requests) > 1 and together.wait(), APART(body))[1]
    desk = Desk(chat, hits=9)

    assert desk.work() == [Outcome.ANSWER] * 9
    assert (chat.most_in_flight, desk.account.tokens, desk.account.calls) == (4, chat.tokens, 9)
    assert chat.requests[0]["response_format"]["json_schema"]["strict"] is True


@pytest.mark.parametrize("cap", [10, 1500, 4000])
def test_the_cap_holds_with_calls_in_flight(chat, cap):
    desk = Desk(chat, hits=100, cap=cap)

    with pytest.raises(CapReachedError):
        desk.work()

    assert cap - 1100 < chat.tokens == desk.account.tokens <= cap


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion("I think so."), "not JSON"),
        (completion('{"groups": [[1], [2]], "unsure": []}', "length"), "cut off"),
        (completion(None, refusal="I cannot help with that."), "refused"),
        (completion("", "content_filter"), "refused"),
        ((200, "<html>A proxy's page</html>"), "not a chat completion"),
    ],
)
def test_a_bad_reply_is_no_answer_and_is_charged_and_many_stop_the_model(chat, reply, reason):
    chat.respond = lambda body: reply
    desk = Desk(chat)

    with pytest.raises(StoppedError, match=f"6 of its last 6 replies were no answer.*{reason}"):
        desk.work()

    assert [result.answer for result in desk.results] == [None] * 6
    assert desk.account.tokens > 6 * 100


@pytest.mark.parametrize(
    "reply",
    [
        refusal(429, "Check your plan.", type="insufficient_quota"),
        (402, [{"error": {"message": "Pay."}}]),
        refusal(400, "Your credit balance is too low."),
    ],
)
def test_an_empty_account_stops_at_once(chat, reply):
    chat.respond = lambda body: reply
    desk = Desk(chat)

    with pytest.raises(StoppedError, match="no credit left"):
        desk.work()

    assert (len(chat.requests), desk.account.tokens, desk.results) == (1, 0, [])


def test_a_wrong_key_is_not_repeated_in_the_reason(chat):
    with pytest.raises(StoppedError, match=r"The API key was refused.*provided: \[key\]"):
        Desk(chat, key="sk-wrong").work()


def test_a_wrong_path_and_a_dead_server_give_reasons(chat):
    with pytest.raises(StoppedError, match="Check the address"):
        Desk(chat, url=chat.url.removesuffix("/v1")).work()
    dead = MockChat()
    dead.close()
    desk = Desk(dead)

    with pytest.raises(StoppedError, match="cannot be reached"):
        desk.work()

    assert (desk.account.tokens, desk.results) == (0, [])


def test_a_call_that_times_out_is_charged_at_its_worst(chat, monkeypatch):
    monkeypatch.setattr(server, "SECONDS", 0.3)
    monkeypatch.setitem(sitting.MOST_WAITS, Outcome.UNREACHABLE, 0)
    over = threading.Event()
    chat.respond = lambda body: (over.wait(30), APART(body))[1]
    desk = Desk(chat)

    with pytest.raises(StoppedError, match="did not answer within"):
        desk.work()
    over.set()

    assert desk.account.tokens > 500


def test_a_busy_server_is_waited_for(chat):
    busy = [(*refusal(429, "Slow down."), {"Retry-After": "0"}), refusal(503, "Loading"), refusal(500, "Oops")]
    chat.respond = lambda body: busy.pop() if busy else APART(body)

    assert Desk(chat).work() == [Outcome.ANSWER] * 10


@pytest.mark.parametrize("status", [400, 500])
def test_a_record_that_upsets_the_server_costs_only_its_own_hit(chat, status):
    chat.respond = lambda body: refusal(status, "No.") if rows_in(body)[0]["name"] == "a0" else APART(body)

    assert Desk(chat).work().count(Outcome.ANSWER) == 9


def test_it_learns_what_a_server_refuses_and_gives_a_reasoning_model_room(chat):
    def respond(body):
        if "max_tokens" in body:
            return refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return refusal(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if "response_format" in body:
            return 400, [{"error": {"message": "Unknown field response_format"}}]
        if body["max_completion_tokens"] < 9000:
            return completion("", "length")
        return completion(
            json.dumps(APART(body)), usage={"prompt_tokens": 100, "completion_tokens": 9, "total_tokens": 9000}
        )

    chat.respond = respond
    desk = Desk(chat, hits=3)

    assert desk.work() == [Outcome.ANSWER] * 3
    assert len(chat.requests) == 5 + 3
    assert 27_000 < desk.account.tokens < 27_500


@pytest.mark.parametrize("silently", [True, False])
def test_a_prompt_beyond_the_context_is_shortened_and_never_answered_in_part(chat, silently):
    def respond(body):
        if len(json.dumps(body["messages"])) // 3 <= 1024:
            return APART(body)
        wrong = json.dumps({"groups": [[1, 2]], "unsure": []})
        cut = completion(wrong, usage={"prompt_tokens": 1024, "completion_tokens": 9})
        return cut if silently else refusal(500, "The request exceeds the available context size.")

    chat.respond = respond
    desk = Desk(chat, hits=2, text=" long" * 2000)
    desk.work()

    assert [result.answer["groups"] for result in desk.results] == [[[1], [2]]] * 2


@pytest.mark.parametrize("url", ["ftp://example.org/v1", "https://me:secret@example.org/v1", "http://localhost:1/v1"])
def test_an_unsafe_address_is_refused_before_any_call(url):
    with pytest.raises(InputError):
        Endpoint(url, "small")
