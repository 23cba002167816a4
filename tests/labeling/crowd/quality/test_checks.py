from decimal import Decimal

import pytest

from aggregation.review import decide, undo
from crowdlink.pipeline.sweep import refresh_checks
from labeling.crowd.quality.checks import checks_of, items_used
from labeling.crowd.quality.marks import score_of
from labeling.crowd.quality.pausing import reinstate
from labeling.crowd.quality.reports import report_item, reported_items
from labeling.crowd.quality.tutorial import feedback
from labeling.errors import InputError
from labeling.projects.frames.answers import answer_frame
from labeling.worker.claims import NoHit
from labeling.worker.submissions import skip
from tests.crowds import add_checks, backwards, honest, lumper, splitter, work
from tests.factories import answer, ask, make_open_project, make_project, make_worker, run_jobs
from tests.uploads import imported

pytestmark = pytest.mark.django_db


def grouping(hits=30, **settings):
    return make_open_project(hits=hits, size=6, hit_size=6, **settings)


def ranking(kind="rank5"):
    project = make_open_project(hits=20, size=4, kind=kind)
    rows = "".join(f"Query {n // 4},Name {n},{n % 4 + 1}\n" for n in range(48, 80))
    imported(project, f"query,candidate,rank\n{rows}", "gold")
    return project


def purposes(assignments):
    return [assignment.hit.purpose for assignment in assignments]


