import re

import pytest
from django.test import Client
from django.urls import reverse

from labeling.models import Project, User
from labeling.projects.access import user_for_token
from tests.crowdlink.admin.world import client_of, owner_of, said, url, words
from tests.factories import answer, make_open_project, make_project, make_user, make_worker

pytestmark = pytest.mark.django_db


def test_sharing_opens_the_project_and_removal_closes_it():
    project, guest = make_project(), make_user("guest")
    owner_of(project).post(url("team", project), {"username": "guest", "role": "viewer"})
    assert client_of(guest).get(url("project", project)).status_code == 200
    owner_of(project).post(url("remove_member", project, guest.memberships.get().pk))
    assert client_of(guest).get(url("project", project)).status_code == 404


def test_the_last_owner_can_neither_leave_nor_step_down():
    project = make_project(make_user("ann"))
    client = owner_of(project)
    assert "needs an owner" in words(client.post(url("team", project), {"username": "ann", "role": "viewer"}))
    assert "needs an owner" in said(client.post(url("remove_member", project, project.memberships.get().pk)))[0]
    assert project.memberships.get().role == "owner"


def test_deleting_takes_the_name_typed_out():
    project = make_project(name="Shops")
    client = owner_of(project)
    client.post(url("delete", project), {"name": "shop"})
    assert Project.objects.count() == 1
    client.post(url("delete", project), {"name": "Shops"})
    assert Project.objects.count() == 0


def test_a_worker_is_paused_and_let_back_in_from_their_page():
    project = make_open_project()
    worker, client = make_worker(project), owner_of(project)
    assignment, statuses = answer(worker), []
    for action in ("pause", "reinstate"):
        client.post(url("worker", project, worker.pk), {"action": action})
        assignment.refresh_from_db()
        statuses.append(assignment.status)
    assert statuses == ["excluded", "counted"]


def test_a_token_is_shown_once_and_stops_working_when_revoked():
    user = make_user()
    client = client_of(user)
    response = client.post(reverse("admin:tokens"), {"name": "nightly"})
    (secret,) = re.findall(r'value="(cl_[\w-]+)"', response.text)
    assert user_for_token(secret) == user and "no-store" in response["Cache-Control"]
    assert secret not in client.get(reverse("admin:tokens")).text
    client.post(reverse("admin:revoke_token", args=[user.tokens.get().pk]))
    assert user_for_token(secret) is None


def test_an_account_that_an_administrator_adds_can_log_in():
    password = "a long enough passphrase"
    form = {"username": "noor", "password1": password, "password2": password}
    client_of(make_user(is_superuser=True)).post(reverse("admin:crowdlink_labeling_user_add"), form)
    assert not User.objects.get(username="noor").is_superuser
    response = Client().post(reverse("admin:login"), {"username": "noor", "password": password}, follow=True)
    assert "New project" in words(response)
