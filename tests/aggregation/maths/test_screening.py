import numpy as np
import polars as pl
import pytest

from aggregation.maths.screening import screen_groupings, screen_rankings

HONEST = [f"honest{number}" for number in range(6)]


def grouping(worker, truth, random):
    size = len(truth)
    if worker.startswith("honest"):
        return np.where(random.random(size) < 0.08, -1 - np.arange(size), truth)
    habits = {"lumper": [0] * size, "splitter": range(size), "unsure": [None] * size, "cycler": np.arange(size) % 2}
    return habits.get(worker.rstrip("0123456789"), random.integers(3, size=size))


def groupings(workers, *, hits=10, overlap=True):
    """Each HIT has ten items of four entities. Without `overlap`, no item is seen twice."""
    random, rows = np.random.default_rng(0), []
    for hit in range(hits):
        truth = random.integers(4, size=10)
        for worker in workers:
            name = str(hit) if overlap else f"{hit}{worker}"
            for place, group in enumerate(grouping(worker, truth, random)):
                rows.append(
                    (
                        worker,
                        name,
                        f"{name}-{place}",
                        None if group is None else str(group),
                        place + 1,
                        str(truth[place]),
                    )
                )
    return pl.DataFrame(
        rows, schema=["worker", "hit", "item", "group", "shown", "truth"], orient="row", infer_schema_length=None
    )


def gold_of(answers):
    return answers.select("hit", "item", group="truth").unique()


def rankings(workers, *, queries=12):
    random, rows = np.random.default_rng(0), []
    for query in range(queries):
        for worker in workers:
            merit = random.permutation(8)
            seen = {"honest": merit + random.normal(size=8), "reverser": -merit, "clicker": np.arange(8)}
            ranks = 1.0 + np.argsort(np.argsort(seen.get(worker.rstrip("0123456789"), random.random(8))))
            rows += [(worker, str(query), str(merit[place]), ranks[place], place + 1) for place in range(8)]
    return pl.DataFrame(rows, schema=["worker", "query", "candidate", "rank", "shown"], orient="row")


def reasons(screening):
    return {verdict.worker: verdict.reason.split(":")[0] for verdict in screening.verdicts if verdict.pause}


def flags(screening):
    return {verdict.worker: verdict.flags for verdict in screening.verdicts if verdict.flags}


def test_bad_workers_are_paused_within_ten_hits_with_no_gold_and_each_for_their_own_fault():
    assert reasons(screen_groupings(groupings([*HONEST, "lumper", "spammer", "splitter", "unsure"]))) == {
        "lumper": "Lumps different things together",
        "spammer": "Seems to group at random",
        "splitter": "Splits what belongs together",
        "unsure": 'Answered "can\'t tell" for 100% of the items in 10 HITs.',
    }


@pytest.mark.parametrize("bad", ["lumper", "spammer", "splitter"])
def test_one_bad_worker_stands_out_among_three_good_ones(bad):
    assert set(reasons(screen_groupings(groupings([*HONEST[:3], bad])))) == {bad}


def test_an_honest_crowd_is_left_alone_at_every_look():
    answers = groupings([f"honest{number}" for number in range(12)], hits=15)
    for hits in range(1, 16):
        assert reasons(screen_groupings(answers.filter(pl.col("hit").cast(int) < hits))) == {}


def test_the_items_content_shows_up_bad_workers_when_no_hits_overlap():
    answers = groupings([*HONEST, "lumper", "spammer", "splitter"], overlap=False)
    pairs = answers.join(answers, on="hit").filter(pl.col("item") < pl.col("item_right"))
    hints = pairs.select(
        left="item", right="item_right", probability=0.1 + 0.7 * (pl.col("truth") == pl.col("truth_right"))
    )
    assert set(reasons(screen_groupings(answers, hints=hints))) == {"lumper", "spammer", "splitter"}


def test_gold_spares_the_good_where_most_workers_are_bad():
    answers = groupings([*HONEST[:2], "splitter1", "splitter2", "splitter3", "splitter4"])
    screening = screen_groupings(answers, gold=gold_of(answers))
    assert [worker[:-1] for worker in reasons(screening)] == ["splitter"] * 3
    assert "at most half" in screening.notes[0]


@pytest.mark.parametrize("workers", [["spammer"], ["honest1", "honest2", "lumper"]])
def test_a_lone_or_small_crowd_is_flagged_but_never_locked_out(workers):
    answers = groupings(workers)
    screening = screen_groupings(answers, gold=gold_of(answers))
    assert (reasons(screening), list(flags(screening))) == ({}, workers[-1:])
    assert screening.notes == ("Nobody is paused automatically until 4 workers have answered.",)


def test_workers_already_paused_count_towards_the_half():
    answers = groupings([*HONEST[:3], "lumper"])
    assert reasons(screen_groupings(answers, paused=["gone1", "gone2", "gone3"])) == {}


def test_haste_and_patterns_are_flagged_and_haste_alone_pauses_nobody():
    answers = groupings([*HONEST, "cycler"]).with_columns(seconds=pl.when(worker="honest0").then(4.0).otherwise(60.0))
    screening = screen_groupings(answers)
    assert flags(screening) == {
        "honest0": ("Very fast: 4.0 s a HIT, where the typical worker takes 60.0 s.",),
        "cycler": ("Gave the groups in turn down the page in 10 of 10 HITs.",),
    }
    assert set(reasons(screening)) == {"cycler"}


def test_no_answers_give_no_verdicts():
    assert (
        screen_groupings(groupings(HONEST).clear()).verdicts == screen_rankings(rankings(HONEST).clear()).verdicts == ()
    )


def test_rankers_who_guess_click_through_or_reverse_are_paused():
    screening = screen_rankings(rankings([*HONEST, "clicker", "guesser", "reverser"]))
    assert reasons(screening) == {
        "clicker": "Seems to rank without looking",
        "guesser": "Seems to rank without looking",
        "reverser": "Seems to rank back to front",
    }
    assert flags(screening) == {"clicker": ("Kept the order shown in 12 of 12 HITs.",)}


def test_nobody_is_paused_when_the_whole_crowd_is_near_chance():
    assert reasons(screen_rankings(rankings([f"guesser{number}" for number in range(8)]))) == {}


def test_gold_rankings_judge_workers_who_share_no_query():
    answers = rankings([*HONEST, "guesser"]).with_columns(query=pl.col("query") + pl.col("worker"))
    gold = answers.select("query", "candidate", rank=pl.col("candidate").cast(float))
    assert (set(reasons(screen_rankings(answers))), set(reasons(screen_rankings(answers, gold=gold)))) == (
        set(),
        {"guesser"},
    )