def test_every_check_holds_a_match_and_a_difference_that_are_true():
    add_checks(project := grouping(), tutorial=2, qualification=3, gold=5)

    assert (project.tutorial_hits, project.qualification_hits, project.gold_hits) == (2, 3, 5)
    for hit in checks_of(project):
        assert len(hit.items) == (5 if hit.purpose == "tutorial" else 6)
        assert sorted({item // 2 for item in hit.items}) == [group[0] // 2 for group in hit.truth]
        assert all(len({item // 2 for item in group}) == 1 for group in hit.truth)
        assert 1 < len(hit.truth) < len(hit.items)
    assert items_used(project) == {item for hit in checks_of(project) for item in hit.items}


def test_the_tutorial_comes_first_and_is_unpaid_then_the_test_and_neither_is_an_answer_or_counts_to_the_cap():
    project = grouping(rate=Decimal("0.10"), pay_open_link=True, hits_per_worker=2, budget=100)
    add_checks(project, tutorial=2, qualification=1)
    worker = make_worker(project)

    done = work(worker)

    assert purposes(done) == ["tutorial", "tutorial", "qualification", "work", "work"]
    assert (worker.earned, worker.project.spent, answer_frame(project)["hit"].n_unique()) == (30, 3, 2)
    assert [feedback(assignment) is not None for assignment in done] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("make", "respond", "message"),
    [
        (grouping, honest, "That is right."),
        (grouping, lumper, "Some items that are different were in one group."),
        (grouping, splitter, "Some items that are the same were in different groups."),
        (ranking, honest, "That is right."),
        (ranking, backwards, "A weaker match stood above a better one."),
    ],
)
def test_feedback_names_the_mistake_and_gives_an_answer_that_would_be_right(make, respond, message):
    add_checks(project := make(), tutorial=1)

    (assignment,) = work(make_worker(project), respond, hits=1)

    told = feedback(assignment)
    assert (told.message, told.correct) == (message, respond is honest)
    assignment.answer = told.expected
    assert score_of([assignment]) == 1


@pytest.mark.parametrize(
    ("make", "respond", "score"), [(grouping, lumper, 0.5), (grouping, splitter, 0.5), (ranking, backwards, 0)]
)
def test_whoever_fails_the_test_gets_no_work_until_the_requester_lets_them(make, respond, score):
    add_checks(project := make(), qualification=2)
    good, bad = make_worker(project), make_worker(project)

    assert purposes(work(good, hits=3)) == ["qualification", "qualification", "work"]
    assert purposes(work(bad, respond)) == ["qualification"] * 2
    assert bad.pause_reason == f"Failed the qualification test: scored {score:.2f}, and the pass mark is 0.60."

    reinstate(bad)
    assert ask(bad).hit.purpose == "work"


def test_skipping_the_test_fails_it():
    add_checks(project := grouping(), qualification=2)
    worker = make_worker(project)

    for _ in range(2):
        skip(worker, ask(worker))

    assert ask(worker) is NoHit.FINISHED


def test_nobody_is_tested_or_paid_for_gold_when_there_is_no_work_for_them():
    work(make_worker(project := grouping(hits=4, workers_per_hit=1)))
    add_checks(project, tutorial=1, qualification=1, gold=1)

    assert ask(make_worker(project)) is NoHit.FINISHED


def test_a_gold_question_counts_once_per_worker_and_comes_often_at_first():
    add_checks(project := grouping(), gold=4)
    worker = make_worker(project)
    done = work(worker, hits=19)
    gold = [assignment for assignment in done if assignment.hit.purpose == "gold"]

    answer(worker, gold[0])
    add_checks(project, gold=4)

    assert [purposes(done[a:b]).count("gold") for a, b in ((0, 3), (3, 6), (6, 9), (9, 19))] == [1] * 4
    assert set(purposes(work(worker))) == {"work"}
    assert (worker.answers, worker.counted, score_of(gold)) == (34, 30, 1)


def test_gold_looks_like_work_in_every_reply(client):
    add_checks(project := grouping(rate=Decimal("0.10"), pay_open_link=True), gold=3)
    token = client.post(f"{project.worker_path}join/", {}, "application/json").json()["token"]

    def call(name, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return client.post(f"{project.worker_path}{name}/", body, "application/json", headers=headers)

    shapes = set()
    for _ in range(6):
        task, page = call("next").json(), call("next", html=True).text
        reply = call("submit", assignment=task["assignment"], groups=[[item["key"] for item in task["items"]]])
        shapes.add((tuple(task), task["step"], len(task["items"]), page.count("<"), reply.text))

    assert project.assignments.filter(hit__purpose="gold").count() == 2
    assert len(shapes) == 1


@pytest.mark.parametrize("kind", ["rank5", "rank10"])
def test_a_ranking_is_not_given_as_gold_to_someone_who_has_just_ranked_it(kind):
    project = ranking(kind)
    early, fresh = make_worker(project), make_worker(project)
    work(early, hits=19)
    project.hits.filter(assignments=None).update(items=[0, 1, 2, 3])
    add_checks(project, gold=8)
    project.workers.update(answers=0)

    gold = [assignment for assignment in work(fresh, hits=9) if assignment.hit.purpose == "gold"]

    assert (len(gold), score_of(gold)) == (3, 1)
    assert all(min(assignment.shown) in (0, 76) for assignment in work(early))


def test_review_decisions_make_gold_of_full_size_and_only_the_decided_items_are_marked():
    project = grouping()
    decide(project, None, "split", [[0, 1], [2]])

    job = add_checks(project, source="review", gold=5)

    assert checks_of(project).filter(truth=[[0, 1], [2]]).count() == 1
    assert {len(hit.items) for hit in checks_of(project)} == {6}
    assert (items_used(project), len(job.result["notes"])) == ({0, 1, 2}, 1)


def test_gold_given_as_pairs_claims_no_difference_that_it_does_not_state():
    project = grouping()
    imported(project, "left,right,same\nr0,r1,yes\nr1,r2,no\nr0,r4,no\n", "gold")

    add_checks(project, gold=5)

    assert {str(hit.truth) for hit in checks_of(project)} == {"[[0, 1], [2]]", "[[0, 1], [4]]"}


def test_retired_checks_are_no_longer_given_and_their_items_stay_out_of_scores():
    add_checks(project := grouping(), qualification=2)
    (taken,) = work(worker := make_worker(project), lumper, hits=1)

    add_checks(project)

    assert ask(worker).hit.purpose == "work"
    assert items_used(project) == set(taken.shown)


def test_corrected_gold_reaches_the_checks_by_itself():
    project = grouping()
    imported(project, "left,right,same\nr0,r1,yes\nr1,r2,no\n", "gold")
    add_checks(project, gold=1)
    imported(project, "left,right,same\nr0,r1,no\nr1,r2,yes\n", "gold", replace=True)

    for _ in range(2):
        refresh_checks(project)
        run_jobs()

    assert (checks_of(project).get().truth, project.jobs.filter(kind="make-checks").count()) == ([[0], [1, 2]], 2)


def refreshed_truths(project):
    for _ in range(2):
        project.refresh_from_db()
        refresh_checks(project)
        run_jobs()
    return [sorted(map(sorted, hit.truth)) for hit in checks_of(project)]


def test_a_decision_that_overrules_the_truth_of_a_check_reaches_it_and_no_other_does():
    decide(project := grouping(), None, "split", [[0, 1], [2]])
    add_checks(project, source="review", gold=1)

    decide(project, None, "merge", [[100, 101]])
    assert refreshed_truths(project) == [[[0, 1], [2]]]
    assert project.jobs.count() == 1

    decide(project, None, "split", [[0], [1, 2]])
    assert refreshed_truths(project) == [[[0], [1, 2]]]
    assert project.jobs.count() == 2


def test_workers_are_no_longer_judged_by_a_decision_that_was_undone():
    decision = decide(project := grouping(), None, "split", [[0, 1], [2]])
    add_checks(project, source="review", qualification=1)

    undo(decision)

    assert refreshed_truths(project) == []


def test_replacing_a_drafts_items_drops_the_checks_made_of_them():
    imported(project := make_project(), "id,name,entity\n1,Ann,a\n2,Anne,a\n3,Bo,b\n")
    add_checks(project, tutorial=1)

    imported(project, "id,name\n7,Cy\n8,Di\n", replace=True)

    assert (project.tutorial_hits, checks_of(project).count(), items_used(project)) == (0, 0, set())


def test_with_nothing_known_the_job_says_what_to_do():
    job = add_checks(project := grouping(), source="review", gold=3)

    assert (job.state, project.gold_hits) == ("failed", 0)
    assert "review queue" in job.error
    with pytest.raises(InputError, match="between 0 and 200"):
        add_checks(project, gold=201)


def test_a_report_counts_once_per_worker_and_only_for_an_item_shown():
    project = make_open_project(hits=2)
    for worker in (make_worker(project), make_worker(project)):
        for reason in ("Empty", "Still empty"):
            report_item(worker, ask(worker), 1, reason)

    with pytest.raises(InputError):
        report_item(worker, ask(worker), 5, "")

    (report,) = reported_items(project)
    assert (report.item.external_id, report.workers, report.latest_reason) == ("r1", 2, "Still empty")
