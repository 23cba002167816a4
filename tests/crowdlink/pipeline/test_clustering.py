from collections import Counter

import pytest

from aggregation.results import latest_run, result_table
from aggregation.review import decide
from crowdlink.demo import simulated
from crowdlink.pipeline import due, planning
from crowdlink.pipeline.status import progress_of, request_run
from crowdlink.pipeline.sweep import sweep
from labeling.crowd.quality.pausing import pause
from labeling.errors import ConflictError
from labeling.models import Assignment, Item, Project
from labeling.projects import life
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import HANDLERS, run_job
from labeling.runtime.jobs.queue import FETCH_JOB, enqueue
from labeling.worker.claims import NoHit
from labeling.worker.submissions import skip
from learning.costs import estimate
from learning.inputs import Inputs
from learning.maths.model import MODEL_METHODS, load_model
from learning.trained import trained_model
from tests.crowdlink.pipeline.world import label, launched, people
from tests.crowds import lumper, work
from tests.factories import add_items, answer, ask, make_open_project, make_worker
from tests.uploads import exported

pytestmark = pytest.mark.django_db


def entity_of(project):
    return dict(result_table(latest_run(project), "entities").select("id", "entity").iter_rows())


def groups_of(project):
    found = entity_of(project)
    return sorted(sorted(id_ for id_ in found if found[id_] == entity) for entity in set(found.values()))


def true_groups(count):
    return sorted([f"a{person}", f"b{person}"] for person in range(count))


def test_the_random_design_shows_each_item_v_times_within_its_block():
    rows = [row | {"block": f"block {int(row['id'][1:]) % 2}"} for row in people(12)]

    project = launched(rows, hit_size=4, hits_per_item=3, workers_per_hit=2)

    hits = list(project.hits.values_list("items", flat=True))
    assert (project.state, len(hits), project.planned_answers) == ("open", 18, 36)
    assert set(Counter(number for hit in hits for number in hit).values()) == {3}
    assert {len({rows[number]["block"] for number in hit}) for hit in hits} == {1}
    assert (estimate(project).hits, estimate(project).answers) == (18, 36)


def test_a_random_project_finishes_by_itself_with_entities_and_every_model():
    project = launched(people(6), hit_size=12, hits_per_item=2, workers_per_hit=3)

    label(project, 3)

    run = latest_run(project)
    assert (project.state, run.answers, progress_of(project).share) == ("finished", 6, 1)
    assert groups_of(project) == true_groups(6)
    assert sorted(run.entities.values_list("size", flat=True)) == [2] * 6
    assert run.entities.first().votes == [[6, 0], [6, 0]]
    for method in MODEL_METHODS:
        assert load_model(storage.read(trained_model(project, method).file)).method == method
    assert run.report


@pytest.mark.parametrize("crowd_size", [1, 2, 6])
def test_an_adaptive_project_finishes_with_any_crowd_for_less_than_the_random_design(crowd_size):
    project = launched(people(20), design="adaptive")

    label(project, crowd_size)

    assert project.state == "finished"
    assert groups_of(project) == true_groups(20)
    assert 0 < life.answer_count(project) < 40 * 5 * 5 / 10 / 2
    assert project.rounds.count() > 1


def test_the_budget_ends_an_adaptive_project():
    project = launched(people(30), design="adaptive", budget=2)

    label(project, 4)

    assert (project.state, project.assignments.count()) == ("finished", 2)


def test_a_lone_worker_who_skips_everything_is_not_kept_waiting_and_ends_nothing(settings):
    settings.PATIENCE_SECONDS = 0
    project = launched(people(6), design="adaptive")
    worker = make_worker(project)

    for _ in range(40):
        if isinstance(given := ask(worker), Assignment):
            skip(worker, given)
        else:
            simulated.catch_up()

    assert (ask(worker), worker.project.state) == (NoHit.FINISHED, "open")


