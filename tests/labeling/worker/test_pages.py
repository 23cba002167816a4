import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from labeling.errors import ConflictError
from labeling.worker.preview import preview_page
from tests.factories import add_items, make_open_project, make_project

pytestmark = pytest.mark.django_db


def previewed(project):
    template = preview_page(None, project).text.partition('<template id="example">')[2]
    return LexborHTMLParser(template)


def test_opening_the_link_stores_nothing_and_allows_nothing_inline(client):
    project = make_open_project()
    response = client.get(project.worker_path)
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
    assert not LexborHTMLParser(response.text).css("script:not([src]), style, [style]")
    assert (response.headers["Referrer-Policy"], bool(response.cookies)) == ("no-referrer", False)
    assert not project.workers.exists()


def test_a_wrong_link_says_so(client):
    response = client.get("/w/nothing/")
    assert (response.status_code, "leads to no project" in response.text) == (404, True)


@pytest.mark.parametrize("kind", ["clustering", "rank5", "rank10"])
def test_a_preview_reserves_nothing(kind):
    project = make_open_project(kind=kind)
    with CaptureQueriesContext(connection) as queries:
        assert len(previewed(project).css("[data-label]")) == 3
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_draft_is_previewed_with_items_of_one_block_and_only_the_shown_columns():
    project = make_project(hit_size=3)
    with pytest.raises(ConflictError, match="no items"):
        preview_page(None, project)
    add_items(project, [{"id": "SECRET", "block": f"SECRET{n % 2}", "name": f"In {n % 2}"} for n in range(10)])
    page = previewed(project)
    assert [title.text() for title in page.css(".card h2")] in (["In 0"] * 3, ["In 1"] * 3)
    assert "SECRET" not in page.html
