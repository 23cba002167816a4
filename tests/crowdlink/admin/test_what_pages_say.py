"""A page changes only what was edited on it, does it once, and says what truly happened."""

from decimal import Decimal

import pytest
from selectolax.lexbor import LexborHTMLParser

from aggregation.results import latest_run, result_table
from aggregation.review import decide
from aggregation.screening.checks import stale_request
from crowdlink.pipeline.status import request_run
from labeling.crowd.joining import completion_code
from labeling.crowd.quality.checks import checks_of
from labeling.crowd.quality.pausing import pause
from labeling.models import Item, Project
from labeling.projects import life, teams
from labeling.runtime.jobs.attempts import claim_job
from tests.crowdlink.admin.world import (
    client_of,
    found,
    owner_of,
    project_with_entities,
    project_with_rankings,
    said,
    url,
    words,
)
from tests.crowds import add_checks, work
from tests.factories import ask, make_open_project, make_project, make_user, make_worker, run_jobs
from tests.uploads import imported

pytestmark = pytest.mark.django_db


def as_sent(page, selector):
    """What a browser would post from this form."""
    sent = {}
    for node in LexborHTMLParser(page.text).css_first(selector).css("input, textarea, select"):
        about = node.attributes
        if "disabled" in about or (about.get("type") in ("radio", "checkbox") and "checked" not in about):
            continue
        if node.tag == "select":
            sent[about["name"]] = node.css_first("[selected]").attributes["value"]
        else:
            sent[about["name"]] = node.text().strip() if node.tag == "textarea" else about.get("value", "") or ""
            sent[about["name"]] = sent[about["name"]] or ("on" if about.get("type") == "checkbox" else "")
    return sent


@pytest.mark.parametrize(
    ("page", "meanwhile", "typed"),
    [
        ("recruiting", {"recruiter": "invited", "hits_per_worker": 3}, {"consent": "Agree."}),
        ("project", {"budget": 100, "question": "Which?"}, {"instructions": "Look well."}),
        ("pay", {"covered_hits": 4, "pay_open_link": True}, {"currency": "EUR"}),
        ("quality", {"auto_pause": False}, {"gold_every": 7}),
    ],
)
def test_an_older_tab_saves_only_what_was_edited_in_it(page, meanwhile, typed):
    client = owner_of(project := make_open_project())
    older = as_sent(client.get(url(page, project)), f"form:has([name={next(iter(typed))}])")
    life.update_project(project, **meanwhile)

    assert said(client.post(url(page, project), older)) == ["Nothing was changed."]
    client.post(url(page, project), older | typed)

    assert Project.objects.values(*meanwhile, *typed).get() == meanwhile | typed


@pytest.mark.parametrize("design", ["random", "adaptive"])
def test_a_tab_from_before_the_launch_is_told_that_v_is_fixed(design):
    client = owner_of(project := make_open_project(design=design))
    Project.objects.update(state="draft")
    older = as_sent(client.get(url("project", project)), "#setup")
    Project.objects.update(state="open")

    page = client.post(url("project", project), older | {"hits_per_item": 9})

    assert (found(page, ".field .error"), said(page)) == (["The HITs are made, so this can no longer change."], [])


@pytest.mark.parametrize("change", [life.pause, life.close])
def test_a_queued_launch_does_not_undo_a_later_pause_or_close_but_a_later_launch_does(change):
    project = make_open_project()
    life.request_launch(project)
    change(project)
    asked = Project.objects.values_list("state", "closed").get()
    run_jobs()
    assert Project.objects.values_list("state", "closed").get() == asked

    for step in (life.request_launch, change, life.request_launch):
        step(project)
    run_jobs()

    assert Project.objects.values_list("state", "closed").get() == ("open", False)


@pytest.mark.parametrize("kept", ["is_active", "is_superuser"])
def test_the_only_administrator_keeps_their_rights(kept):
    user = make_user("root", is_superuser=True)
    client, page = client_of(user), f"/admin/crowdlink_labeling/user/{user.pk}/change/"

    assert "the only administrator" in client.post(page, {"username": "root", kept: "on"}).text
    make_user(is_superuser=True)
    assert client.post(page, {"username": "root", kept: "on"}).status_code == 302


