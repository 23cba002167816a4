"""Audits: precision, recall and F1 of one run, measured on a sample."""

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.auditing import results
from crowdlink.auditing.requests import MOST_HITS, USUAL_HITS, request_audit
from labeling.models import Audit, Project
from labeling.projects.access import Role, role_of
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json


class IntervalSerializer(s.Serializer):
    """A 90% interval."""

    low = s.FloatField()
    middle = s.FloatField()
    high = s.FloatField()


class AuditSerializer(s.ModelSerializer):
    id = s.IntegerField(source="number", help_text="From 1 within the project.")
    run = s.IntegerField(help_text="The version of the run that it measures.")
    worker_url = s.SerializerMethodField(help_text="For those who check. Only owners see it.")
    hits = s.IntegerField(source="hit_count", help_text="Fewer than were asked for if the items ran out.")
    answers = s.SerializerMethodField()
    precision = IntervalSerializer(source="result.precision", allow_null=True)
    recall = IntervalSerializer(source="result.recall", allow_null=True)
    f1 = IntervalSerializer(source="result.f1", allow_null=True, help_text="The three are null until it is done.")

    class Meta:
        model = Audit
        fields = (
            *("id", "state", "error", "run", "worker_url", "hits", "answers", "precision", "recall", "f1"),
            *("created_at", "finished_at"),
        )

    def get_worker_url(self, audit: Audit) -> str | None:
        request = self.context["request"]
        return absolute_url(request, audit.worker_path) if role_of(request.user, audit.project) == Role.OWNER else None

    def get_answers(self, audit: Audit) -> int:
        return audit.result.get("answers") or results.answered(audit)


class NewAuditSerializer(s.Serializer):
    hits = s.IntegerField(default=USUAL_HITS, min_value=1, max_value=MOST_HITS)
    run = s.IntegerField(default=None, min_value=1, max_value=2**31 - 1, help_text="A version. By default, the latest.")


@project_call("POST audits/", takes=NewAuditSerializer, gives=AuditSerializer, status=201)
def start_audit(request: CallRequest, project: Project, hits: int, run: int | None) -> Audit:
    """Check a run's entities.

    Its `worker_url` takes the same calls as the project's, and says `wait` while the sample is drawn.
    """
    return request_audit(project, hits, run)


@project_call("GET audits/", takes=PageQuery, gives=page_of(AuditSerializer))
def list_audits(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The project's audits, newest first."""
    return page_by_key(request, project.audits.defer("sample"), limit, cursor, "-number")


@project_call("GET audits/<int:audit_number>/", gives=AuditSerializer)
def get_audit(request: CallRequest, project: Project, audit_number: int) -> Audit:
    """An audit, with its figures once it is done."""
    return results.settled(one(project.audits.defer("sample"), number=audit_number))


@project_call("POST audits/<int:audit_number>/close/", gives=AuditSerializer)
def close_audit(request: CallRequest, project: Project, audit_number: int) -> Audit:
    """End an audit with the answers so far. Its intervals are then wider."""
    audit = one(project.audits.all(), number=audit_number)
    results.close_audit(audit)
    return audit
