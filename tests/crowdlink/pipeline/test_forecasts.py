"""The cost that is told before launch."""

from datetime import timedelta

import pytest
from django.db.models import F

from benchmarks.people import people as generated
from crowdlink.demo.simulated import catch_up
from crowdlink.pipeline.sweep import sweep
from labeling.errors import ConflictError
from labeling.models import Project
from labeling.projects import life
from learning.costs import estimate
from tests.crowdlink.pipeline.world import people
from tests.factories import add_items, make_project
from tests.uploads import imported

pytestmark = pytest.mark.django_db


def draft(rows):
    project = make_project(design="adaptive")
    add_items(project, rows)
    return project


def test_the_cost_follows_the_doubt_in_the_table_and_not_its_size():
    clean, doubtful = draft(generated(140, duplicates=0, seed=1).to_dicts()), draft(people(70))
    by_size = estimate(clean)
    assert (by_size, by_size.provisional) == (estimate(doubtful), True)

    catch_up()

    assert not estimate(clean).provisional
    assert estimate(clean).answers < estimate(doubtful).answers
    assert estimate(clean).high < by_size.answers
    assert not catch_up()


def test_a_table_is_read_once_its_import_has_rested_and_again_when_it_changes():
    project = make_project(design="adaptive")
    imported(project, b"name\nAnn\nAnne\nBo\nBob\n")
    project.jobs.update(finished_at=F("finished_at") + timedelta(minutes=1))
    assert not catch_up()
    project.jobs.update(finished_at=F("finished_at") - timedelta(minutes=2))
    assert catch_up()

    life.outdate_results(project)
    project.refresh_from_db()
    assert estimate(project).provisional
    project.jobs.update(finished_at=F("finished_at") - timedelta(minutes=1))
    catch_up()

    assert not estimate(project).provisional
    assert project.jobs.filter(kind="forecast").count() == 1


def test_a_forecast_under_way_does_not_put_off_the_refusal_of_a_launch():
    project = draft(people(5))
    sweep()
    assert project.jobs.get().kind == "forecast"
    Project.objects.update(columns=[column | {"role": "ignored"} for column in project.columns])
    project.refresh_from_db()

    with pytest.raises(ConflictError, match="see nothing"):
        life.request_launch(project)
