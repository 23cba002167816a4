"""A project's workers: how they do, pausing them, and erasing what identifies them."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers as s

from aggregation.results import qualities_of
from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.items import names_of
from crowdlink.api.paging import PageQuery, SearchQuery, page_by_key, page_of
from crowdlink.lifecycle import erasure
from labeling.crowd.joining import completion_code, search_workers
from labeling.crowd.myself import own_link
from labeling.crowd.quality import pausing
from labeling.models import Assignment, Project, Worker
from labeling.projects.access import Role
from labeling.projects.links import absolute_url
from labeling.projects.naming import Name
from labeling.runtime.protocol import Json

WORKER = "workers/<int:worker_id>/"


class WorkerSerializer(s.ModelSerializer):
    worker = s.CharField(source="name", help_text="The id that they joined with.")
    quality = s.FloatField(allow_null=True, help_text="From the latest run. Higher is better.")
    flags = s.ListField(child=s.CharField(), help_text="What looks odd in their answers.")
    earned = s.SerializerMethodField(help_text="In cents. Only owners see it.")
    completion_code = s.SerializerMethodField(help_text="What they are shown when they finish. Only owners see it.")

    class Meta:
        model = Worker
        fields = (
            *("id", "worker", "answers", "counted", "skips", "quality", "paused", "pause_reason", "flags"),
            "completion_code",
            *("qualified", "earned", "recruiter", "simulated", "is_model", "joined_at", "answered_at", "finished_at"),
            "requester",
            "in_reserve",
        )

    def get_earned(self, worker: Worker) -> int | None:
        return worker.earned if self.context["request"].role == Role.OWNER else None

    def get_completion_code(self, worker: Worker) -> str | None:
        return completion_code(worker) if self.context["request"].role == Role.OWNER else None


class WorkerQuery(SearchQuery):
    paused = s.BooleanField(required=False)
    flagged = s.BooleanField(default=False, help_text="Only those with flags.")


class AnswerSerializer(s.Serializer):
    hit = s.IntegerField()
    purpose = s.CharField(help_text="work, tutorial, qualification or gold.")
    status = s.CharField(help_text="counted, late or excluded.")
    shown = s.ListField(child=s.CharField(), help_text="Ids, in the order shown.")
    sources = s.ListField(child=s.CharField(), help_text="For each of those ids.")
    answer = s.DictField(help_text="groups, ranks or ratings: a value for each item shown.")
    leased_at = s.DateTimeField()
    answered_at = s.DateTimeField()


class PausedSerializer(s.Serializer):
    paused = s.IntegerField(help_text="How many.")


class OwnLinkSerializer(s.Serializer):
    url = s.CharField(help_text="Opens the HITs in a browser, with no login.")
    token = s.CharField(help_text="For the workers' calls, in place of joining.")


class SettledSerializer(s.Serializer):
    settled = s.IntegerField(
        default=0, min_value=0, help_text="So many of the first items need no questions among themselves."
    )


@project_call("POST label/", takes=SettledSerializer, gives=OwnLinkSerializer)
def label_it_myself(request: CallRequest, project: Project, settled: int) -> Json:
    """Answer HITs yourself, as a trusted worker. A project that is not open is launched."""
    if settled:
        Project.objects.filter(pk=project.pk).update(settled_items=min(settled, project.item_count))
    path = own_link(project, request.user)
    return {"url": absolute_url(request, path), "token": path.partition("=")[2]}


@project_call("GET workers/", takes=WorkerQuery, gives=page_of(WorkerSerializer))
def list_workers(
    request: CallRequest, project: Project, q: str, flagged: bool, limit: int, cursor: int | None, **filters: bool
) -> Json:
    """The workers, in the order in which they joined."""
    found = search_workers(project, q, by_code=request.role == Role.OWNER).filter(**filters)
    page = page_by_key(request, found.exclude(flags=[]) if flagged else found, limit, cursor, "pk")
    return page | {"results": _with_quality(project, page["results"])}


@project_call(f"GET {WORKER}", gives=WorkerSerializer)
def get_worker(request: CallRequest, project: Project, worker_id: int) -> Worker:
    """A worker."""
    return _with_quality(project, [one(project.workers.all(), pk=worker_id)])[0]


@project_call(f"GET {WORKER}answers/", takes=PageQuery, gives=page_of(AnswerSerializer))
def list_answers(request: CallRequest, project: Project, worker_id: int, limit: int, cursor: int | None) -> Json:
    """A worker's answers, newest first."""
    answers = one(project.workers.all(), pk=worker_id).assignments.exclude(answered_at=None).select_related("hit")
    page = page_by_key(request, answers, limit, cursor)
    names = names_of(project, (answer.shown for answer in page["results"]))
    return page | {"results": [_described(answer, names) for answer in page["results"]]}


@project_call(f"POST {WORKER}pause/", gives=WorkerSerializer)
def pause_worker(request: CallRequest, project: Project, worker_id: int) -> Worker:
    """Give a worker no more HITs, and leave their answers out."""
    pausing.pause(one(project.workers.all(), pk=worker_id))
    return get_worker(request, project, worker_id)


@project_call(f"POST {WORKER}pause-network/", gives=PausedSerializer)
def pause_network(request: CallRequest, project: Project, worker_id: int) -> Json:
    """Pause everyone who joined from this worker's network."""
    return {"paused": pausing.pause_neighbours(one(project.workers.all(), pk=worker_id))}


@project_call(f"POST {WORKER}reinstate/", gives=WorkerSerializer)
def reinstate_worker(request: CallRequest, project: Project, worker_id: int) -> Worker:
    """Reverse a pause."""
    pausing.reinstate(one(project.workers.all(), pk=worker_id))
    return get_worker(request, project, worker_id)


@project_call(f"POST {WORKER}erase/", gives=WorkerSerializer)
def erase_worker(request: CallRequest, project: Project, worker_id: int) -> Worker:
    """Erase a worker's personal data. Their answers stay, under a new id."""
    erasure.erase_worker(one(project.workers.all(), pk=worker_id))
    return get_worker(request, project, worker_id)


def _with_quality(project: Project, workers: Sequence[Any]) -> Sequence[Worker]:
    quality = qualities_of(project, [worker.name for worker in workers])
    for worker in workers:
        worker.quality = quality.get(worker.name)
    return workers


def _described(answer: Assignment, names: dict[int, Name]) -> Json:
    plain = {name: getattr(answer, name) for name in ("status", "answer", "leased_at", "answered_at")}
    ids, sources = zip(*(names[number] for number in answer.shown), strict=True)
    return plain | {"hit": answer.hit_id, "purpose": answer.hit.purpose, "shown": ids, "sources": sources}
