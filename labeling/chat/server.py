"""One call to an OpenAI-compatible server, and what its reply means. Servers differ, so we learn each one's manner."""

import asyncio
import json
import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

import httpx

from labeling.chat.prompts import ROOM, Json, Question
from labeling.errors import InputError
from labeling.runtime.web import client
from labeling.runtime.web.guard import checked_url

MODEL_MARK = "model:"
SECONDS = 180.0
MOST_BYTES = 2**20
REPLY_TOKENS, REPLY_TOKENS_PER_ITEM = 60, 14
THINKING_TOKENS, MOST_THINKING_TOKENS = 4000, 16_000
TEMPLATE_TOKENS = 100
"""What a server adds around the messages."""
LEAST_ROOM = 500

EMPTY_ACCOUNT = re.compile(r"insufficient[_ ](quota|balance|credits|funds)|credit balance|usage limits|billing_", re.I)
TOO_LONG = re.compile(r"context[_ ](length|size|window)|too long|too large", re.I)


class Usage(NamedTuple):
    prompt: int = 0
    reply: int = 0


@dataclass(frozen=True)
class Endpoint:
    url: str
    """It ends before /chat/completions."""
    model: str
    key: str = field(default="", repr=False)
    allow_private: bool = False

    def __post_init__(self) -> None:
        address = checked_url(self.url, allow_private=self.allow_private)
        if address.userinfo or address.query or address.fragment:
            raise InputError("The model's address may hold no password, `?` or `#`. Give the key by itself.")
        if not self.model.strip() or not self.model.isprintable():
            raise InputError("Give the model's name, as its server knows it.")
        if not re.fullmatch(r"[!-~]{0,2000}", self.key):
            raise InputError("That is not an API key. Copy it again, with no spaces.")

    @property
    def worker(self) -> str:
        """Its id as a worker, which marks it wherever that is shown."""
        return MODEL_MARK + self.model

    @property
    def host(self) -> str:
        return host_of(self.url)


def host_of(url: str) -> str:
    return httpx.URL(url.strip()).netloc.decode()


@dataclass(frozen=True)
class Manner:
    """How this server wants to be asked."""

    limit_name: str = "max_tokens"
    temperature: bool = True
    format: str = "json_schema"
    thinking: int = 0
    """Tokens for a model that reasons before it answers."""
    room: int = ROOM


class Outcome(Enum):
    ANSWER = auto()
    NO_ANSWER = auto()
    # Worth another call: at once in another manner, or after a wait.
    MEND = auto()
    BUSY = auto()
    FAULT = auto()
    UNREACHABLE = auto()
    # No call will succeed until the requester acts.
    STOP = auto()


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    usage: Usage
    reason: str = ""
    text: str = ""
    answer: Json | None = None
    mend: dict[str, Any] = field(default_factory=dict)
    """Changes to the manner."""
    wait: float = 0


