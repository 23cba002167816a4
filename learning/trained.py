"""Finding a project's model files."""

import time
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from aggregation.results import is_being_compared, published_runs, required_run
from labeling.errors import ConflictError, InputError
from labeling.maths.late import IMPORTING
from labeling.models import Project, StoredFile
from labeling.runtime import storage
from learning.models import TrainedModel

if TYPE_CHECKING:
    from learning.maths.model import Model


def trained_model(project: Project, method: str = "auto", version: int | None = None) -> TrainedModel:
    """The model of the latest run, or of the run with this version. One that is being trained is waited for."""
    run = required_run(project) if version is None else published_runs(project).filter(version=version).first()
    if run is None:
        raise InputError(f"The project has no run with the version {version}.")
    deadline = time.monotonic() + settings.PATIENCE_SECONDS
    while method != "auto" and is_being_compared(run):
        if time.monotonic() >= deadline:
            raise ConflictError("The models of the papers' methods are still being trained. Try again shortly.")
        time.sleep(0.2)
    models = {model.method: model for model in run.trained_models.select_related("file")}
    if not models:
        raise ConflictError("This run has no model. " + " ".join(run.summary.get("notes", [])))
    if method not in models:
        raise InputError(f"This run has no model named {method!r}. It has: {', '.join(models)}.")
    return models[method]


def loaded_model(trained: TrainedModel) -> "Model":
    """A clustering project's model. The last few stay in memory."""
    return _loaded(trained.file, trained.file.created_at)


@lru_cache(maxsize=4)
def _loaded(file: StoredFile, written_at: datetime) -> "Model":
    """The time is part of the key, since a restored database may use a file's id again."""
    # Imported here, since it brings scikit-learn and SciPy, which slow the web server's start.
    with IMPORTING:
        from learning.maths.model import load_model

    return load_model(storage.read(file))
