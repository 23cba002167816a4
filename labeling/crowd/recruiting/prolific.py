"""Prolific's REST API (https://docs.prolific.com). Amounts are in cents, except in the lines of a bonus."""

import re
import time
from collections.abc import Iterator
from typing import Any

import httpx
from django.conf import settings

from labeling.errors import ConflictError, InputError
from labeling.models import Study
from labeling.runtime import sealing

Json = dict[str, Any]

ID = re.compile(r"[0-9A-Za-z]{1,64}")
RETURN_URL = "https://app.prolific.com/submissions/complete?cc={code}"
SEALED_AS = "Prolific token"
TIMEOUT_SECONDS = 10.0
# Prolific publishes no rate limit, and asks for exponential waits after a 429.
WAITS_AFTER_429 = (1.0, 2.0, 4.0)
PAGE_SIZE = 100


class RefusedError(ConflictError):
    """Prolific said no, or was never reached. Either way it did nothing."""

    def __init__(self, message: str, reply_status: int | None = None) -> None:
        super().__init__(message)
        self.reply_status = reply_status


class LockedOutError(RefusedError):
    """The API token does not open the account, or can no longer be read."""


class NoReplyError(ConflictError):
    """The request may have reached Prolific, which may have acted on it."""


def seal(token: str) -> str:
    if not re.fullmatch(r"[!-~]{8,500}", token):
        raise InputError("That is not a Prolific API token. Copy it again from Prolific's settings.")
    return sealing.seal(token, SEALED_AS)


class Prolific:
    def __init__(self, sealed_token: str) -> None:
        if (token := sealing.unseal(sealed_token, SEALED_AS)) is None:
            raise LockedOutError("The server's secret key has changed. Enter the Prolific API token again.")
        self._token = token

    @classmethod
    def of(cls, study: Study) -> "Prolific":
        return cls(study.sealed_token)

    def create_study(self, fields: Json) -> Json:
        return _with_id(self._call("POST", "studies/", fields))

    def study(self, study_id: str) -> Json:
        return self._call("GET", f"studies/{study_id}/")

    def cost(self, reward: int, places: int) -> int:
        """With fees and tax."""
        asked = {"reward": reward, "total_available_places": places}
        return number_in(self._call("POST", "study-cost-calculator/", asked), "total_cost")

    def currency_of(self, study: Json) -> str:
        """The study's own, or else its workspace's. Blank if Prolific does not say."""
        currency = study.get("presentment_currency_code") or study.get("currency_code")
        if not currency and ID.fullmatch(project := str(study.get("project") or "")):
            workspace = str(self._call("GET", f"projects/{project}/").get("workspace") or "")
            if ID.fullmatch(workspace):
                currency = self._call("GET", f"workspaces/{workspace}/balance/").get("currency_code")
        return str(currency or "")[:3].upper()

    def move_study(self, study_id: str, action: str) -> None:
        self._call("POST", f"studies/{study_id}/transition/", {"action": action})

    def submission(self, submission_id: str, *, patient: bool = True) -> Json:
        return self._call("GET", f"submissions/{submission_id}/", patient=patient)

    def submissions(self, study_id: str) -> Iterator[Json]:
        """Asked for by page number: following the reply's link would send the token wherever it pointed."""
        page, more = 1, True
        while more:
            reply = self._call("GET", f"submissions/?study={study_id}&page={page}&page_size={PAGE_SIZE}")
            if not isinstance(reply.get("results"), list):
                raise NoReplyError("Prolific's reply has no list of submissions.")
            yield from reply["results"]
            following = (reply.get("_links") or {}).get("next") or {}
            page, more = page + 1, bool(reply["results"] and following.get("href"))

    def approve(self, submission_id: str) -> None:
        self._call("POST", f"submissions/{submission_id}/transition/", {"action": "APPROVE"})

    def set_up_bonuses(self, study_id: str, cents: dict[str, int]) -> Json:
        """Moves no money. The reply has the batch's `id`, its `amount` and its `total_amount` with fees."""
        lines = "\n".join(f"{submission},{amount // 100}.{amount % 100:02}" for submission, amount in cents.items())
        return _with_id(self._call("POST", "submissions/bonus-payments/", {"study_id": study_id, "csv_bonuses": lines}))

    def pay_bonuses(self, batch: str) -> None:
        """Each call pays again, so it is sent once whatever comes back."""
        self._call("POST", f"bulk-bonus-payments/{batch}/pay/", patient=False, read=False)

    def _call(
        self, method: str, path: str, body: Json | None = None, *, patient: bool = True, read: bool = True
    ) -> Json:
        reply = self._send(method, path, body)
        for wait in WAITS_AFTER_429 if patient else ():
            if reply.status_code != httpx.codes.TOO_MANY_REQUESTS:
                break
            time.sleep(wait)
            reply = self._send(method, path, body)
        if reply.is_client_error:
            said = " ".join(_reason_in(reply).replace(self._token, "…").replace("\0", "").split())[:400]
            refusal = LockedOutError if reply.status_code in (401, 403) else RefusedError
            raise refusal(f"Prolific refused ({reply.status_code}): {said}", reply.status_code)
        if not reply.is_success:
            raise NoReplyError(f"Prolific had a fault of its own ({reply.status_code}).")
        if not isinstance(found := _json_in(reply) if read else {}, dict):
            raise NoReplyError("Prolific's reply could not be read.")
        return found

    def _send(self, method: str, path: str, body: Json | None) -> httpx.Response:
        url, headers = f"{settings.PROLIFIC_API.rstrip('/')}/{path}", {"Authorization": f"Token {self._token}"}
        try:
            return httpx.request(method, url, json=body, headers=headers, timeout=TIMEOUT_SECONDS)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol):
            raise RefusedError("Prolific could not be reached.") from None
        except httpx.RequestError:
            raise NoReplyError("Prolific did not reply in time.") from None


def status_of(record: Json) -> str:
    """A study's or a submission's status. The docs spell one both with a space and with an underscore."""
    return str(record.get("status", "")).upper().replace("_", " ")


def number_in(reply: Json, name: str) -> int:
    number = reply.get(name)
    if not isinstance(number, int | float) or not 0 <= number < 2**31:
        raise NoReplyError(f"Prolific's reply has no number for `{name}`.")
    return round(number)


def _with_id(reply: Json) -> Json:
    if not ID.fullmatch(str(reply.get("id") or "")):
        raise NoReplyError("Prolific's reply has no `id`.")
    return reply


def _json_in(reply: httpx.Response) -> Any:
    try:
        return reply.json()
    except ValueError:
        return None


def _reason_in(reply: httpx.Response) -> str:
    """A refusal's `error` has a `title`, and a `detail` that is a sentence or lists sentences by field."""
    found = _json_in(reply)
    error = found.get("error", found) if isinstance(found, dict) else found
    if isinstance(error, dict):
        error = error.get("detail") or error.get("title") or error
    return _in_words(error or reply.reason_phrase)


def _in_words(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{name.replace('_', ' ').capitalize()}: {_in_words(part)}" for name, part in detail.items())
    return " ".join(map(_in_words, detail)) if isinstance(detail, list) else str(detail)