def test_runs_start_at_a_fifth_at_each_growth_by_half_and_at_the_end():
    project = launched(people(4), hit_size=4, hits_per_item=5, workers_per_hit=2, train_after=None)

    for worker in [make_worker(project), make_worker(project)]:
        for _ in range(10):
            answer(worker)
            simulated.catch_up()

    assert list(project.runs.order_by("version").values_list("answers", flat=True)) == [4, 6, 9, 14, 20]


def test_a_project_is_not_finished_until_its_last_run_is_published():
    project = launched(people(2), hits_per_item=1, workers_per_hit=1)
    answer(make_worker(project))

    sweep()
    sweep()
    project.refresh_from_db()
    assert (project.state, project.jobs.filter(kind="run").count()) == ("open", 1)

    simulated.catch_up()
    sweep()
    project.refresh_from_db()
    assert project.state == "finished"


def test_entities_and_their_model_come_first_and_the_project_waits_for_the_comparison(settings):
    settings.PATIENCE_SECONDS = 0
    project = launched(people(4), hits_per_item=1, workers_per_hit=1)
    answer(make_worker(project))

    run_job(request_run(project).pk)
    sweep()

    project.refresh_from_db()
    assert (project.state, len(entity_of(project)), latest_run(project).report) == ("open", 8, {})
    assert trained_model(project).method == "auto"
    with pytest.raises(ConflictError, match="still being trained"):
        trained_model(project, "lpp")

    simulated.catch_up()
    sweep()

    project.refresh_from_db()
    assert (project.state, trained_model(project, "lpp").run.version) == ("finished", 1)
    assert latest_run(project).report["map"]


def test_a_run_does_not_wait_for_the_comparison_of_the_last_which_is_then_dropped():
    project = launched(people(4))

    assert run_job(request_run(project).pk)
    assert run_job(request_run(project).pk)
    simulated.catch_up()

    runs = project.runs.order_by("version")
    assert [(run.trained_models.count(), bool(run.report)) for run in runs] == [(1, False), (len(MODEL_METHODS), True)]


def test_the_comparison_reads_the_answers_that_its_run_saw():
    project = launched(people(6), hit_size=4)
    answer(worker := make_worker(project))
    run_job(request_run(project).pk)

    answer(worker)
    simulated.catch_up()

    pairs = {load_model(storage.read(model.file)).training for model in latest_run(project).trained_models.all()}
    assert len(pairs) == 1


def test_items_and_features_are_kept_between_jobs():
    project = launched(people(3), design="adaptive")
    first = Inputs(project).workflow

    assert (again := Inputs(project).workflow).items is first.items
    assert again.evidence is first.evidence

    add_items(project, people(1, first=3))
    assert len(Inputs(project).workflow.items) == 8


def test_a_run_that_failed_is_not_started_again_until_something_changes(monkeypatch):
    def refuse(attempt):
        attempt.remember(seen=due.seen_by_run(attempt.project))
        raise life.InputError("No.")

    monkeypatch.setitem(HANDLERS, "run", refuse)
    project = launched(people(2), hits_per_item=1, workers_per_hit=1)

    label(project, 1)
    assert (project.state, project.jobs.filter(kind="run").count()) == ("open", 1)

    life.outdate_results(project)
    simulated.catch_up()
    assert project.jobs.filter(kind="run").count() == 2


def test_a_decision_binds_the_next_run_and_other_entities_keep_their_ids():
    project = launched(people(5), hits_per_item=1, workers_per_hit=3)
    label(project, 3)
    before = entity_of(project)

    decide(project, None, "split", [[0], [1]])
    simulated.catch_up()

    after = entity_of(project)
    assert after["a0"] != after["b0"]
    assert {after["a0"], after["b0"]} == {before["a0"], max(before.values()) + 1}
    assert [id_ for id_ in before if before[id_] != after[id_]] in (["a0"], ["b0"])


