"""Known answers, screening, and what workers have reported."""

from typing import Any

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.items import ItemSerializer, described_item
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import PageQuery, page_by_place, page_of
from labeling.crowd.quality import checks, reports
from labeling.crowd.recruiting.addresses import busiest_networks
from labeling.models import Job, Project
from labeling.runtime.protocol import Json


class QualitySerializer(s.ModelSerializer):
    class Meta:
        model = Project
        fields = (*checks.QUALITY_FIELDS, *(f"{purpose}_hits" for purpose in checks.PURPOSES))


class ChecksSerializer(s.Serializer):
    source = s.ChoiceField(list(checks.SOURCES.items()), default="truth")  # type: ignore[assignment]

    def get_fields(self) -> dict[str, s.Field]:
        counts = {name: s.IntegerField(default=0, min_value=0, max_value=most) for name, most in checks.MOST.items()}
        return super().get_fields() | counts


class ReportedItemSerializer(s.Serializer):
    item = ItemSerializer()
    workers = s.IntegerField()
    latest_reason = s.CharField(allow_blank=True)


class NetworkSerializer(s.Serializer):
    workers = s.IntegerField()
    hits = s.IntegerField()
    first_worker = s.IntegerField(source="first", help_text="For workers/{worker_id}/pause-network/.")
    last_joined_at = s.DateTimeField(source="latest")


@project_call("GET quality/", gives=QualitySerializer)
def get_quality(request: CallRequest, project: Project) -> Project:
    """How workers are tested and screened."""
    return project


@project_call("PATCH quality/", takes=QualitySerializer, gives=QualitySerializer)
def update_quality(request: CallRequest, project: Project, **settings: Any) -> Project:
    """Change how workers are tested and screened."""
    checks.update_quality(project, **settings)
    return project


@project_call("POST quality/checks/", takes=ChecksSerializer, **QUEUED)
def make_checks(request: CallRequest, project: Project, **wanted: Any) -> Job:
    """Replace the tutorial, qualification and gold HITs with this many of each."""
    return checks.request_checks(project, **wanted)


@project_call("GET quality/reports/", takes=PageQuery, gives=page_of(ReportedItemSerializer))
def list_reported_items(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """Items that workers say are broken, the most reported first."""
    page = page_by_place(
        request, lambda start, count: reports.reported_items(project, start + count)[start:], limit, cursor
    )
    return page | {"results": [vars(row) | {"item": described_item(project, row.item)} for row in page["results"]]}


@project_call("GET quality/networks/", takes=PageQuery, gives=page_of(NetworkSerializer))
def list_busy_networks(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """Networks from which several workers joined, the busiest first."""
    return page_by_place(request, lambda start, count: busiest_networks(project, start + count)[start:], limit, cursor)
