"""A local stand-in for an OpenAI-compatible server. It reads our real prompts, and counts a token for three bytes."""

import json
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-a-key-for-tests"


def rows_in(body):
    """The prompt's items, as dictionaries."""
    header, *rows = (json.loads(line) for line in body["messages"][-1]["content"].splitlines() if line[0] == "[")
    return [dict(zip(header, row, strict=True)) for row in rows]


def grouping_by(entity_of):
    """A model that groups the items by `entity_of(row)`, where None is "can't tell"."""

    def respond(body):
        groups = defaultdict(list)
        for row in rows_in(body):
            groups[entity_of(row)].append(row["item"])
        return {"unsure": groups.pop(None, []), "groups": list(groups.values())}

    return respond


def completion(text, finish_reason="stop", usage=None, **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": usage}


def refusal(status, message, **more):
    return status, {"error": {"message": message, **more}}


class MockChat:
    """`respond(body)` gives an answer as a dictionary, or a status and a body, with or without headers."""

    def __init__(self, respond=None):
        self.respond = respond or grouping_by(lambda row: row["item"])
        self.requests, self.tokens, self.in_flight, self.most_in_flight = [], 0, 0, 0
        self.key = KEY
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, body):
        with self._lock:
            self.requests.append(body)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        reply = self.respond(body)
        status, reply, *headers = completion(json.dumps(reply)) if isinstance(reply, dict) else reply
        with self._lock:
            self.in_flight -= 1
            if status == 200 and isinstance(reply, dict):
                text = reply["choices"][0]["message"]["content"] or ""
                usage = {"prompt_tokens": len(json.dumps(body["messages"])) // 3, "completion_tokens": len(text) // 3}
                reply["usage"] = usage if reply["usage"] is None else reply["usage"]
                self.tokens += sum(usage.values())
        return status, reply, dict(*headers)


def _handler(mock):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            given = self.headers.get("Authorization", "").removeprefix("Bearer ")
            if self.path != "/v1/chat/completions":
                status, reply, headers = 404, "404 page not found", {}
            elif given != mock.key:
                (status, reply), headers = refusal(401, f"Incorrect API key provided: {given}."), {}
            else:
                status, reply, headers = mock.reply_to(body)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        def log_message(self, *args):
            pass

    return Handler
