import pytest
from django.urls import reverse

from crowdlink.demo import simulated
from crowdlink.pipeline.outlook import quality_by_answers
from crowdlink.pipeline.status import progress_of
from labeling.models import Project
from labeling.runtime.jobs.recovery import NO_WORKER, record_pulse
from tests.crowdlink.admin.world import client_of, found, owner_of, said, url, words
from tests.factories import add_items, answer, make_open_project, make_project, make_user, make_worker
from tests.uploads import imported

pytestmark = pytest.mark.django_db

SETTINGS = {"name": "Test", "design": "random", "hit_size": 4, "hits_per_item": 2, "workers_per_hit": 3}


def draft(**settings):
    project = make_project(**settings)
    rows = [{"id": f"r{n}", "source": "ab"[n % 2], "name": f"N{n}", "notes": "x", "entity": "e"} for n in range(20)]
    add_items(project, rows)
    return project


def save(project, **fields):
    response = owner_of(project).post(url("project", project), SETTINGS | fields)
    project.refresh_from_db()
    return response


def test_a_new_project_belongs_to_its_maker_and_is_listed_for_them_alone():
    user = make_user()
    response = client_of(user).post(reverse("admin:new_project"), {"name": "Shops", "kind": "rank5"})
    project = Project.objects.get()
    assert (response.url, project.kind, project.memberships.get().user) == (url("project", project), "rank5", user)
    assert found(client_of(user).get("/admin/"), ".projects h3") == ["Shops"]
    assert found(client_of(make_user()).get("/admin/"), ".projects h3") == []


def test_the_page_says_exactly_which_columns_workers_see():
    project = draft()
    assert found(owner_of(project).get(url("project", project)), "[data-shown] bdi") == ["name", "notes"]
    save(project, role_3="model")
    assert found(owner_of(project).get(url("project", project)), "[data-shown] bdi") == ["name"]


def test_sources_can_be_marked_free_of_duplicates_and_unmarked():
    project = draft()
    save(project, duplicate_free_sources=["b"])
    assert project.duplicate_free_sources == ["b"]
    save(project)
    assert project.duplicate_free_sources == []


def test_typed_settings_show_their_hits_answers_and_pay_without_being_saved():
    project = draft(rate="0.10")
    response = owner_of(project).get(url("estimate", project), SETTINGS)
    assert found(response, "dd") == ["10", "30", "$3.00before any recruiter's fee"]
    assert "out of range" in owner_of(project).get(url("estimate", project), SETTINGS | {"hit_size": 1}).text
    assert Project.objects.get().hit_size == 10


@pytest.mark.parametrize(
    ("bad", "message"),
    [({"hit_size": 1}, "greater than or equal to 2"), ({"role_2": "truth"}, "Only one column can be the truth")],
)
def test_a_bad_setting_is_explained_and_nothing_is_saved_or_launched(bad, message):
    project = draft()
    response = save(project, instructions="Typed with care", then="launch", **bad)
    assert message in words(response) and "Typed with care" in words(response)
    assert (project.instructions, project.jobs.count()) == ("", 0)


def test_launch_uses_the_settings_on_the_page():
    project = draft()
    save(project, then="launch")
    simulated.catch_up()
    project.refresh_from_db()
    assert (project.state, project.hits.count(), project.planned_answers) == ("open", 10, 30)


def test_after_launch_r_can_change_and_the_size_of_hits_cannot():
    project = make_open_project()
    assert "can no longer change" in save(project, workers_per_hit=4, hit_size=4).text
    fixed = {"design": "random", "hit_size": 10, "hits_per_item": 5}
    assert save(project, workers_per_hit=4, **fixed).status_code == 302
    assert (project.workers_per_hit, project.hit_size, project.planned_answers) == (4, 10, 12)


def test_pause_resume_and_close():
    project = make_open_project()
    client, states = owner_of(project), []
    for action in ("pause", "resume", "close"):
        client.post(url("act", project), {"action": action})
        states.append(Project.objects.values_list("state", "closed").get())
    assert states == [("paused", False), ("open", False), ("open", True)]


