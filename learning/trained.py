"""Finding a project's model files."""

from aggregation.results import published_runs, required_run
from labeling.errors import ConflictError, InputError
from labeling.models import Project
from learning.models import TrainedModel


def trained_model(project: Project, method: str = "auto", version: int | None = None) -> TrainedModel:
    """The model of the latest run, or of the run with this version."""
    run = (
        required_run(project) if version is None else published_runs(project).filter(version=version).first()
    )
    if run is None:
        raise InputError(f"The project has no run with the version {version}.")
    models = {model.method: model for model in run.trained_models.select_related("file")}
    if not models:
        raise ConflictError("This run has no model. " + " ".join(run.summary.get("notes", [])))
    if method not in models:
        raise InputError(f"This run has no model named {method!r}. It has: {', '.join(models)}.")
    return models[method]