@pytest.mark.parametrize("design", ["random", "adaptive"])
def test_items_added_later_are_in_every_new_hit(design):
    project = launched(people(10), design=design, hit_size=6, hits_per_item=2, workers_per_hit=2)
    label(project, 3)
    earlier = list(project.hits.values_list("pk", flat=True))

    # A bare surname could be any of several people, so there is something to ask.
    full, short = people(1, first=10)
    add_items(project, [full, short | {"name": short["name"].split()[-1], "town": ""}])
    life.reopen(project)
    simulated.catch_up()

    new = list(project.hits.exclude(pk__in=earlier).values_list("items", flat=True))
    assert 0 < len(new) <= 2
    assert all(max(hit) >= 20 for hit in new)


def test_closing_finishes_with_the_answers_so_far_and_launching_again_goes_on():
    project = launched(people(6), hit_size=4)
    worker = make_worker(project)
    answer(worker)

    life.close(project)
    simulated.catch_up()
    sweep()
    assert (ask(worker), worker.project.state, latest_run(project).answers) == (NoHit.FINISHED, "finished", 1)

    life.request_launch(project)
    simulated.catch_up()
    assert isinstance(ask(worker), Assignment)


@pytest.mark.parametrize("design", ["random", "adaptive"])
def test_a_project_of_one_item_finishes_with_nothing_to_ask(design):
    project = launched(people(1)[:1], design=design)

    label(project, 1)

    assert (project.state, project.hits.count(), groups_of(project)) == ("finished", 0, [["a0"]])


def test_only_the_last_two_runs_keep_their_tables():
    project = launched(people(3))

    for _ in range(3):
        request_run(project)
        simulated.catch_up()

    runs = project.runs.order_by("version")
    every = {"entities", "pairs", "workers", "matches", "retired", "changes"}
    kept = [(set(run.tables.values_list("name", flat=True)), run.entities.exists()) for run in runs]
    assert kept == [({"entities"}, False), (every, True), (every, True)]
    assert trained_model(project, version=1).method == "auto"


def test_hits_that_are_being_planned_while_r_changes_get_the_new_r(monkeypatch):
    def plan_while_r_changes(inputs):
        made = next_plan(inputs)
        life.update_project(Project.objects.get(), workers_per_hit=3)
        return made

    project, next_plan = launched(people(2), hit_size=4, hits_per_item=1, workers_per_hit=2), planning.next_plan
    monkeypatch.setattr(planning, "next_plan", plan_while_r_changes)

    add_items(project, people(1, first=2))
    simulated.catch_up()

    assert list(project.hits.values_list("slots", flat=True)) == [3, 3]


def test_a_paused_worker_stays_in_the_table_of_workers_with_their_low_quality():
    project = launched(people(6), hit_size=12, hits_per_item=2, workers_per_hit=3)
    work(bad := make_worker(project, "bad"), lumper)
    pause(bad)

    label(project, 3)

    bad, *good = exported(project, "workers").rows(named=True)
    assert (bad["worker"], bad["answers"], float(bad["weight"]), len(good)) == ("bad", "2", 0, 3)
    assert float(bad["quality"]) < 0.6 < 0.9 < min(float(row["quality"]) for row in good)
    assert (groups_of(project), latest_run(project).summary["workers"]) == (true_groups(6), 3)


@pytest.mark.parametrize("kind", ["clustering", "rank5"])
def test_a_project_whose_only_worker_is_paused_can_still_be_closed(kind):
    work(worker := make_worker(project := make_open_project(kind=kind), "ann"))
    pause(worker)

    life.close(project)
    simulated.catch_up()

    assert result_table(latest_run(project), "workers").select("worker", "answers").rows() == [("ann", 3)]


def test_evidence_that_was_stored_while_pages_were_being_fetched_is_worked_out_again():
    project = launched(people(3))
    fetch = enqueue(FETCH_JOB, project)
    before = Inputs(project).workflow.evidence

    Item.objects.update(data={"name": "Ada Okafor", "town": "Leeds"})
    project.jobs.filter(pk=fetch.pk).update(state="done", finished_at=fetch.created_at)

    assert Inputs(project).workflow.evidence.prior.tolist() != before.prior.tolist()
