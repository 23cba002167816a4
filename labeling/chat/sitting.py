"""A model's sitting: several calls at once, within the cap, until the HITs run out or the model must stop."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from typing import Protocol

from labeling.chat.prompts import Question
from labeling.chat.server import Call, Endpoint, Manner, Outcome, Result, Usage
from labeling.errors import ConflictError

DEFAULT_TOKEN_CAP = 1_000_000
AT_ONCE = 4
FIRST_WAIT, LONGEST_WAIT = 1.0, 60.0
MOST_WAITS = {Outcome.BUSY: 8, Outcome.FAULT: 4, Outcome.UNREACHABLE: 3}
"""How often in a row a server is waited for, each time twice as long."""
FAULTS_PER_HIT = 3
"""A HIT on which the server fails this often is passed over, so that no record can stop the model."""
RECENT_REPLIES, MOST_FAILED, MOST_FAILED_AT_FIRST = 20, 15, 6


class StoppedError(ConflictError):
    """The model can do no more until the requester acts."""


class CapReachedError(StoppedError):
    def __init__(self) -> None:
        super().__init__("The cap is reached: another call could pass it. Raise it to go on.")


class ServerError(StoppedError):
    """The server is dead, or refuses the key, the account or the address."""


class Account(Protocol):
    """A call is charged at its worst before it is made, so the cap holds with calls in flight, and after a crash."""

    def charge(self, most: Usage) -> bool:
        """False, with nothing charged, if this would pass the cap."""

    def settle(self, charged: Usage, used: Usage) -> None: ...


@dataclass
class TokenAccount:
    """An account for one command."""

    cap: int = DEFAULT_TOKEN_CAP
    tokens: int = 0
    calls: int = 0

    def charge(self, most: Usage) -> bool:
        if fits := self.tokens + sum(most) <= self.cap:
            self.tokens, self.calls = self.tokens + sum(most), self.calls + 1
        return fits

    def settle(self, charged: Usage, used: Usage) -> None:
        self.tokens += sum(used) - sum(charged)


@dataclass
class Turn:
    question: Question
    deliver: Callable[[Result], None]
    """It gets an answer or the reason why there is none, unless the sitting stops first."""
    faults: int = 0


@dataclass
class Sitting:
    """Only the calls run in threads. The account, `take` and `deliver` are used by the caller's thread alone."""

    endpoint: Endpoint
    account: Account
    manner: Manner = field(default_factory=Manner)
    recent: list[bool] = field(default_factory=list)
    """Whether each of the latest replies was an answer."""
    at_once: int = AT_ONCE
    _waits: int = 0
    _resume_at: float = 0

    def work(self, take: Callable[[bool], Turn | None]) -> None:
        """Until `take` has no more. It is told whether every earlier turn is over."""
        done: SimpleQueue[tuple[Turn, Usage, float, Result | Exception]] = SimpleQueue()
        waiting: deque[Turn] = deque()
        flying = 0
        stop: Exception | None = None
        while True:
            # One call at a time until the server has shown that it works.
            while not stop and flying < (self.at_once if any(self.recent) and not self._waits else 1):
                if (turn := waiting.popleft() if waiting else take(not flying)) is None:
                    break
                call = Call(self.endpoint, self.manner, turn.question)
                time.sleep(max(0, self._resume_at - time.monotonic()))
                if not self.account.charge(call.most):
                    # The calls in flight will give back most of what they were charged.
                    waiting.appendleft(turn)
                    stop = None if flying else CapReachedError()
                    break
                flying += 1
                threading.Thread(target=_make, args=(call, turn, done), daemon=True).start()
            if not flying:
                break
            turn, charged, began, result = done.get()
            flying -= 1
            if isinstance(result, Exception):
                raise result
            self.account.settle(charged, result.usage)
            try:
                if not self._deal_with(turn, result, began):
                    waiting.append(turn)
            except StoppedError as error:
                stop = stop or error
        if stop:
            raise stop

    def _deal_with(self, turn: Turn, result: Result, began: float) -> bool:
        """False if the HIT should be asked again."""
        if result.outcome is Outcome.STOP:
            raise ServerError(result.reason)
        if result.outcome is Outcome.MEND:
            self.manner = replace(self.manner, **result.mend)
            return False
        if result.outcome in MOST_WAITS:
            self._back_off(result, began)
            turn.faults += result.outcome is Outcome.FAULT
            if turn.faults < FAULTS_PER_HIT:
                return False
        else:
            self._waits = 0
        turn.deliver(result)
        self.recent = [*self.recent, result.outcome is Outcome.ANSWER][-RECENT_REPLIES:]
        if (failed := self.recent.count(False)) >= (MOST_FAILED if any(self.recent) else MOST_FAILED_AT_FIRST):
            raise StoppedError(
                f"{failed} of its last {len(self.recent)} replies were no answer. {result.reason}".strip()
            )
        return True

    def _back_off(self, result: Result, began: float) -> None:
        # Calls that were in flight together met the same trouble.
        if began < self._resume_at:
            return
        if self._waits >= MOST_WAITS[result.outcome]:
            raise ServerError(result.reason)
        self._resume_at = time.monotonic() + min(max(result.wait, FIRST_WAIT * 2**self._waits), LONGEST_WAIT)
        self._waits += 1


def _make(call: Call, turn: Turn, done: SimpleQueue) -> None:
    began, most = time.monotonic(), call.most
    try:
        done.put((turn, most, began, call.make()))
    except Exception as error:
        done.put((turn, most, began, error))
