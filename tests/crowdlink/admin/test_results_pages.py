import pytest
from selectolax.lexbor import LexborHTMLParser

from aggregation.results import latest_run
from crowdlink.demo import simulated
from labeling.tables.reader import read_table
from learning.maths.model import MODEL_METHODS, load_model
from tests.crowdlink.admin.world import found, owner_of, url, words
from tests.crowdlink.pipeline.world import label, launched, people
from tests.factories import make_project
from tests.uploads import imported

pytestmark = pytest.mark.django_db


def charts_in(response):
    return [node.attributes["aria-label"] for node in LexborHTMLParser(response.text).css("svg.plot")]


def test_a_finished_clustering_project_shows_its_report_dashboard_and_downloads():
    project = launched(people(20), hit_size=10, hits_per_item=3, workers_per_hit=2)
    label(project, 3)
    client, run = owner_of(project), latest_run(project)

    results = client.get(url("results", project))
    figures = [row["f1"] for row in run.report["consensus"]["rows"]]
    shown = found(results, "section:has(.badge.good) tbody td:nth-child(2)")[: len(figures)]
    # A figure that ends in 5 may be rounded either way.
    assert [float(text) for text in shown] == pytest.approx(figures, abs=0.00051)
    assert "Scored against the gold" in words(results) and "no-votes" in found(results, "td strong")
    assert {"Precision against recall", "Map of the items, coloured by entity", "Each worker's accuracy"} <= set(
        charts_in(results)
    )
    assert {"Answers over time", "Workers by quality"} <= set(charts_in(client.get(url("dashboard", project))))
    *reasons, (total, score) = reasons_drawn(client, project)
    assert dict(reasons)["name agrees"] > 0
    assert (total, score) == ("Score", pytest.approx(sum(weight for _, weight in reasons), abs=0.011))
    assert found(client.get(url("results", project)), "#learnt td strong")[0] == "name"
    client.post(url("prefer", project), {"prefer": "precision"})
    project.refresh_from_db()
    assert project.prefer == "precision"

    links = [
        node.attributes["href"] for node in LexborHTMLParser(client.get(url("downloads", project)).text).css("a.small")
    ]
    bodies = {link: b"".join(client.get(link)) for link in links}
    assert [len(read_table(bodies[link])) for link in links if "/entities." in link] == [40] * 4
    assert [load_model(bodies[link]).method for link in links if "/models/" in link] == list(MODEL_METHODS)


def reasons_drawn(client, project):
    texts = found(client.get(url("reasons", project), {"items": "0,1"}), "svg text[text-anchor=end]")
    return [(name, float(weight)) for name, weight in zip(texts[::2], texts[1::2], strict=True)]


def test_a_ranking_project_shows_the_methods_the_workers_and_the_matchers():
    project = make_project(kind="rank5")
    rows = [(query, f"{query}{'x' * rank}", rank) for query in ("Ali", "Omar", "Noor") for rank in (1, 2, 3)]
    gold = "query,candidate,rank\n" + "".join(f"{query},{name},{rank}\n" for query, name, rank in rows)
    imported(project, gold)
    imported(project, gold, "gold")
    imported(project, gold.replace("rank", "score"), "scores", matcher="backwards")
    imported(project, "worker," + gold.strip().replace("\n", "\nann,"), "answers")
    simulated.catch_up()
    response = owner_of(project).get(url("results", project))
    assert charts_in(response) == [
        "Methods against the gold",
        "Workers by accuracy",
        "Matchers against the crowd",
        "Matchers against the gold",
    ]
    assert found(response, "tbody tr")[-1].startswith("backwards Your uploaded scores -1.000")


def test_results_cannot_be_downloaded_before_the_first_run():
    project = make_project()
    response = owner_of(project).get(url("table", project, "entities", "csv"))
    assert response.status_code == 409 and "There are no results yet" in words(response)
