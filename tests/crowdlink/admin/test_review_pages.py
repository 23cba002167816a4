import pytest

from aggregation import review
from tests.crowdlink.admin.world import found, owner_of, project_with_entities, project_with_rankings, said, url, words

pytestmark = pytest.mark.django_db


def ids_in_queue(project, **query):
    return found(owner_of(project).get(url("review", project), query), ".item header bdi")


def sizes(project, **query):
    return [line.split()[0] for line in found(owner_of(project).get(url("entities", project), query), ".found > p")]


def test_the_queue_starts_with_the_most_doubtful_entity_and_skipping_goes_round():
    project = project_with_entities(([0, 1], 0.8), ([2, 3], 0.6), ([4, 5], 1), ([6], 0.1))
    assert [ids_in_queue(project, at=at) for at in (0, 1, 2, "x")] == [["r2", "r3"], ["r0", "r1"], *[["r2", "r3"]] * 2]


def test_a_confirmed_entity_leaves_the_queue_at_once_and_undo_brings_it_back():
    project = project_with_entities(([0, 1], 0.8), ([2, 3], 0.6))
    client = owner_of(project)
    client.post(url("decide", project), {"item": [2, 3], "group:2": 1, "group:3": 1})
    assert (review.decided_pairs(project), ids_in_queue(project)) == (([(2, 3)], []), ["r0", "r1"])
    client.post(url("undo", project, project.decisions.get().pk))
    assert (review.decided_pairs(project), ids_in_queue(project)) == (([], []), ["r2", "r3"])
    assert "Undone" in found(client.get(url("history", project)), ".badge")


def test_a_split_shows_in_the_browser_before_the_next_run():
    project = project_with_entities(([0, 1, 2], 0.6))
    client = owner_of(project)
    client.post(url("decide", project), {"item": [0, 1, 2], "group:0": 1, "group:1": 2, "group:2": 1})
    assert (project.decisions.get().action, sizes(project)) == ("split", ["2", "1"])
    assert found(client.get(url("entity", project, 2)), ".item header bdi") == ["r0", "r2"]


def test_a_pair_shows_its_votes_and_merging_it_joins_both_entities():
    project = project_with_entities(([0, 1], 1), ([2, 3], 1), pairs=[(1, 2), (0, 3)])
    client = owner_of(project)
    assert "1 same ann 1 different bo" in words(client.get(url("review", project)))
    project.runs.get().doubtful_pairs.update(votes=[["ann", True], ["bo", False], ["ann", True]])
    assert "2 same ann (2 times) 1 different bo" in words(client.get(url("review", project)))
    client.post(url("decide", project), {"item": [1, 2], "action": "merge"})
    assert (sizes(project), ids_in_queue(project)) == (["4"], ["r0", "r3"])


def test_all_different_keeps_every_item_apart():
    project = project_with_entities(([0, 1, 2], 0.6))
    owner_of(project).post(url("decide", project), {"item": [0, 1, 2], "action": "split"})
    assert sizes(project) == ["1", "1", "1"]


def test_ticked_entities_are_merged_and_found_by_the_words_of_either():
    project = project_with_entities(([0, 1], 1), ([2], 1), ([3], 1))
    response = owner_of(project).post(url("merge", project), {"entity": ["1", "3"]})
    assert response.url == url("entity", project, 0)
    assert (sizes(project, q="R3 name"), sizes(project, q="r2"), sizes(project, q="%")) == (["3"], ["1"], [])


def test_the_browser_pages_through_every_entity_once():
    project = project_with_entities(*(([number], 1) for number in range(30)))
    review.decide(project, None, "merge", [[0, 1]])
    assert [sizes(project, page=page) for page in (1, 2, 3)] == [["2"] + ["1"] * 24, ["1"] * 4, []]


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"item": ["0", "x"]}, "The decision names an item that the project does not have."),
        ({"item": [0, 1], "action": "burn"}, "In this kind of project, a decision is one of: merge, split, confirm."),
    ],
)
def test_a_bad_decision_is_explained(form, message):
    project = project_with_entities(([0, 1], 0.5))
    assert said(owner_of(project).post(url("decide", project), form)) == [message]


def test_a_decided_ranking_leaves_the_queue_and_shows_in_its_new_order_with_its_votes():
    project = project_with_rankings("Иван", "Omar")
    client = owner_of(project)
    client.post(url("decide", project), {"item": [2, 0, 1], "action": "rank"})
    assert found(client.get(url("review", project)), ".query") == ["Omar"]
    assert found(client.get(url("ranking", project, 0)), ".candidates li > div") == [
        "Иван c Workers' ranks: 3 (mean 3.0)",
        "Иван a Workers' ranks: 1, 2 (mean 1.5)",
        "Иван b Workers' ranks: 1, 2 (mean 1.5)",
    ]
    assert found(client.get(url("rankings", project), {"q": "иван"}), ".found .hint")[0] == "1. Иван c"
