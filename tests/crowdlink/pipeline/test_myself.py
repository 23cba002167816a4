from decimal import Decimal

import pytest

from aggregation.results import latest_run
from crowdlink.demo.simulated import catch_up
from labeling.crowd.joining import join
from labeling.crowd.myself import own_link
from labeling.crowd.recruiting.ending import leave
from labeling.projects import teams
from labeling.worker.claims import NoHit
from learning.inputs import Inputs
from tests.crowdlink.pipeline.world import launched, people
from tests.crowds import add_checks, work
from tests.factories import add_items, ask, make_open_project, make_project, make_user, make_worker
from tests.uploads import exported

pytestmark = pytest.mark.django_db


def myself(project, user=None):
    user = user or project.memberships.get().user
    token = own_link(project, user).partition("=")[2]
    catch_up()
    return project.workers.get(user=user), token


def standing(client, project, token):
    headers = {"Authorization": f"Bearer {token}"}
    return client.post(f"{project.worker_path}standing/", {}, "application/json", headers=headers)


def test_a_draft_is_launched_and_each_answer_has_a_run_but_only_the_last_a_report():
    add_items(project := make_project(design="adaptive", hit_size=4), people(40))
    worker, _ = myself(project)

    for _ in range(3):
        work(worker, hits=1)
        project.jobs.filter(kind="run").update(finished_at=project.created_at)
        catch_up()
    leave(worker)
    catch_up()

    runs = project.runs.order_by("version")
    assert [run.answers for run in runs][-4:] == [1, 2, 3, 3]
    assert [run.version for run in runs if run.report] == [latest_run(project).version]


def test_a_requester_who_answers_all_finishes_the_project_with_a_report():
    worker, _ = myself(project := launched(people(6), design="adaptive"))

    while work(worker) or catch_up():
        pass

    assert (ask(worker), worker.project.state) == (NoHit.FINISHED, "finished")
    assert latest_run(project).report


def test_their_answers_alone_are_marked_as_trusted():
    project = launched(people(6))
    work(myself(project)[0], hits=1)
    work(make_worker(project, "zed"), hits=1)

    assert Inputs(project).workflow.votes.trusted.tolist() == [True, False]
    assert exported(project, "answers")["trusted"].unique(maintain_order=True).to_list() == ["1", "0"]


def test_they_are_not_tested_capped_or_paid():
    project = make_open_project(hits=8, size=6, hit_size=6, hits_per_worker=2, rate=Decimal("0.5"), pay_open_link=True)
    add_checks(project, tutorial=1, gold=2)
    worker, _ = myself(project)

    done = work(worker, hits=6)

    worker.refresh_from_db()
    assert ([turn.hit.purpose for turn in done], worker.earned) == (["work"] * 6, 0)


def test_a_stranger_who_took_their_name_is_not_trusted_and_sees_no_results(client):
    project = launched(people(6))
    stranger, token = join(project, project.memberships.get().user.username)

    worker, own_token = myself(project)

    assert worker != stranger
    assert (standing(client, project, token).status_code, standing(client, project, "").status_code) == (401, 401)
    assert "among 12 items" in standing(client, project, own_token).json()["html"]


def test_they_see_the_quality_as_a_range_once_it_is_checked(client):
    _, token = myself(project := launched(people(40)))
    assert "Quality not checked yet" in standing(client, project, token).json()["html"]

    run = project.runs.get()
    run.summary |= {"estimated_quality": 0.9, "quality": {"low": 0.85, "middle": 0.9, "high": 0.97}}
    run.save()

    assert "0.85 to 0.97" in standing(client, project, token).json()["html"]


def test_an_owner_loses_the_link_with_the_role(client):
    teams.share(project := launched(people(6)), (user := make_user()).username, "owner")
    worker, token = myself(project, user)
    assert work(worker, hits=1)

    teams.share(project, user.username, "reviewer")

    assert (ask(worker), standing(client, project, token).status_code) == (NoHit.FINISHED, 401)