@dataclass(frozen=True)
class Call:
    endpoint: Endpoint
    manner: Manner
    question: Question

    @property
    def most(self) -> Usage:
        """What the call can use at worst, since no token is shorter than a byte."""
        text = "".join(message["content"] for message in self.question.messages(self.manner.room))
        reply = REPLY_TOKENS + REPLY_TOKENS_PER_ITEM * len(self.question.rows) + self.manner.thinking
        return Usage(len((text + json.dumps(self.question.schema)).encode(errors="replace")) + TEMPLATE_TOKENS, reply)

    def make(self) -> Result:
        endpoint = self.endpoint
        url = endpoint.url.strip().rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        sent = client.request(
            "POST",
            url,
            allow_private=endpoint.allow_private,
            headers=headers,
            content=json.dumps(self._body()).encode(),
            seconds=SECONDS,
            most_bytes=MOST_BYTES,
        )
        try:
            reply = asyncio.run(sent)
        except InputError as error:
            used = self.most if isinstance(error, client.LostReplyError) else Usage()
            return Result(Outcome.UNREACHABLE, used, f"{endpoint.host} cannot be reached. {error}")
        text = reply.body.decode(errors="replace")
        result = self._read(text) if reply.status == 200 else self._refused(reply, text)
        return replace(result, text=self._fit_to_show(result.text))

    def _body(self) -> Json:
        manner = self.manner
        body = {"model": self.endpoint.model, "messages": self.question.messages(manner.room)}
        shape = {"json_schema": {"name": "answer", "strict": True, "schema": self.question.schema}}
        wanted = {"type": manner.format} | (shape if manner.format == "json_schema" else {})
        optional: Json = {"temperature": 0} if manner.temperature else {}
        return (
            body
            | {manner.limit_name: self.most.reply}
            | optional
            | ({"response_format": wanted} if manner.format else {})
        )

    def _read(self, body: str) -> Result:
        try:
            reply = json.loads(body)
            choice = reply["choices"][0]
            message, ending = dict(choice["message"] or {}), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, RecursionError):
            # A gateway may report the failure of the server behind it with status 200.
            reason = f"The server's reply is not a chat completion. {self._said_in(body)}"
            return Result(Outcome.NO_ANSWER, self.most, reason.strip())
        text = message["content"] if isinstance(message.get("content"), str) else ""
        counted = _usage_in(reply.get("usage"))
        failed = Result(Outcome.NO_ANSWER, counted or self.most, text=text)
        if counted and self._lost_its_front(counted.prompt):
            return self._with_less_room(failed)
        if message.get("refusal") or ending == "content_filter":
            return replace(failed, reason="The model refused to answer.")
        if ending == "length":
            return self._cut_off(replace(failed, reason="The reply was cut off."))
        try:
            return replace(failed, outcome=Outcome.ANSWER, answer=self.question.read(text))
        except InputError as error:
            return replace(failed, reason=str(error))

    def _lost_its_front(self, tokens: int) -> bool:
        """Ollama cuts a prompt down to its context in silence. The only sign is a count too low for the text."""
        length = sum(len(message["content"]) for message in self.question.messages(self.manner.room))
        fills_a_context = any(-8 <= tokens - 2**power <= 4 for power in range(9, 16))
        return tokens >= 256 and tokens < length / (3.5 if fills_a_context else 8)

    def _cut_off(self, failed: Result) -> Result:
        """A reply that ended before the answer began was spent on reasoning, which needs more room."""
        thinking = min(max(THINKING_TOKENS, 4 * self.manner.thinking), MOST_THINKING_TOKENS)
        began = failed.text.strip() and not failed.text.lstrip().startswith("<think>")
        if began or thinking == self.manner.thinking:
            return failed
        return replace(failed, outcome=Outcome.MEND, mend={"thinking": thinking})

    def _with_less_room(self, failed: Result) -> Result:
        failed = replace(failed, reason="The prompt is longer than the server's context.")
        room = min(self.manner.room, len(self.question.messages(self.manner.room)[-1]["content"])) * 2 // 3
        return replace(failed, outcome=Outcome.MEND, mend={"room": room}) if room >= LEAST_ROOM else failed

    def _refused(self, reply: client.Reply, body: str) -> Result:
        status, said = reply.status, self._said_in(body)
        reason = f"{self.endpoint.host} answered {status}" + (f": {said}" if said else ".")
        failed = Result(Outcome.NO_ANSWER, Usage(), reason)
        if status == 402 or EMPTY_ACCOUNT.search(body):
            return Result(Outcome.STOP, Usage(), f"The account has no credit left. {reason}")
        if status in (401, 403) or (status == 400 and re.search(r"api[ _-]?key", said, re.I)):
            return Result(Outcome.STOP, Usage(), f"The API key was refused. {reason}")
        if status in (404, 405) or status < 400:
            return Result(Outcome.STOP, Usage(), f"Check the address, which mostly ends in /v1, and the name. {reason}")
        if status in (408, 429, 503, 529):
            after = reply.headers.get("Retry-After", "")
            return replace(failed, outcome=Outcome.BUSY, wait=float(after) if re.fullmatch(r"[0-9]+", after) else 0)
        if status == 413 or TOO_LONG.search(said):
            return self._with_less_room(failed)
        if mend := self._mend_for(said):
            return replace(failed, outcome=Outcome.MEND, mend=mend)
        return replace(failed, outcome=Outcome.FAULT) if status >= 500 else failed

    def _mend_for(self, said: str) -> dict[str, Any]:
        manner = self.manner
        if "max_completion_tokens" in said and manner.limit_name == "max_tokens":
            return {"limit_name": "max_completion_tokens", "thinking": max(manner.thinking, THINKING_TOKENS)}
        if "temperature" in said and manner.temperature:
            return {"temperature": False}
        if re.search("response_format|schema", said) and manner.format:
            return {"format": "json_object" if manner.format == "json_schema" else ""}
        return {}

    def _said_in(self, body: str) -> str:
        return " ".join(self._fit_to_show(_message_in(body)).split())[:300]

    def _fit_to_show(self, text: str) -> str:
        """Some servers repeat the key in an error. Neither database stores a NUL or half a character."""
        text = text.replace(self.endpoint.key, "[key]") if self.endpoint.key else text
        return text[:20_000].replace("\0", "").encode(errors="replace").decode()


def _usage_in(usage: object) -> Usage | None:
    """Gemini counts reasoning in the total alone."""
    given = usage if isinstance(usage, dict) else {}
    counts = (given.get(f"{name}_tokens") for name in ("prompt", "completion", "total"))
    prompt, reply, total = (count if type(count) is int and 0 < count < 2**31 else 0 for count in counts)
    return Usage(prompt, max(reply, total - prompt)) if prompt or total else None


def _message_in(body: str) -> str:
    """Gemini wraps its error in a list, and Ollama's may be plain text."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return "" if body.lstrip().startswith("<") else body
    found = found[0] if isinstance(found, list) and found else found
    for name in ("error", "message"):
        found = found.get(name, found) if isinstance(found, dict) else found
    return str(found)
