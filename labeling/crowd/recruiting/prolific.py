"""Prolific's REST API (https://docs.prolific.com). Amounts are in cents, except in the lines of a bonus."""

import re
import time
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from typing import Any

import httpx
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac

from labeling.errors import ConflictError, InputError
from labeling.models import Study

Json = dict[str, Any]

ID = re.compile(r"[0-9A-Za-z]{1,64}")
RETURN_URL = "https://app.prolific.com/submissions/complete?cc={code}"
TIMEOUT_SECONDS = 10.0
# Prolific publishes no rate limit, and asks for exponential waits after a 429.
WAITS_AFTER_429 = (1.0, 2.0, 4.0)
PAGE_SIZE = 100


class RefusedError(ConflictError):
    """Prolific said no, or was never reached. Either way it did nothing."""

    def __init__(self, message: str, reply_status: int | None = None) -> None:
        super().__init__(message)
        self.reply_status = reply_status


class NoReplyError(ConflictError):
    """The request may have reached Prolific, which may have acted on it."""


def seal(token: str) -> str:
    if not re.fullmatch(r"[!-~]{8,500}", token):
        raise InputError("That is not a Prolific API token. Copy it again from Prolific's settings.")
    return _cipher().encrypt(token.encode()).decode()


class Prolific:
    def __init__(self, sealed_token: str) -> None:
        try:
            self._token = _cipher().decrypt(sealed_token).decode()
        except InvalidToken:
            raise RefusedError("The server's secret key has changed. Enter the Prolific API token again.") from None

    @classmethod
    def of(cls, study: Study) -> "Prolific":
        return cls(study.sealed_token)

    def create_study(self, fields: Json) -> Json:
        return self._call("POST", "studies/", fields)

    def study(self, study_id: str) -> Json:
        return self._call("GET", f"studies/{study_id}/")

    def cost(self, reward: int, places: int) -> int:
        """With fees and tax."""
        asked = {"reward": reward, "total_available_places": places}
        return round(self._call("POST", "study-cost-calculator/", asked)["total_cost"])

    def move_study(self, study_id: str, action: str) -> None:
        self._call("POST", f"studies/{study_id}/transition/", {"action": action})

    def submission(self, submission_id: str, *, patient: bool = True) -> Json:
        return self._call("GET", f"submissions/{submission_id}/", patient=patient)

    def submissions(self, study_id: str) -> Iterator[Json]:
        """Asked for by page number: following the reply's link would send the token wherever it pointed."""
        page, more = 1, True
        while more:
            reply = self._call("GET", f"submissions/?study={study_id}&page={page}&page_size={PAGE_SIZE}")
            yield from reply["results"]
            following = (reply.get("_links") or {}).get("next") or {}
            page, more = page + 1, bool(reply["results"] and following.get("href"))

    def approve(self, submission_id: str) -> None:
        self._call("POST", f"submissions/{submission_id}/transition/", {"action": "APPROVE"})

    def set_up_bonuses(self, study_id: str, cents: dict[str, int]) -> Json:
        """Moves no money. The reply has the batch's `id`, its `amount` and its `total_amount` with fees."""
        lines = "\n".join(f"{submission},{amount // 100}.{amount % 100:02}" for submission, amount in cents.items())
        return self._call("POST", "submissions/bonus-payments/", {"study_id": study_id, "csv_bonuses": lines})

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
            said = " ".join(reply.text.replace(self._token, "…").replace("\0", "").split())[:400]
            raise RefusedError(f"Prolific refused ({reply.status_code}): {said}", reply.status_code)
        if not reply.is_success:
            raise NoReplyError(f"Prolific had a fault of its own ({reply.status_code}).")
        try:
            return reply.json() if read else {}
        except ValueError:
            raise NoReplyError("Prolific's reply could not be read.") from None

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


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("Prolific token", "", algorithm="sha256").digest()))