def test_an_owner_sees_a_completion_code_and_finds_its_worker_by_it():
    project = make_open_project()
    ana, _ = make_worker(project, "ana"), make_worker(project, "bo")
    teams.share(project, (viewer := make_user()).username, "viewer")
    code = completion_code(ana)

    for client, may in ((owner_of(project), True), (client_of(viewer), False)):
        assert (code in words(client.get(url("worker", project, ana.pk)))) == may
        assert found(client.get(url("workers", project), {"q": code.lower()}), "td a") == ["ana"] * may


def test_reinstating_says_how_many_answers_came_back():
    project = make_open_project(workers_per_hit=1)
    work(worker := make_worker(project))
    pause(worker)
    work(make_worker(project))

    response = owner_of(project).post(url("worker", project, worker.pk), {"action": "reinstate"})

    assert said(response) == [
        "They can work again. Answers that count: 0. Answers that do not, as others have filled their HITs: 3."
    ]


def test_a_copy_has_the_tutorial_the_test_and_the_gold_and_is_made_once():
    project = make_open_project(hits=14, size=6, hit_size=6)
    add_checks(project, tutorial=1, qualification=1, gold=2)
    client = owner_of(project)
    form = as_sent(client.get(url("team", project)), "form[action$='/copy/']")

    for _ in range(2):
        client.post(url("copy", project), form)
    run_jobs()

    copy = Project.objects.exclude(pk=project.pk).get()
    assert (copy.tutorial_hits, copy.qualification_hits, copy.gold_hits) == (1, 1, 2)
    original, copied = (sorted(checks_of(each).values_list("purpose", "truth")) for each in (project, copy))
    assert copied == original
    imported(copy, "id,entity\nr0,x\nr1,x\n", "gold")
    assert stale_request(copy) is not None


def test_reloading_the_page_of_a_new_token_makes_no_second_one():
    client = client_of(user := make_user())
    form = as_sent(client.get("/admin/tokens/"), "main form") | {"name": "山田\u3000太郎"}

    client.post("/admin/tokens/", form)

    assert "no second token" in said(client.post("/admin/tokens/", form))[0]
    assert user.tokens.count() == 1


def test_an_entitys_page_offers_undo_and_merges_within_its_block_only():
    project = project_with_entities(([0, 1], 0.9), ([2], 0.9), ([3], 0.9))
    Item.objects.filter(number=3).update(block="other")
    decide(project, project.memberships.get().user, "confirm", [[0, 1]])

    page = owner_of(project).get(url("entity", project, 0), {"q": "name"})

    assert found(page, "#merge a") == ["Name 2"]
    assert found(page, "[data-key=u], [data-key=Enter]") == ["Undo my last confirm U"]


@pytest.mark.parametrize("typed", ["jose", "JOSÉ", "Jose\u0301 ÁLV"])
def test_a_search_of_the_rankings_ignores_accents_and_case(typed):
    project = project_with_rankings("José Álvarez", "Joe Allen")

    listed = words(owner_of(project).get(url("rankings", project), {"q": typed}))

    assert ("José Álvarez" in listed, "Joe Allen" in listed) == (True, False)


def test_a_closed_project_says_that_it_waits_for_a_worker_and_until_when():
    held = ask(make_worker(project := make_open_project()))
    life.close(project)

    (line,) = found(owner_of(project).get(url("project", project)), "#closing")

    assert "Workers still hold 1 HIT" in line
    assert f"by itself at {held.expires_at:%H:%M} UTC" in line


def test_a_viewer_sees_no_money_in_a_drafts_estimate():
    project = make_open_project(rate=Decimal("0.10"))
    Project.objects.update(state="draft")
    teams.share(project, (viewer := make_user()).username, "viewer")

    pages = [words(client.get(url("project", project))) for client in (owner_of(project), client_of(viewer))]

    assert ["$" in page for page in pages] == [True, False]


def test_looking_at_a_drafts_results_does_not_lock_its_items():
    imported(project := make_project(), "id,name\na,Ann\nb,Ann\nc,Bo\n")
    request_run(project)
    run_jobs()
    request_run(project)
    stale = claim_job(project.jobs.latest("pk").pk)

    imported(project, "id,title\nx,Cy\ny,Di\n", replace=True)
    stale.run()
    assert (project.item_count, latest_run(project)) == (2, None)

    request_run(project)
    run_jobs()
    assert sorted(result_table(latest_run(project), "entities")["id"]) == ["x", "y"]
