"""What a trained model can do, and its place in a model file."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from scipy.special import expit

from labeling.maths.arrays import Floats, Pairs, Progress, no_progress
from labeling.maths.guide import Guide
from labeling.maths.items import KEY_ROLES, Items
from learning.maths.model.columns import with_columns
from learning.maths.model.file import ModelFile, read_model_file, refusing_damage, write_model_file
from learning.maths.model.migration import migrated
from learning.maths.model.reasons import Reason, reasons_of
from learning.maths.pages.scorer import PageScorer
from learning.maths.projections.scorer import ProjectionScorer
from learning.maths.records.scorer import RecordScorer
from learning.maths.scorer import Evidence, Scorer
from learning.maths.shards import Shards, in_process

FILE_KIND = "entities"
SCORERS: dict[str, type[Scorer]] = {scorer.kind: scorer for scorer in (RecordScorer, PageScorer, ProjectionScorer)}


@dataclass(frozen=True)
class Training:
    """What a model was trained on."""

    items: int
    labelled_pairs: int
    matches: int
    """Among the labelled pairs."""


@dataclass(frozen=True)
class Model:
    scorer: Scorer
    method: str
    columns: tuple[str, ...]
    training: Training
    notes: tuple[str, ...]
    key_columns: dict[str, str] = field(default_factory=dict)
    duplicate_free: tuple[str, ...] = ()
    """The sources that had no duplicates in training, and are taken to have none in a new table."""
    guide: Guide = field(default_factory=Guide)
    """The types and rules of its training, which hold in a new table too."""

    @property
    def metadata(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "scorer": self.scorer.kind,
            "columns": list(self.columns),
            "key_columns": self.key_columns,
            "duplicate_free": list(self.duplicate_free),
            **self.guide.as_json(),
            "training": asdict(self.training),
            "notes": list(self.notes),
        }

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        """The trained log-odds of `extra`, and of `only` or else the model's own candidates."""
        items = with_columns(items, self.columns)
        return self.scorer.evidence(items, extra=extra, only=only, shards=shards, progress=progress)

    def score_pairs(self, items: Items, pairs: Pairs, *, shards: Shards = in_process) -> Floats:
        """The chance that each pair is the same. The other items count too, as rivals and to tell what is rare."""
        return expit(self.evidence(items, only=pairs, shards=shards).prior.astype(float))

    def explain(self, items: Items, pairs: Pairs) -> list[list[Reason]]:
        """For each pair, what speaks most for and against it."""
        evidence = self.evidence(items, only=pairs)
        return [reasons_of(evidence.names, row) for row in self.scorer.contributions(evidence.features)]

    def to_bytes(self) -> bytes:
        settings, arrays = self.scorer.dump()
        return write_model_file(ModelFile(FILE_KIND, self.metadata | {"settings": settings}, arrays))


def load_model(source: bytes | str | Path) -> Model:
    """From a file's bytes or path."""
    file = read_model_file(source, FILE_KIND)
    with refusing_damage():
        file = migrated(file)
        saved = file.settings
        method, columns, notes = saved["method"], tuple(saved["columns"]), tuple(saved["notes"])
        if not all(isinstance(text, str) for text in (method, *columns, *notes)):
            raise TypeError("not text")
        if not 0 < len(columns) == len(set(columns)):
            raise ValueError("not a table's columns")
        scorer = SCORERS[saved["scorer"]].load(saved["settings"] | {"columns": columns}, file.arrays)
        training = Training(**{name: int(count) for name, count in saved["training"].items()})
        keys = {role: str(saved["key_columns"][role]) for role in KEY_ROLES if role in saved.get("key_columns", {})}
        free = tuple(map(str, saved.get("duplicate_free", ())))
        return Model(scorer, method, columns, training, notes, keys, free, Guide.of(saved))
