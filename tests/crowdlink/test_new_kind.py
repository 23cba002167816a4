"""CONTRIBUTING's recipe for a kind of task, followed."""

from copy import deepcopy
from dataclasses import replace

import pytest

from aggregation.results import latest_run
from crowdlink.demo import simulated
from crowdlink.exports.tables import tables_of
from crowdlink.pipeline.status import request_run
from labeling.hits.kinds import ENTITIES, KINDS, RANKINGS, Kind
from labeling.models import Assignment, Hit, Project
from labeling.worker.screens import task_screen
from labeling.worker.tasks import task_of
from tests.crowdlink.admin.world import owner_of, url
from tests.factories import make_open_project, make_project, run_jobs
from tests.uploads import exported, imported

pytestmark = pytest.mark.django_db

ODD_ONE_OUT = Kind(
    goal=ENTITIES,
    settings=("hit_size",),
    question="Which is the odd one out?",
    guide=("Choose the card that differs from the others.",),
    first_step=lambda project: Hit.Step.GROUP,
    read=lambda payload, keys, step: {"groups": [2 if key == payload["odd"] else 1 for key in keys]},
)


@pytest.fixture
def register(monkeypatch, settings, tmp_path):
    """The line in `KINDS`, the line in `Project.Kind`, and the template."""
    (tmp_path / "worker").mkdir()
    (tmp_path / "worker/odd.html").write_text(
        '{% extends "worker/task.html" %}{% block items %}{{ cards|length }} to choose from{% endblock %}'
    )
    templates = deepcopy(settings.TEMPLATES)
    templates[0]["DIRS"].append(tmp_path)
    settings.TEMPLATES = templates
    field = Project._meta.get_field("kind")
    monkeypatch.setattr(field, "choices", [*field.choices, ("odd", "Find the odd one out")])
    return lambda kind: monkeypatch.setitem(KINDS, "odd", kind)


def test_a_further_kind_goes_from_an_upload_to_its_results(register, client):
    register(ODD_ONE_OUT)
    project = make_project(kind="odd", hit_size=3, hits_per_item=1, workers_per_hit=3)
    imported(project, "id,name\na,Ann Lee\nb,Ann Lee\nc,Bo Ray\n")
    owner = owner_of(project)
    fields = owner.get(url("project", project)).context["form"].fields
    assert {"hit_size", "hits_per_item", "first_order"} & set(fields) == {"hit_size"}
    owner.post(url("act", project), {"action": "launch"})
    simulated.catch_up()
    assert ODD_ONE_OUT.guide[0] in client.get(project.worker_path).text
    assert "3 to choose from" in task_screen(project, task_of(project, "group", Assignment(shown=[0, 1, 2])))

    simulated.work_through(project, lambda worker, assignment, keys: {"odd": keys[assignment.shown.index(2)]}, 3)

    assert project.state == "finished"
    entity = dict(exported(project, "entities").select("id", "entity").rows())
    assert entity["a"] == entity["b"] != entity["c"]
    tabs = {tab["title"]: tab["link"] for tab in owner.get(url("project", project)).context["tabs"]}
    assert "Entities" in tabs and "Rankings" not in tabs
    assert {owner.get(link).status_code for link in tabs.values()} == {200}


def test_a_kind_must_say_what_it_yields():
    with pytest.raises(TypeError, match="goal"):
        Kind(**{name: value for name, value in vars(ODD_ONE_OUT).items() if name != "goal"})


@pytest.mark.parametrize("like", [ENTITIES, RANKINGS], ids=lambda goal: goal.name)
def test_a_new_goal_is_taken_for_no_other(register, like):
    register(replace(ODD_ONE_OUT, goal=replace(like, name="labels")))
    project = make_open_project(kind="odd")
    assert not {"entities", "pairs", "rankings"} & set(tables_of(project))
    request_run(project)
    run_jobs()
    assert latest_run(project) is None
    assert project.jobs.get().error
