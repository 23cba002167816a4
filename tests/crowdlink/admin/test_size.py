"""No page may slow with the project's size. `benchmarks.timing` times them at a million answers."""

import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.timing.large_project import large_project, page_urls
from tests.crowdlink.admin.world import owner_of, url
from tests.factories import add_items, make_project, make_user

pytestmark = pytest.mark.django_db


def statements(project):
    client, counts = owner_of(project), {}
    for name, address in page_urls(project).items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200, name
        counts[name] = len(queries)
    return counts


@pytest.mark.parametrize("kind", ["clustering", "rank10"])
def test_the_statements_of_a_page_do_not_grow_with_the_project(kind):
    small, large = (statements(large_project(make_user(), kind, answers)) for answers in (500, 10_000))
    # Past a few thousand answers the dashboard's chart is drawn from a sample, which takes two more.
    # Past a thousand items a search asks how far the index has come, which takes one more.
    search = "search, nothing found"
    assert large == small | {"dashboard": small["dashboard"] + 2, search: small[search] + 1}


def test_the_pages_load_without_the_numerical_libraries():
    script = (
        "import django, sys; django.setup(); import crowdlink.admin.urls; print({'scipy', 'sklearn'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_wide_tables_page_grows_no_faster_than_its_columns():
    def options(width):
        add_items(project := make_project(), [{"id": "a"} | {f"column {n}": "" for n in range(width)}])
        return owner_of(project).get(url("project", project)).text.count("<option")

    assert options(202) <= 2 * options(101)
