import numpy as np
import polars as pl
import pytest

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from learning.engine.linking import KnownEntities
from learning.engine.workflow import Workflow
from tests.learning.maths.tables import CONTACTS, items_of, persons


def known_of(items, entities):
    return KnownEntities(Workflow(items, Votes.none(len(items))).train(), items, pl.Series(entities))


@pytest.fixture(scope="module")
def contacts():
    return known_of(items_of(CONTACTS), ["smith", "smith", "wong", "jones", "hopper", "hopper", "nunez"])


def test_new_records_link_to_their_entity_or_to_none():
    items, truth = persons(1100, seed=41)
    links = known_of(items.take(np.arange(100, 1100)), truth[100:]).link(items.take(np.arange(100)))
    linked = dict(links.filter("same").select("id", "entity").iter_rows())
    right = [
        linked.get(items.ids[code]) == (truth[code] if truth[code] in truth[100:] else None) for code in range(100)
    ]
    assert sum(right) >= 97
    assert links.select("id", "entity").is_unique().all()


def test_a_record_scores_the_same_alone_and_in_a_batch(contacts):
    new = items_of({"name": ["J. Smith", "John Smith"], "street": ["12 Elm St"] * 2, "phone": ["", "555 123 4567"]})
    alone = pl.concat([contacts.link(new.take(np.array([code]))) for code in range(2)])
    assert contacts.link(new).to_dicts() == alone.to_dicts()


def test_a_name_alone_links_only_when_absent_columns_are_allowed(contacts):
    new = items_of({"Name": ["Zoe Nunez"]})
    assert contacts.link(new, partial=True, limit=1).select("entity", "match", "same").rows() == [
        ("nunez", "00006", True)
    ]
    with pytest.raises(InputError, match="no 'street', 'phone'"):
        contacts.link(new)


def test_a_blank_record_links_to_nothing(contacts):
    assert contacts.link(items_of({name: [""] for name in CONTACTS})).is_empty()


def test_links_stay_inside_the_block():
    known = known_of(items_of({"name": ["Ann Lee"] * 2}, block=["x", "z"]), ["first", "second"])
    links = known.link(items_of({"name": ["Ann Lee"] * 2}, block=["z", "y"]))
    assert links.select("id", "entity").rows() == [("00000", "second")]
    with pytest.raises(InputError, match="needs its block"):
        known.link(items_of({"name": ["Ann Lee"]}))


def test_a_new_page_links_to_the_pages_on_its_subject():
    subjects = {"flute": "concert flute orchestra sonata recital", "soccer": "goal league striker match stadium"}
    texts = [f"Ann Lee {words} page{copy} " * 40 for words in subjects.values() for copy in range(4)]
    pages = items_of({"text": texts}, block=["Ann Lee"] * 8)
    known = known_of(pages.take(np.arange(7)), ["flute"] * 4 + ["soccer"] * 3)
    assert known.link(pages.take(np.array([7])), limit=1).select("entity", "same").rows() == [("soccer", True)]
