"""Long jobs of some projects do not stop the others."""

import threading

import pytest

from tests.harness.services import wait_for
from tests.labeling.items.fetching.conftest import Site

pytestmark = pytest.mark.process

PAGES = 600


def test_a_run_gets_its_turn_while_two_lists_of_urls_fill_both_of_celerys_slots(deploy):
    with Site() as site, deploy("production", CROWDLINK_ALLOW_PRIVATE_ADDRESSES="1") as server:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        requester = server.requester()
        # At a page a second, each would take ten minutes.
        urls = "url\n" + "".join(f"{site.url(f'/{number}')}\n" for number in range(PAGES))
        for _ in range(2):
            requester.upload(requester.create(), "items", urls.encode())
        fetches = "SELECT state FROM crowdlink_labeling_job WHERE kind = 'fetch-pages'"
        wait_for(lambda: server.sql(fetches) == [("running",)] * 2, what="both fetches")

        project = requester.create()
        requester.finish(requester.upload(project, "items", b"id,name\n1,Ada\n2,Ada\n3,Bo\n"))
        requester.finish(requester.post(f"projects/{project['id']}/runs/"))

        assert {state for (state,) in server.sql(fetches)} <= {"running", "queued"}
        site.shutdown()
