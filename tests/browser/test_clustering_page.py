import pytest
from playwright.sync_api import expect

from labeling.models import Hit
from tests.browser.working import (
    PHONE,
    configure,
    groups_chosen,
    press,
    project_showing,
    start,
    stored,
    submit_last,
)
from tests.factories import make_open_project

pytestmark = pytest.mark.browser


def test_a_worker_goes_from_link_to_code_by_keyboard_alone_with_one_page_load(page, live_server):
    project = make_open_project(hits=2, size=4)
    loads = []
    page.on("load", lambda _: loads.append(1))
    page.goto(live_server.url + project.worker_path)
    page.wait_for_selector("#welcome")
    press(page, "Tab", "z", "h", "u", "Enter")
    page.wait_for_selector(".task")
    press(page, "1", "n", "1", "c", "Control+Enter")
    expect(page.locator("#tally")).to_have_text("1 task done")
    press(page, "3", "3", "3", "3", "ArrowLeft", "n", "Enter")
    expect(page.locator(".code")).to_be_visible()
    assert stored(project) == [{"groups": [1, 2, 1, None]}, {"groups": [2, 2, 1, 2]}]
    assert (project.workers.get().name, loads) == ("zhu", [1])


def test_after_a_change_of_mind_only_the_last_choice_is_stored(page, live_server):
    project = make_open_project(hits=1)
    selects = start(page, live_server, project).locator(".card select")
    for place, group in [(0, "1"), (1, "1"), (2, "unsure"), (1, "2"), (2, "2"), (0, "2")]:
        selects.nth(place).select_option(group)
    page.click("#undo")
    assert groups_chosen(page) == ["1", "2", "2"]
    colours = [select.evaluate("e => getComputedStyle(e).backgroundColor") for select in selects.all()]
    assert colours[0] != colours[1] == colours[2]
    submit_last(page)
    assert stored(project) == [{"groups": [1, 2, 2]}]


def test_an_incomplete_answer_is_refused_in_the_page_and_a_skip_moves_on(page, live_server):
    project = make_open_project(hits=1)
    sent = []
    page.on("request", lambda request: request.url.endswith("/submit/") and sent.append(request.post_data_json))
    press(start(page, live_server, project), "1", "Enter")
    expect(page.locator("#notice")).to_contain_text("2 items have no group yet")
    press(page, "Shift+S")
    expect(page.locator(".code")).to_be_visible()
    assert sent == [{"assignment": project.assignments.get(status="skipped").pk, "skip": True}]


