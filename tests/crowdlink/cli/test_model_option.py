"""`dedupe` and `link` with a language model, for which a stand-in answers."""

import polars as pl
import pytest

import crowdlink
from crowdlink.cli import main
from labeling.errors import InputError
from tests.chat_mock import KEY, completion, grouping_by, rows_in

# Only someone who knows these places can match their names.
TOWNS = [("Mumbai", "Bombay"), ("Chennai", "Madras"), ("Oslo", "Christiania"), ("Tokyo", "Edo"), ("Gdansk", "Danzig")]
TOWN_OF = {name: names[0] for names in TOWNS for name in names}
ROWS = pl.DataFrame({"id": [f"r{n}" for n in range(10)], "town": list(TOWN_OF), "private": "hush"})


@pytest.fixture
def knowing(chat, monkeypatch, tmp_path):
    chat.respond = grouping_by(lambda row: TOWN_OF[row["town"]])
    monkeypatch.setenv("CROWDLINK_MODEL_KEY", KEY)
    monkeypatch.chdir(tmp_path)
    ROWS.write_csv("towns.csv")
    return chat


def run(*words):
    try:
        return main(list(words)) or 0
    except SystemExit as stop:
        return stop.code or 0


def entities_in(folder):
    return sorted(pl.read_csv(f"{folder}/entities.csv").group_by("entity").agg("id")["id"].to_list())


def test_a_model_finds_what_the_content_cannot_and_its_answers_can_be_used_again(knowing, capsys):
    model = ["--model-url", knowing.url, "--model-name", "small", "--model-instructions", "Old names count."]
    assert run("dedupe", "towns.csv", "--ignore-column", "private", *model, "--out", "first") == 0
    said, calls = capsys.readouterr().out, len(knowing.requests)

    assert entities_in("first") == [[f"r{n}", f"r{n + 1}"] for n in range(0, 10, 2)]
    assert "not checked yet" in said
    assert f"was sent the columns town. It gave {calls} answer" in said
    assert {tuple(row) for body in knowing.requests for row in rows_in(body)} == {("item", "town")}
    assert "Old names count." in knowing.requests[0]["messages"][0]["content"]
    assert pl.read_csv("first/workers.csv").select("worker", "is_model").rows() == [("model:small", True)]

    again = ["dedupe", "towns.csv", "--ignore-column", "private", "--answers", "first/answers.csv", *model]
    assert run(*again, "--out", "first") == 1
    assert run(*again, "--out", "second") == 0
    assert (entities_in("second"), len(knowing.requests)) == (entities_in("first"), calls)


def test_link_takes_a_model_beside_a_persons_votes(knowing):
    old, new = (ROWS.gather_every(2, offset).select("town", id=pl.int_range(5)) for offset in (1, 0))
    votes = pl.DataFrame(
        [{"worker": "me", "left": 0, "left_source": "old", "right": 0, "right_source": "new", "same": True}]
    )

    found = crowdlink.link({"old": old}, {"new": new}, answers=votes, model_url=knowing.url, model_name="small")

    assert sorted(found.matches.select("left_id", "right_id").rows()) == [(n, n) for n in range(5)]
    assert found.workers.select("worker", "is_model").rows() == [("me", False), ("model:small", True)]


def test_the_model_goes_before_the_person_who_is_asked_and_they_overrule_it(knowing, monkeypatch):
    def person(table, settings, given, settled, keep, *_):
        assert set(given["worker"]) == {"model:small"}
        keep(pl.DataFrame({"hit": "1", "item": table.ids[:2], "group": ["1", "2"]}))

    monkeypatch.setattr("crowdlink.analysis.person_answers.ask_person", person)
    found = crowdlink.dedupe(ROWS, model_url=knowing.url, model_name="small", ask=True)

    assert found.workers.select("worker", "is_model").rows() == [("me", False), ("model:small", True)]
    assert found.entities["entity"][:2].n_unique() == 2


def test_a_missing_key_is_an_error_that_names_the_variable(knowing, monkeypatch):
    monkeypatch.delenv("CROWDLINK_MODEL_KEY")

    with pytest.raises(InputError, match=r"The API key was refused.*CROWDLINK_MODEL_KEY"):
        crowdlink.dedupe(ROWS, model_url=knowing.url, model_name="small")
    with pytest.raises(InputError, match="both its server's URL and its name"):
        crowdlink.dedupe(ROWS, model_url=knowing.url)


@pytest.mark.parametrize(("cap", "reply", "note"), [(100, "", "The cap is reached"), (None, "Hm.", "no answer")])
def test_a_model_that_gives_no_answer_leaves_the_result_of_the_content(knowing, cap, reply, note):
    knowing.respond = lambda body: completion(reply)

    found = crowdlink.dedupe(ROWS, model_url=knowing.url, model_name="small", model_token_cap=cap)

    assert found.entities.equals(crowdlink.dedupe(ROWS).entities)
    assert note in " ".join(found.notes)
