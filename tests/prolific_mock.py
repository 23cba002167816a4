"""A local stand-in for Prolific, written from its API reference.

Like the real one it pays again on every pay call, and as time passes it changes studies and submissions by itself.
"""

import json
import re
import threading
from collections import Counter
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

TOKEN = "a-prolific-token-for-tests"
FEE = Decimal(1) / 3
LARGEST_PAGE = 2
DAY = 24 * 60
PROJECT, WORKSPACE = "62fce6fff0a78eb4f3ebc09c", "60a42f4c693c29420793cb73"
TRANSITIONS = {
    ("UNPUBLISHED", "PUBLISH"): "ACTIVE",
    ("ACTIVE", "PAUSE"): "PAUSED",
    ("PAUSED", "START"): "ACTIVE",
    ("ACTIVE", "STOP"): "AWAITING REVIEW",
    ("PAUSED", "STOP"): "AWAITING REVIEW",
}
STUDY_FIELDS = {
    "name",
    "description",
    "external_study_url",
    "prolific_id_option",
    "completion_codes",
    "total_available_places",
    "estimated_completion_time",
    "reward",
}


class Refusal(Exception):
    pass


class MockProlific:
    def __init__(self):
        self.studies, self.submissions, self.batches = {}, {}, {}
        # Cents that have reached each participant.
        self.received = Counter()
        self.calls = []
        self.currency = "USD"
        self.minutes = 0
        # Fields that its replies leave out.
        self.omits = set()
        self._faults = []
        self._ids = count(0x60D9AADEB86739DE712FAEE0)
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}/api/v1/"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def fail(self, path, fault, times=1):
        """The next calls whose path holds this text get a status and do nothing, or act and "hang" or "lose"."""
        self._faults += [(path, fault)] * times

    def arrive(self, study_id, participant=None):
        """A participant accepts the study. Returns the parameters that Prolific puts in their link."""
        submission = {"id": self._new_id(), "participant": participant or self._new_id(), "study_id": study_id}
        self.submissions[submission["id"]] = submission | {"status": "ACTIVE", "since": self.minutes}
        link = self.studies[study_id]["external_study_url"]
        for name, key in (("PROLIFIC_PID", "participant"), ("STUDY_ID", "study_id"), ("SESSION_ID", "id")):
            link = link.replace("{{%" + name + "%}}", submission[key])
        return dict(parse_qsl(urlsplit(link).query))

    def hand_in(self, submission_id, code):
        submission = self.submissions[submission_id]
        assert code in [entry["code"] for entry in self.studies[submission["study_id"]]["completion_codes"]]
        submission |= {"status": "AWAITING REVIEW", "since": self.minutes}

    def wait(self, minutes):
        """Slow submissions time out, unreviewed ones are approved, and a study whose places are filled ends."""
        self.minutes += minutes
        for study in self.studies.values():
            own = [entry for entry in self.submissions.values() if entry["study_id"] == study["id"]]
            estimate = study["estimated_completion_time"]
            longest = study.get("maximum_allowed_time", 2 + estimate + 2 * estimate**0.5)
            for entry in own:
                if entry["status"] == "ACTIVE" and self.minutes - entry["since"] > longest:
                    entry["status"] = "TIMED-OUT"
                if entry["status"] == "AWAITING REVIEW" and self.minutes - entry["since"] > 21 * DAY:
                    self._approve(entry, "APPROVE")
            statuses = Counter(entry["status"] for entry in own)
            if statuses["AWAITING REVIEW"] + statuses["APPROVED"] >= study["total_available_places"]:
                study["status"] = "AWAITING REVIEW" if statuses["AWAITING REVIEW"] else "COMPLETED"

    def raise_reward(self, study_id, reward):
        """As on Prolific's site, where those already approved get the difference."""
        for entry in self.submissions.values():
            if (entry["study_id"], entry["status"]) == (study_id, "APPROVED"):
                self.received[entry["participant"]] += reward - self.studies[study_id]["reward"]
        self.studies[study_id]["reward"] = reward

    def reply(self, method, url, token, body):
        path, query = urlsplit(url).path.removeprefix("/api/v1/"), dict(parse_qsl(urlsplit(url).query))
        self.calls.append(f"{method} {path}")
        fault = next((entry for entry in self._faults if entry[0] in path), None)
        if fault:
            self._faults.remove(fault)
        if token != f"Token {TOKEN}":
            return 401, {"error": {"detail": f"{token} is not valid."}}
        if fault and fault[1] not in ("hang", "lose"):
            return fault[1], {"error": {"detail": "Not now."}}
        try:
            result = self._route(f"{method} {path}", query, body)
        except KeyError:
            return 404, {"error": {"detail": "Not found."}}
        except Refusal as refusal:
            return 400, {
                "error": {"status": 400, "error_code": 140007, "title": "Bad request.", "detail": refusal.args[0]}
            }
        if fault:
            self._closing.wait(None if fault[1] == "hang" else 0)
            return None
        result = result and {name: value for name, value in result.items() if name not in self.omits}
        return 202 if path.endswith("/pay/") else 200, result

    def _route(self, call, query, body):
        routes = {
            "POST study-cost-calculator/": lambda: {
                "total_cost": with_fee(body["reward"] * body["total_available_places"])
            },
            f"GET projects/{PROJECT}/": lambda: {"id": PROJECT, "workspace": WORKSPACE},
            f"GET workspaces/{WORKSPACE}/balance/": lambda: {"currency_code": self.currency},
            "POST studies/": lambda: self._create_study(body),
            r"GET studies/(\w+)/": lambda pk: self.studies[pk],
            r"POST studies/(\w+)/transition/": lambda pk: self._move(self.studies[pk], body["action"]),
            "GET submissions/": lambda: self._page(query),
            r"GET submissions/(\w+)/": lambda pk: self.submissions[pk],
            r"POST submissions/(\w+)/transition/": lambda pk: self._approve(self.submissions[pk], body["action"]),
            "POST submissions/bonus-payments/": lambda: self._set_up(body),
            r"POST bulk-bonus-payments/(\w+)/pay/": lambda pk: self.received.update(self.batches[pk]),
        }
        for pattern, act in routes.items():
            if match := re.fullmatch(pattern, call):
                return act(*match.groups())
        raise KeyError(call)

    def _create_study(self, body):
        if STUDY_FIELDS - set(body):
            raise Refusal("A field is missing.")
        if body.get("project", PROJECT) != PROJECT:
            raise Refusal({"project": ["No such project."]})
        study = body | {"id": self._new_id(), "status": "UNPUBLISHED"}
        study |= {"presentment_currency_code": self.currency}
        return self.studies.setdefault(study["id"], study)

    def _move(self, study, action):
        if (study["status"], action) not in TRANSITIONS:
            raise Refusal(f"A study that is {study['status']} cannot {action}.")
        study["status"] = TRANSITIONS[study["status"], action]
        return study

    def _page(self, query):
        size, page = min(int(query.get("page_size", 20)), LARGEST_PAGE), int(query.get("page", 1))
        found = [entry for entry in self.submissions.values() if entry["study_id"] == query["study"]]
        rows = [{"id": row["id"], "participant_id": row["participant"], "status": row["status"]} for row in found]
        if page > 1 and not rows[(page - 1) * size :]:
            raise KeyError(page)
        following = f"{self.url}submissions/?study={query['study']}&page={page + 1}" if rows[page * size :] else None
        return {"results": rows[(page - 1) * size : page * size], "_links": {"next": {"href": following}}}

    def _approve(self, submission, action):
        if (submission["status"], action) != ("AWAITING REVIEW", "APPROVE"):
            raise Refusal("Only a submission that awaits review can be approved.")
        submission["status"] = "APPROVED"
        self.received[submission["participant"]] += self.studies[submission["study_id"]]["reward"]
        return submission

    def _set_up(self, body):
        """The lines are in currency units, and the reply in cents."""
        bonuses = Counter()
        for pk, units in (line.split(",") for line in body["csv_bonuses"].splitlines()):
            if self.submissions[pk]["study_id"] != body["study_id"]:
                raise Refusal("The submission is of another study.")
            bonuses[self.submissions[pk]["participant"]] += int(Decimal(units) * 100)
        self.batches[batch := self._new_id()] = bonuses
        amount = bonuses.total()
        return {
            "id": batch,
            "amount": amount,
            "fees": with_fee(amount) - amount,
            "vat": 0,
            "total_amount": with_fee(amount),
        }

    def _new_id(self):
        return f"{next(self._ids):024x}"


def with_fee(cents):
    return round(cents * (1 + FEE))


def _handler(mock):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            if reply := mock.reply(self.command, self.path, self.headers["Authorization"], body):
                content = json.dumps(reply[1]).encode()
                self.send_response(reply[0])
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = respond

        def log_message(self, *args):
            pass

    return Handler
