import pytest
from playwright.sync_api import expect

from tests.browser.working import PHONE, press, project_showing, start, stored, submit_last
from tests.factories import make_open_project

pytestmark = pytest.mark.browser


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def at_second_step(page, server, **settings):
    """Four candidates, rated so that they stand in the order shown."""
    project = make_open_project(hits=1, size=4, kind="rank10", **settings)
    press(start(page, server, project), "1", "2", "2", "5", "Enter")
    return project, page.locator(".ordering li")


def test_rank5_takes_clicks_and_digits_and_undoes_them(page, live_server):
    project = make_open_project(hits=1, size=5, kind="rank5")
    choices = start(page, live_server, project).locator(".choices button")
    choices.nth(2).click()
    expect(choices.nth(2)).to_be_hidden()
    press(page, "1", "z", "5", "5", "Control+Enter")
    expect(page.locator("#notice")).to_contain_text("not placed yet")
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 5")
    press(page, "2", "1")
    submit_last(page)
    assert stored(project) == [{"ranks": [4, 3, 1, 5, 2]}]


def test_arabic_and_latin_names_side_by_side_each_run_their_own_way(page, live_server):
    names = {"أحمد حسن (1960)": "rtl", "Ahmad Hasan (أحمد)": "ltr"}
    start(page, live_server, project_showing([{"query": "أحمد", "candidate": name} for name in names], kind="rank5"))
    shown = page.locator(".choices bdi, .query").evaluate_all(
        "es => es.map(e => [e.innerText, getComputedStyle(e).direction])"
    )
    assert dict(shown) == {"أحمد": "rtl", **names}


def test_a_changed_rating_keeps_only_its_last_value_and_reorders(page, live_server):
    project = make_open_project(hits=1, kind="rank10")
    lines = start(page, live_server, project).get_by_role("radiogroup")
    for place, label in [(0, "Very likely"), (0, "Unlikely"), (1, "Possible")]:
        lines.nth(place).get_by_label(label, exact=True).check()
    page.click("#submit")
    expect(page.locator("#notice")).to_have_text("One row has no rating yet.")
    press(page, "5", "Enter")
    page.get_by_role("button", name="Back to the ratings").click()
    lines.nth(2).get_by_label("Very likely").check()
    page.click("#submit")
    submit_last(page)
    assert stored(project) == [{"ratings": [2, 3, 5], "ranks": [3, 2, 1]}]


def test_a_row_is_dragged_by_mouse_and_a_reload_keeps_the_order(page, live_server):
    project, rows = at_second_step(page, live_server)
    page.mouse.move(*middle(rows.nth(0)))
    page.mouse.down()
    page.mouse.move(*middle(rows.nth(2)), steps=5)
    page.mouse.up()
    page.reload()
    expect(rows.first).to_be_visible()
    submit_last(page)
    assert stored(project) == [{"ratings": [5, 4, 4, 1], "ranks": [3, 1, 2, 4]}]


def test_a_row_is_dragged_by_touch(new_page, live_server):
    page = new_page(**PHONE)
    project, rows = at_second_step(page, live_server)
    (x, low), (_, high) = middle(rows.nth(3).locator(".handle")), middle(rows.nth(0))
    screen = page.context.new_cdp_session(page)
    for kind, y in [("touchStart", low), ("touchMove", (low + high) / 2), ("touchMove", high), ("touchEnd", None)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}] if y else []})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    submit_last(page)
    assert stored(project)[0]["ranks"] == [2, 3, 4, 1]


def test_a_row_is_moved_by_keyboard_and_by_its_arrow_buttons(page, live_server):
    project, rows = at_second_step(page, live_server)
    press(page, "ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "ArrowUp", "1")
    rows.nth(1).get_by_role("button", name="down").click()
    submit_last(page)
    assert stored(project)[0]["ranks"] == [3, 4, 2, 1]


def test_with_the_crowds_order_rating_and_ordering_are_two_hits(page, live_server):
    project = make_open_project(hits=2, kind="rank10", first_order="crowd")
    project.hits.filter(pk=project.hits.last().pk).update(step="order", items=[5, 3, 4])
    press(start(page, live_server, project), "1", "3", "5", "Enter")
    expect(page.locator(".ordering .name")).to_have_text(["Name 5", "Name 3", "Name 4"])
    expect(page.locator(".matrix")).to_be_hidden()
    press(page, "Shift+ArrowDown")
    submit_last(page)
    assert stored(project) == [{"ratings": [5, 3, 1]}, {"ranks": [2, 1, 3]}]
