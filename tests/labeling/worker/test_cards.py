from labeling.contents.excerpts import Name, excerpt
from labeling.worker.cards import LONGEST_TEXT, cards_of, name_in
from labeling.worker.tasks import Task


def task(*rows, block=""):
    return Task("group", {f"k{n}": row for n, row in enumerate(rows)}, None, block)


def test_only_web_addresses_become_links_or_pictures():
    addresses = ["https://a.example/x.png", "javascript:alert(1)", "data:image/png;base64,AA", "//a.example/x.png"]
    cards = cards_of(task(*({"URL": a, "photo": a, "site": a} for a in addresses)), ["photo"], Name())
    assert [(card.link, card.pictures) for card in cards] == [(addresses[0], addresses[:1]), *[("", [])] * 3]
    assert [[field.link for field in card.fields] for card in cards] == [addresses[:1], *[["", "", ""]] * 3]


def test_a_zero_is_shown_and_a_column_that_is_blank_throughout_is_not():
    first, second = cards_of(task({"n": "0", "gap": " "}, {"n": "", "gap": ""}), [], Name())
    assert [[(f.label, f.brief) for f in card.fields] for card in (first, second)] == [[("n", "0")], [("n", "")]]


def test_the_title_is_the_one_column_that_names_the_item():
    rows = [{"Site Name": "Hull House", "zip": "1"}, {"first_name": "Ada", "last_name": "King"}, {"name": "x" * 999}]
    cards = [cards_of(task(row), [], Name())[0] for row in rows]
    assert [(card.title, len(card.fields)) for card in cards] == [("Hull House", 1), (None, 2), (None, 1)]


def test_a_huge_cell_is_cut_but_its_excerpt_finds_the_name_beyond_the_cut():
    pages = task({"text": "word " * 200_000 + "Ada B. King <wrote> this."}, block="Ada_King")
    (text,) = cards_of(pages, [], name_in(pages))[0].texts
    assert text.brief.endswith("<b>Ada B. King</b> &lt;wrote&gt; this.")
    assert (len(text.whole), text.is_cut) == (LONGEST_TEXT, True)


def test_a_block_is_named_only_where_the_shown_text_names_it():
    assert name_in(task({"text": "By ada king."}, block="Ada King")).text == "Ada King"
    assert name_in(task({"text": "By Ada Kingsley."}, block="Ada King")).text == ""
    assert name_in(task({"text": "a " * 500}, block="a " * 45 + "b")).text == ""
    assert name_in(task({"city": "Chicago"}, block="Chicago")).text == ""


def test_an_excerpt_prefers_sentences_to_menus():
    gap = "\n" + "x " * 300 + "\n"
    sentences = [f"Ada King {deed} in the years that she spent in London, among friends." for deed in ("wrote", "rode")]
    found = excerpt(gap.join(["Ada King\nHome\nContact", *sentences, ""]), Name("Ada King"))
    assert [part in found for part in ("Contact", *sentences)] == [False, True, True]