def test_on_a_phone_the_bar_groups_cards_and_nothing_overflows(new_page, live_server):
    project = project_showing([{"name": f"{n}" + "W" * 90, "url": "https://a.example/" + "x" * 200} for n in range(10)])
    page = start(new_page(**PHONE), live_server, project)
    for _ in range(9):
        page.get_by_role("button", name="New group").tap()
    last, bar = page.locator(".card").last.bounding_box(), page.locator("#bar").bounding_box()
    assert last["y"] < bar["y"] and bar["y"] + bar["height"] == pytest.approx(800, abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Group 2", exact=True).tap()
    submit_last(page)
    assert stored(project) == [{"groups": [1, 2, 3, 4, 5, 6, 7, 8, 9, 2]}]


def test_words_are_marked_against_the_current_card(page, live_server):
    names = ["Canon CLI-8M Ink Magenta", "canon CLI8M ink cyan", "Garden hose"]
    start(page, live_server, project_showing([{"name": name} for name in names]))
    page.get_by_role("article", name=names[0]).focus()
    twin, stranger = (page.get_by_role("article", name=name) for name in names[1:])
    assert twin.locator(".shared").all_inner_texts() == ["canon", "CLI8M", "ink"]
    assert twin.locator(".differs").all_inner_texts() == ["cyan"]
    assert stranger.locator(".shared, .differs").count() == 0


DIFFERENT = "1.5|15 10.00|1000 1/2|12 C|C++ C#|C++ +2.50|-2.50 S21|S21+ A+|A- $50|€50 0.5%|5% .5|5 1-11-2020|11-1-2020"
DIFFERENT += " कमल|कोमल ข้าว|ขาว ハン|バン 伟|薇 A|B 2:42|242 X*|X <7|>7 ±8|8 E♭|E १.७|१७ –9|9"
THE_SAME = "K-123|K123 3,70|3.7 4,000|4000 212-877-3500|2128773500 2020/01/11|2020-01-11 José|JOSE مُحَمَّد|محمد +6.5|6.50"
THE_SAME += " ٣٥|35 Maße|MASSE"


def test_signs_decimal_points_and_vowel_signs_make_a_word_differ(page, live_server):
    pairs = [pair.split("|") for pair in f"{DIFFERENT} {THE_SAME}".split()]
    rows = [{f"c{n}": f"Box {pair[side]} {n + 700}" for n, pair in enumerate(pairs)} for side in (0, 1)]
    cards = start(page, live_server, project_showing(rows)).locator(".card")
    cards.first.focus()
    expected = [word for pair in DIFFERENT.split() for word in pair.split("|")]
    assert set(cards.locator(".differs").all_text_contents()) == set(expected)


def test_vietnamese_tones_make_a_word_differ(page, live_server):
    rows = [{"name": f"Trần Văn {given}"} for given in ("Dũng", "Dung")]
    cards = start(page, live_server, project_showing(rows)).locator(".card")
    cards.first.focus()
    assert set(cards.locator(".differs").all_text_contents()) == {"Dũng", "Dung"}


def test_a_web_page_shows_the_text_around_the_name_and_expands(page, live_server):
    text = "Opening words. " + "Filler text. " * 100 + "Ada King wrote the first program. " + "More text. " * 100
    row = {"block": "Ada King", "title": "Notes", "url": "https://a.example/ada", "text": text}
    card = start(page, live_server, project_showing([row, row])).locator(".card").first
    assert "Ada King wrote the first program" in card.inner_text()
    assert "Opening words" not in card.inner_text()
    press(page, "Space")
    assert "Opening words" in card.inner_text()


def test_markup_stays_text_and_each_value_sets_its_own_direction(page, live_server):
    markup = '"><img src=x onerror=alert(1)><i>slanted</i>'
    rows = [{"name": "أحمد حسن (1960)", markup: "0"}, {"name": markup, markup: "Ahmad (أحمد)"}]
    project = project_showing(rows, name=markup, question=markup, instructions=markup)
    start(page, live_server, project)
    assert page.locator("img, i").count() == 0
    expect(page.locator("#stage h1")).to_have_text(markup)
    values = page.locator("[data-words]").evaluate_all(
        "es => es.map(e => [e.innerText, getComputedStyle(e).direction])"
    )
    assert dict(values) == {"أحمد حسن (1960)": "rtl", "0": "ltr", markup: "ltr", "Ahmad (أحمد)": "ltr"}


def test_an_image_column_loads_as_a_picture(page, live_server):
    row = {"name": "Rings", "photo": f"{live_server.url}/static/worker/icon.svg"}
    start(page, live_server, project_showing([row, row], {"photo": "image"}))
    picture = page.get_by_alt_text("Picture of Rings").first
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth > 0)")


def test_a_broken_item_is_reported_and_the_draft_stays(page, live_server):
    project = make_open_project(hits=1)
    press(start(page, live_server, project), "1")
    page.get_by_role("button", name="Report a broken item").click()
    page.get_by_label("What is wrong").press_sequentially("zero 2 chars")
    press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("reported")
    second = project.assignments.get().shown[1]
    assert list(project.item_reports.values_list("item", "reason")) == [(second, "zero 2 chars")]
    assert groups_chosen(page) == ["1", "", ""]


def test_a_tutorial_shows_the_right_answer_before_the_work_begins(page, live_server):
    project = make_open_project(hits=1)
    Hit.objects.create(project=project, step="group", purpose="tutorial", items=[0, 1, 2], truth=[[0, 1], [2]], slots=0)
    configure(project, tutorial_hits=1)
    expect(start(page, live_server, project).locator(".ask .badge")).to_contain_text("Practice")
    press(page, "1", "1", "1", "Enter")
    expect(page.locator(".verdict")).to_contain_text("Not quite. Some items that are different were in one group.")
    notes = [page.get_by_role("article", name=f"Name {n}").locator(".expected").inner_text() for n in range(3)]
    assert notes == ["Right answer: group A", "Right answer: group A", "Right answer: on its own"]
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".ask .badge")).to_have_count(0)
    assert groups_chosen(page) == ["", "", ""]
