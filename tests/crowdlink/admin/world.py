"""Projects with results, and a requester's steps, for the tests of the admin."""

import polars as pl
from django.contrib.messages import get_messages
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from aggregation.models import RunTable
from labeling.models import User
from labeling.runtime import storage
from tests.factories import add_items, make_project


def url(name, project, *args):
    return reverse(f"admin:{name}", args=[project.pk, *args])


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def owner_of(project):
    return client_of(User.objects.get(memberships__project=project, memberships__role="owner"))


def found(response, selector):
    """The text of each element that the selector finds."""
    return [" ".join(node.text().split()) for node in LexborHTMLParser(response.text).css(selector)]


def words(response):
    return found(response, "main")[0]


def said(response):
    return [str(message) for message in get_messages(response.wsgi_request)]


def project_with_entities(*entities, pairs=()):
    """A published run with these entities, each as (item numbers, confidence), and doubtful pairs."""
    project = make_project()
    add_items(project, [{"id": f"r{n}", "name": f"Name {n}"} for n in range(sum(len(items) for items, _ in entities))])
    run = _run(project)
    members = []
    for key, (items, confidence) in enumerate(entities, 1):
        text = " ".join(f"r{n} name {n}" for n in items)
        run.entities.create(key=key, items=items, size=len(items), confidence=confidence, search_text=text)
        members += [(f"r{n}", key) for n in items]
    for left, right in pairs:
        run.doubtful_pairs.create(left=left, right=right, probability=0.5, votes=[["ann", True], ["bo", False]])
    table = pl.DataFrame(members, ["id", "entity"], orient="row")
    RunTable.objects.create(run=run, name="entities", file=storage.store_frame(project, "run", table))
    return project


def project_with_rankings(*queries):
    """A published run in which each query has three candidates, in the order of their numbers."""
    project = make_project(kind="rank5")
    add_items(project, [{"query": query, "candidate": f"{query} {letter}"} for query in queries for letter in "abc"])
    run = _run(project)
    for place, query in enumerate(queries):
        items, votes = [3 * place + n for n in range(3)], [["ann", [1, 2, 3]], ["bo", [2, 1, None]]]
        run.rankings.create(query=query, items=items, scores=[3, 2, 1], confidence=0.5 + place / 100, votes=votes)
    return project


def _run(project):
    return project.runs.create(version=1, answers=0, revision=project.revision, published_at=timezone.now())
