"""Each kind of task in Firefox, with storage allowed and with it blocked by the browser's own setting."""

from contextlib import ExitStack

import pytest
from marionette_driver.errors import MarionetteException
from marionette_driver.keys import Keys

from tests.browser.working import outage, stored
from tests.factories import make_open_project
from tests.harness.firefox import firefox
from tests.harness.services import MissingProgramError

pytestmark = pytest.mark.browser

NO_COOKIES = {"network.cookie.cookieBehavior": 2}


def started(tmp_path_factory, **preferences):
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(firefox(tmp_path_factory.mktemp("firefox"), **preferences))
        except MissingProgramError as error:
            pytest.skip(f"The tests in Firefox cannot run: {error}")
        yield browser


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    yield from started(tmp_path_factory)


@pytest.fixture
def fox_without_storage(tmp_path_factory):
    yield from started(tmp_path_factory, **NO_COOKIES)


def start(fox, server, **settings):
    project = make_open_project(hits=1, **settings)
    fox.driver.navigate(f"http://127.0.0.1:{server.thread.port}{project.worker_path}")
    fox.one("#welcome button").click()
    fox.one(".task")
    return project


def test_grouping_by_keys_and_drop_down_survives_a_reload(fox, live_server):
    project = start(fox, live_server, size=4)
    fox.press("1")
    fox.all(".card select")[1].find_element("css selector", "[value='2']").click()
    fox.press("2")
    fox.driver.refresh()
    fox.shows("3 of 4")

    fox.press("c", Keys.RETURN)

    fox.shows("All done")
    assert stored(project) == [{"groups": [1, 2, 2, None]}]


def test_a_double_click_in_rank5_picks_one_name(fox, live_server):
    project = start(fox, live_server, size=4, kind="rank5")

    fox.mouse().click(fox.all(".choices button")[1]).click().perform()

    assert fox.one("#progress").text == "1 of 4"
    fox.press("4", "1", Keys.RETURN)
    fox.shows("All done")
    assert stored(project) == [{"ranks": [3, 1, 4, 2]}]


def test_rank10_is_rated_by_keys_and_ordered_by_dragging(fox, live_server):
    project = start(fox, live_server, size=4, kind="rank10")
    fox.press("1", "2", "2", "5", Keys.RETURN, Keys.RETURN)
    first, _, third, _ = fox.all(".ordering li")

    fox.mouse().pointer_move(0, 0, origin=first).pointer_down().pointer_move(0, 0, 200, third).pointer_up().perform()
    fox.one("#submit").click()

    fox.shows("All done")
    assert stored(project) == [{"ratings": [5, 4, 4, 1], "ranks": [3, 1, 2, 4]}]


def test_with_storage_blocked_a_reload_during_an_outage_keeps_the_answer_and_the_worker(
    fox_without_storage, live_server
):
    fox = fox_without_storage
    project = start(fox, live_server)
    assert fox.driver.execute_script("try { localStorage; return false } catch { return true }")
    with outage():
        fox.press("1", "1", "2", Keys.RETURN)
        fox.shows("Your answer is not sent yet")
        with pytest.raises(MarionetteException, match="error page"):
            fox.driver.refresh()

    fox.driver.refresh()

    fox.shows("All done")
    assert (stored(project), project.workers.count()) == ([{"groups": [1, 1, 2]}], 1)
