import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from labeling.items.fetching import crawler


class Site(ThreadingHTTPServer):
    """A web site on this machine. A page is `(status, headers, body)`, or a function that writes the reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Host"]))
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        page = self.server.pages.get(self.path, (404, {}, b""))
        with suppress(ConnectionError):
            if callable(page):
                return page(self.wfile)
            status, headers, body = page
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
        return None

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(crawler, "PAUSE_SECONDS", 0)
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