def test_a_refused_action_becomes_a_message():
    project = make_project()
    response = owner_of(project).post(url("act", project), {"action": "launch"})
    assert said(response) == ["The project has no items. Upload a file before you launch it."]


def test_the_page_says_when_the_link_works_on_this_machine_only(settings):
    project = make_open_project()
    local = owner_of(project).get(url("project", project), headers={"host": "127.0.0.1:8000"})
    assert f"http://127.0.0.1:8000{project.worker_path}" in local.text and "this machine only" in local.text
    settings.PUBLIC_URL = "https://crowd.example"
    public = owner_of(project).get(url("project", project), headers={"host": "127.0.0.1:8000"})
    assert f"https://crowd.example{project.worker_path}" in public.text and "this machine only" not in public.text


def test_with_no_job_worker_the_page_says_that_the_job_waits_and_why():
    project = draft()
    save(project, then="launch")
    notices = found(owner_of(project).get(url("project", project)), "#job-notices .notice")
    assert notices == [f"Making the HITs has not started. {NO_WORKER}"]
    record_pulse()
    notices = found(owner_of(project).get(url("project", project)), "#job-notices .notice")
    assert notices == ["Making the HITs has not started. It waits for a free job worker."]


def test_progress_counts_answers_and_marks_simulated_workers():
    project = make_open_project()
    answer(make_worker(project))
    make_worker(project, "only-looked")
    project.workers.update(simulated=True)
    assert "1 of 6 answers from 1 worker 1 simulated" in words(owner_of(project).get(url("project", project)))
    assert "Simulated" in words(owner_of(project).get(url("workers", project)))


def test_a_preview_reserves_nothing():
    project = make_open_project()
    assert "Name " in owner_of(project).get(url("preview", project)).text
    assert (project.assignments.count(), project.workers.count()) == (0, 0)


def test_a_source_of_one_item_among_many_is_offered():
    project = make_project()
    add_items(project, [{"id": f"r{n}", "source": "rare" if n == 1 else "big", "name": "N"} for n in range(700)])
    assert found(owner_of(project).get(url("project", project)), "#id_duplicate_free_sources label") == ["big", "rare"]


def test_the_hits_of_the_adaptive_design_are_shown_as_an_estimate():
    project = draft()
    response = owner_of(project).get(url("estimate", project), SETTINGS | {"design": "adaptive"})
    assert found(response, "dd")[0].startswith("about ")


def test_launching_folds_the_steps_and_ends_the_news_of_the_import():
    project = make_project()
    imported(project, b"name\nAnn\nAnne\nBo\nBob\n")
    page = owner_of(project).get(url("project", project))
    assert (len(found(page, ".step[open]")), len(found(page, "#job-notices .done"))) == (3, 1)
    page = owner_of(project).get(save(project, then="launch").url)
    assert (found(page, ".step[open]"), found(page, "#job-notices .done")) == ([], [])
    simulated.catch_up()
    assert "No answers yet." in words(owner_of(project).get(url("project", project)))


def test_a_new_round_never_sets_the_progress_back():
    project = make_open_project(hits=12, size=2)
    Project.objects.update(design="adaptive", planning_done=False, planned_answers=2)
    worker, shares = make_worker(project), []
    for answers in range(1, 13):
        answer(worker)
        # Each round asks for three more answers.
        Project.objects.update(planned_answers=3 * (answers // 3 + 1))
        shares.append(progress_of(Project.objects.get()).share)
    assert shares == sorted(set(shares)) and shares[-1] < 1


def test_the_chart_of_quality_does_not_mix_early_runs_in_with_the_rounds():
    project = make_open_project()
    for answers, quality in ((0, 0.1), (20, 0.6)):
        project.rounds.create(answers=answers, new_slots=1, estimated_quality=quality)
    for version, answers in enumerate((10, 30), 1):
        project.runs.create(version=version, answers=answers, revision=0, summary={"estimated_quality": 0.9})
    assert quality_by_answers(project) == [(0, 0.1), (20, 0.6), (30, 0.9)]
