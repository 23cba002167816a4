import numpy as np
import pytest

from aggregation.results import latest_run, result_table
from aggregation.review import decide
from crowdlink.demo import simulated
from crowdlink.pipeline import rankings
from labeling.crowd.quality.pausing import pause
from labeling.projects import life
from learning.costs import estimate
from learning.maths.simulation.rankings import RankingCrowd
from learning.trained import trained_model
from tests.crowdlink.pipeline.world import launched
from tests.crowds import backwards, work
from tests.factories import make_worker
from tests.uploads import imported

pytestmark = pytest.mark.django_db

SPELLINGS = ["{} Haddad", "{} Hadad", "{} Hamdan", "Omar Said"]
ROWS = [
    {"query": f"{given} Haddad", "candidate": spelling.format(given)}
    for given in ("Amal", "Basim", "Dalia")
    for spelling in SPELLINGS
]
BEST_FIRST = [row["candidate"] for row in ROWS]


def label(project, crowd_size):
    clear_order = -10.0 * (np.arange(project.item_count) % 4) + 15
    simulated.work_through(project, simulated.ranking(clear_order, RankingCrowd.mixed(crowd_size, bad={})), crowd_size)


def ranked(project):
    return result_table(latest_run(project), "rankings")["candidate"].to_list()


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({"kind": "rank5"}, ["rank"] * 3),
        ({"kind": "rank10"}, ["rate+order"] * 3),
        ({"kind": "rank10", "first_order": "crowd"}, ["rate"] * 3 + ["order"] * 3),
    ],
)
def test_a_random_project_gives_each_hit_r_answers_and_finds_the_order(options, steps):
    project = launched(ROWS, workers_per_hit=2, **options)

    label(project, 3)

    assert list(project.hits.order_by("pk").values_list("step", "taken")) == [(step, 2) for step in steps]
    assert estimate(project).answers == life.answer_count(project) == 2 * len(steps)
    assert (project.state, ranked(project)) == ("finished", BEST_FIRST)
    assert trained_model(project).method == "auto"
    row = latest_run(project).rankings.get(query="Basim Haddad")
    assert (row.items, row.votes[-1][1] in ([1, 2, 3, 4], [1, 1, 3, 3])) == ([4, 5, 6, 7], True)


def test_the_second_hit_of_rank_10_shows_the_crowds_order_to_everyone():
    project = launched(ROWS[::-1], kind="rank10", first_order="crowd", workers_per_hit=2)
    one_step_apart = np.tile([-2.0, -0.9, 0.9, 2.0], 3)
    exact = RankingCrowd(np.array(["attentive"] * 2), *np.zeros((3, 2)))

    simulated.work_through(project, simulated.ranking(one_step_apart, exact), 2)

    shown = project.assignments.filter(hit__step="order").values_list("shown", flat=True)
    assert sorted(shown) == sorted([[3, 2, 1, 0], [7, 6, 5, 4], [11, 10, 9, 8]] * 2)


@pytest.mark.parametrize("options", [{"kind": "rank5"}, {"kind": "rank10", "first_order": "crowd"}])
def test_the_adaptive_design_stops_a_settled_query_well_below_the_ceiling(options):
    project = launched(ROWS, design="adaptive", workers_per_hit=30, **options)

    label(project, 30)

    assert (project.state, ranked(project)) == ("finished", BEST_FIRST)
    assert max(project.hits.values_list("taken", flat=True)) <= 15


@pytest.mark.parametrize("options", [{"kind": "rank5"}, {"kind": "rank10", "first_order": "crowd"}])
def test_an_adaptive_project_does_not_wait_for_workers_who_do_not_exist(options, settings):
    settings.PATIENCE_SECONDS = 0
    project = launched(ROWS, design="adaptive", **options)

    label(project, 1)

    assert (project.state, ranked(project)) == ("finished", BEST_FIRST)


def test_a_lone_candidate_costs_nothing_and_a_decided_order_stands():
    project = launched([*ROWS, {"query": "Zayd", "candidate": "Zaid"}], kind="rank5", workers_per_hit=1)
    label(project, 1)

    decide(project, None, "rank", [[3, 2, 1, 0]])
    simulated.catch_up()

    assert project.hits.count() == 3
    assert ranked(project) == [*BEST_FIRST[3::-1], *BEST_FIRST[4:], "Zaid"]


def test_a_project_that_is_closed_before_any_answer_finishes_and_says_so():
    project = launched(ROWS, kind="rank5")

    life.close(project)
    label(project, 1)

    assert (project.state, ranked(project)) == ("finished", [])
    assert latest_run(project).summary["notes"] == ["No worker has answered yet."]


@pytest.mark.parametrize("name", ["levenshtein", "trained"])
def test_uploaded_scores_may_have_the_name_of_a_built_in_matcher(name):
    project = launched(ROWS, kind="rank5", workers_per_hit=1)
    rows = "".join(f"{row['query']},{row['candidate']},{-place}\n" for place, row in enumerate(ROWS))
    imported(project, f"query,candidate,score\n{rows}", "scores", matcher=name)

    label(project, 1)

    assert project.state == "finished"
    league = {row["matcher"]: row["spearman"] for row in latest_run(project).report["matchers"]["matchers"]}
    assert league[f"{name} (uploaded)"] == pytest.approx(1)


def test_rankings_are_published_even_if_the_report_and_the_matcher_cannot_be_made(monkeypatch):
    def fail(*args, **options):
        raise np.linalg.LinAlgError("Singular matrix")

    monkeypatch.setattr(rankings, "evaluate_matchers", fail)
    monkeypatch.setattr(rankings, "train_name_model", fail)
    project = launched(ROWS, kind="rank5", workers_per_hit=1)

    label(project, 1)

    assert (project.state, ranked(project)) == ("finished", BEST_FIRST)
    assert sum("Singular matrix" in note for note in latest_run(project).summary["notes"]) == 2


def test_the_results_say_how_many_queries_they_leave_out_for_want_of_an_answer():
    project = launched(ROWS, kind="rank5", workers_per_hit=1, budget=1)

    work(make_worker(project))
    simulated.catch_up()

    assert "Queries that have no answer yet are left out: 2." in latest_run(project).summary["notes"]


def test_a_paused_worker_stays_in_the_table_of_workers_with_their_low_quality():
    project = launched(ROWS, kind="rank5", workers_per_hit=3)
    work(bad := make_worker(project, "bad"), backwards)
    pause(bad)

    label(project, 3)

    bad, *good = result_table(latest_run(project), "workers").rows(named=True)
    assert (bad["worker"], bad["answers"], len(good), latest_run(project).summary["answers"]) == ("bad", 3, 3, 9)
    assert bad["quality"] < -0.9 < 0.9 < min(row["quality"] for row in good)
