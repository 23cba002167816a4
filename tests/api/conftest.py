import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.crowd.conftest import prolific  # noqa: F401


@pytest.fixture
def receiver(settings):
    """A server of the test's own. It keeps what it is sent, and answers with its `statuses`, then with 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.send_header("Location", server.url)
            self.end_headers()

        def log_message(self, *args):
            pass

    settings.ALLOW_PRIVATE_ADDRESSES = True
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.received, server.statuses, server.url = [], [], f"http://127.0.0.1:{server.server_port}/hook"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
