import io

import pytest

from crowdlink.demo import projects as samples
from crowdlink.management.commands.demo import Command
from labeling.models import Project
from tests.factories import make_project, make_user


@pytest.mark.django_db
def test_the_demo_keeps_the_projects_of_an_admin_who_changed_their_name(monkeypatch):
    monkeypatch.setattr(samples, "create_samples", lambda user: make_project(user, name="Sample"))
    make_project(make_user("ada", is_superuser=True), name="Real work")

    Command(stdout=io.StringIO()).welcome("http://127.0.0.1:8000")

    assert sorted(Project.objects.values_list("name", flat=True)) == ["Real work", "Sample"]
