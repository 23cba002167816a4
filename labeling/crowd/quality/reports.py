"""Items that workers say are broken."""

from dataclasses import dataclass

from django.db.models import Count, Max

from labeling.errors import InputError
from labeling.models import Assignment, Item, ItemReport, Project, Worker

LONGEST_REASON = 500


@dataclass(frozen=True)
class ReportedItem:
    item: Item
    workers: int
    latest_reason: str


def report_item(worker: Worker, assignment: Assignment, item_number: int, reason: str) -> None:
    """A worker's report of an item counts once."""
    if item_number not in assignment.shown:
        raise InputError("Only an item of this HIT can be reported.")
    if len(reason) > LONGEST_REASON:
        raise InputError(f"Say what is wrong in at most {LONGEST_REASON} characters.")
    ItemReport.objects.update_or_create(
        project=worker.project, worker=worker, item=item_number, defaults={"reason": reason.strip()}
    )


def reported_items(project: Project, limit: int = 50) -> list[ReportedItem]:
    """Those with the most reports first."""
    counts = project.item_reports.values("item").annotate(workers=Count("pk"), latest=Max("pk"))
    rows = list(counts.order_by("-workers", "item").values_list("item", "workers", "latest")[:limit])
    items = {item.number: item for item in Item.numbered(project, [row[0] for row in rows])}
    latest = ItemReport.objects.in_bulk([row[2] for row in rows])
    return [ReportedItem(items[number], workers, latest[pk].reason) for number, workers, pk in rows]
