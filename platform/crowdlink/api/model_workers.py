"""Language models as workers, and the examples that they and people are shown."""

from typing import Any

from django.db import transaction
from rest_framework import serializers as s

from aggregation.results import latest_run
from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.items import ItemPairSerializer, named_pair, names_of, pair_numbers
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.pipeline.model_checks import offered_examples
from labeling.crowd.language_models import steering
from labeling.crowd.language_models.briefing import columns_sent
from labeling.crowd.quality import examples
from labeling.models import Job, ModelWorker, Project
from labeling.projects.access import Role
from labeling.runtime.protocol import Json

MODEL = "model-workers/<int:model_id>/"


class ModelSettingsSerializer(s.ModelSerializer):
    api_key = s.CharField(
        write_only=True, required=False, allow_blank=True, help_text="It is stored encrypted, and never shown again."
    )

    class Meta:
        model = ModelWorker
        fields: tuple[str, ...] = ("api_key", *steering.SETTINGS)


class NewModelSerializer(ModelSettingsSerializer):
    start = s.BooleanField(default=True, help_text="If false, nothing is sent until start/ or try/ is called.")

    class Meta(ModelSettingsSerializer.Meta):
        fields = ("url", "model", *ModelSettingsSerializer.Meta.fields, "start")


class ModelWorkerSerializer(s.ModelSerializer):
    worker = s.CharField(source="worker.name", help_text="Its id in the exports.")
    worker_id = s.IntegerField(help_text="Its number under workers/.")
    answers = s.IntegerField(source="worker.answers")
    no_answers = s.IntegerField(source="worker.skips", help_text="HITs whose reply was invalid, cut off or refused.")
    spent = s.FloatField(help_text="In the project's currency, by the prices given.")
    columns = s.SerializerMethodField(help_text="The only ones that are sent.")

    class Meta:
        model = ModelWorker
        fields = (
            *("id", "url", "model", "state", "stop_reason", *steering.SETTINGS, "columns"),
            *("worker", "worker_id", "answers", "no_answers", "calls", "tokens", "spent"),
        )

    def get_columns(self, model: ModelWorker) -> list[str]:
        return columns_sent(model.project)


class ExampleSerializer(ItemPairSerializer):
    same = s.BooleanField()


class ExamplesSerializer(s.Serializer):
    approved = ExampleSerializer(many=True)
    offered = ExampleSerializer(many=True, help_text="Your rulings on pairs where a language model differs from you.")


@project_call("GET model-workers/", Role.OWNER, takes=PageQuery, gives=page_of(ModelWorkerSerializer))
def list_model_workers(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The project's language models."""
    return page_by_key(request, project.model_workers.select_related("worker"), limit, cursor, "pk")


@project_call("POST model-workers/", takes=NewModelSerializer, gives=ModelWorkerSerializer, status=201)
@transaction.atomic
def add_model_worker(request: CallRequest, project: Project, start: bool, **given: Any) -> ModelWorker:
    """Let a language model answer HITs.

    It is sent the shown columns whenever the project is open. With no cap given, it has one of a million tokens.
    """
    model = steering.add_model(project, **given)
    if start:
        steering.start(model)
    return model


@project_call(f"GET {MODEL}", Role.OWNER, gives=ModelWorkerSerializer)
def get_model_worker(request: CallRequest, project: Project, model_id: int) -> ModelWorker:
    """A language model, what it has used, and why it stopped if it has."""
    return one(project.model_workers.all(), pk=model_id)


@project_call(f"PATCH {MODEL}", takes=ModelSettingsSerializer, gives=ModelWorkerSerializer)
def change_model_worker(request: CallRequest, project: Project, model_id: int, **given: Any) -> ModelWorker:
    """Change a model's key, prices or caps. One that has stopped goes on after start/."""
    model = get_model_worker(request, project, model_id)
    steering.update_model(model, **given)
    return model


@project_call(f"DELETE {MODEL}")
def remove_model_worker(request: CallRequest, project: Project, model_id: int) -> None:
    """Forget a model's address and key. Its answers stay."""
    steering.remove(get_model_worker(request, project, model_id))


@project_call(f"POST {MODEL}start/", gives=ModelWorkerSerializer)
def start_model_worker(request: CallRequest, project: Project, model_id: int) -> ModelWorker:
    """Start a model, or let one that has stopped go on."""
    steering.start(model := get_model_worker(request, project, model_id))
    return model


@project_call(f"POST {MODEL}stop/", gives=ModelWorkerSerializer)
def stop_model_worker(request: CallRequest, project: Project, model_id: int) -> ModelWorker:
    """Make no more calls to a model. Its answers still count."""
    steering.stop(model := get_model_worker(request, project, model_id))
    return model


@project_call(f"POST {MODEL}try/", **QUEUED)
def try_model_worker(request: CallRequest, project: Project, model_id: int) -> Job:
    """Make one real call. The job's result has the messages, the reply, and the project's expected cost."""
    return steering.request_trial(get_model_worker(request, project, model_id))


@project_call("GET examples/", Role.OWNER, gives=ExamplesSerializer)
def get_examples(request: CallRequest, project: Project) -> Json:
    """The examples that models and workers are shown, and those on offer."""
    lists = {"approved": project.examples, "offered": offered_examples(project, latest_run(project))}
    names = names_of(project, (pair[:2] for pairs in lists.values() for pair in pairs))
    return {
        name: [named_pair(names[a], names[b]) | {"same": same} for a, b, same in pairs if a in names and b in names]
        for name, pairs in lists.items()
    }


@project_call("POST examples/", takes=ExampleSerializer, gives=ExamplesSerializer, status=201)
def approve_example(request: CallRequest, project: Project, same: bool, **pair: str) -> Json:
    """Show a pair to models and workers. Its items leave gold, audits and scores."""
    first, second = pair_numbers(project, pair)
    examples.approve_example(project, first, second, same)
    return get_examples(request, project)


@project_call("POST examples/remove/", takes=ItemPairSerializer)
def remove_example(request: CallRequest, project: Project, **pair: str) -> None:
    """Show a pair no more."""
    examples.remove_example(project, *pair_numbers(project, pair))
