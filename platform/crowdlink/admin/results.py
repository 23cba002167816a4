"""A run's report: how good the results are, and how the methods compare."""

from typing import Any

from django.http import HttpResponse

from aggregation.results import published_runs
from crowdlink.admin import report_charts
from crowdlink.admin.dashboard import quality_chart
from crowdlink.admin.job_list import job_notices
from crowdlink.admin.pages import PageRequest, project_page, render_page
from crowdlink.admin.paging import whole_number
from crowdlink.admin.preference import preferences
from crowdlink.admin.report_charts import Json
from crowdlink.pipeline.quality import quality_of
from crowdlink.pipeline.status import progress_of
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.models import Project

COMPARISONS = {"consensus": "From votes to entities", "models": "Models, on items that they have not seen"}
METHODS = {
    "auto": "What your results use",
    "no-votes": "The content alone, with no answers",
    "majority": "Majority vote",
    "similarity": "Weighs workers by their likeness",
    "mutual-dependency": "Workers and pairs score each other",
    "dawid-skene": "A table of each worker's errors",
    "lpp": "A projection learnt from the consensus",
    "multilap-uni": "Multi-Laplacian, equal weights",
    "multilap-sim": "Multi-Laplacian, by similarity",
    "multilap-mut": "Multi-Laplacian, by mutual dependency",
}
MATCHERS = {
    "trained": "This project's model, learnt from your workers",
    "auto": "Crowdlink's own, with no training",
    "levenshtein": "The letters that must change",
    "jaro-winkler": "Shared letters, most of all at the start",
    "token": "Shared words, in any order",
    "phonetic": "How the words sound",
}
MOST_VERSIONS = 12


@project_page("results/", "results", change=None)
def results(request: PageRequest, project: Project) -> HttpResponse:
    runs = published_runs(project)
    run = runs.filter(version=whole_number(request.GET.get("version", ""))).first() or runs.first()
    report = run.report if run else {}
    block = whole_number(request.GET.get("block", ""))
    return render_page(
        request,
        project,
        "admin/results.html",
        "Results",
        run=run,
        run_quality=run and quality_of(run),
        versions=list(runs.values_list("version", flat=True)[:MOST_VERSIONS]),
        progress=progress_of(project),
        notices=job_notices(project),
        quality_chart=quality_chart(project),
        notes=list(dict.fromkeys([*(run.summary.get("notes", []) if run else []), *report.get("notes", [])])),
        **{ENTITIES: lambda: _of_entities(project, report, block), RANKINGS: lambda: _of_rankings(report)}[
            goal_of(project)
        ](),
    )


def _of_entities(project: Project, report: Json, block: int) -> dict[str, Any]:
    blocks = report.get("blocks", [])
    chosen = blocks[block % len(blocks)] if blocks else None
    return {
        "comparisons": [
            _comparison(report[name], heading) for name, heading in COMPARISONS.items() if report.get(name)
        ],
        "map": report_charts.item_map(report.get("map", [])),
        "columns": report.get("columns", []),
        "preferences": preferences(project, report),
        "blocks": blocks,
        "chosen_block": chosen,
        "blocks_chart": report_charts.block_accuracy(blocks) if blocks else "",
        "workers_chart": report_charts.worker_accuracy(chosen) if chosen else "",
    }


def _comparison(comparison: Json, heading: str) -> Json:
    rows = [row | {"about": METHODS.get(row["method"], "")} for row in comparison["rows"]]
    return comparison | {"heading": heading, "rows": rows, "chart": report_charts.curves(comparison)}


def _of_rankings(report: Json) -> dict[str, Any]:
    gold, matchers = report.get("gold", {}), report.get("matchers", {})
    return {
        "gold": gold,
        "methods_chart": report_charts.spearman_bars(gold.get("methods", []), "method", "Methods against the gold"),
        "histogram": report_charts.accuracy_histogram(gold["histogram"]) if gold.get("histogram") else "",
        "leagues": [league for reference in ("crowd", "gold") if (league := _league(matchers, reference))],
        "matcher_notes": matchers.get("notes", []),
    }


def _league(matchers: Json, reference: str) -> Json:
    """Each matcher, with those that it beats by more than chance."""
    clear = [test for test in matchers.get("comparisons", []) if test["reference"] == reference and test["significant"]]
    rows = [
        row
        | {"about": MATCHERS.get(row["matcher"], "Your uploaded scores")}
        | {"beats": [test["worse"] for test in clear if test["better"] == row["matcher"]]}
        for row in matchers.get("matchers", [])
        if row["reference"] == reference
    ]
    chart = report_charts.spearman_bars(rows, "matcher", f"Matchers against the {reference}")
    return {"reference": reference, "rows": rows, "chart": chart} if rows else {}
