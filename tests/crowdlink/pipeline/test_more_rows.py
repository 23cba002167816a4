import pytest

from crowdlink.demo import simulated
from labeling.projects import life
from tests.crowdlink.pipeline.world import label, launched, people
from tests.uploads import imported

pytestmark = pytest.mark.django_db


def test_a_finished_project_asks_only_about_the_rows_that_are_added(monkeypatch):
    project = launched(people(30), design="adaptive")
    label(project, 3)
    last = project.hits.order_by("pk").last().pk

    imported(project, "id,name,town\nc3,D. Nakamura,Graz\nc40,Ada Quintero,Lyon\n")
    join = simulated.join
    monkeypatch.setattr(simulated, "join", lambda project, name, **marks: join(project, f"later {name}", **marks))
    label(project, 3)

    asked = [hit.items for hit in project.hits.filter(pk__gt=last)]
    assert project.state == "finished"
    assert asked
    assert all(max(items) >= 60 for items in asked)
    life.update_project(project, target_quality=0.999)
    assert project.settled_items == 0
