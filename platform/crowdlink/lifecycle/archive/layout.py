"""What an archive holds. Fields are listed by name, so that a new one, which may be a secret, stays behind."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.models import Model
from polars.exceptions import PolarsError

from aggregation.models import Decision, DoubtfulPair, Entity, QueryRanking, Run, RunTable
from labeling.errors import InputError
from labeling.models import Assignment, Audit, Hit, Item, ItemReport, StoredFile, Worker
from labeling.tables import limits
from learning.models import Round, TrainedModel

FORMAT = "crowdlink-project"
VERSION = 2
MANIFEST = "project.json"
INPUT_FILES = ("gold", "answers", "pairs", "scores")

SETTINGS = """name kind design question instructions hit_size hits_per_item workers_per_hit first_order budget
    target_quality train_after duplicate_free_sources golden_rules seed consent hits_per_worker gold_every pass_mark
    auto_pause rate currency prefer column_types apart_if_different same_if_equal recruiter id_parameter
    workers_per_address pay_open_link covered_hits""".split()  # noqa: SIM905
STATE = """state columns item_count planned_items planned_answers planning_done closed revision launched_at
    finished_at settled_items gone_count edition origins tutorial_hits qualification_hits gold_hits examples""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Part:
    """One table, in `NAME.jsonl`. Each row has its `id` on the server that wrote it, for other rows to refer to."""

    name: str
    model: type[Model]
    fields: str
    links: dict[str, str] = field(default_factory=dict)
    """The columns that refer to another part, and that part."""
    item_numbers: tuple[str, ...] = ()
    since: int = 1
    """The first format that has it."""

    @property
    def of_run(self) -> bool:
        return "run_id" in self.links


RUN = {"run_id": "runs"}
# A part comes after those that it refers to.
PARTS = (
    Part("items", Item, "number external_id block data origin gone edition overrules", item_numbers=("number",)),
    Part(
        "workers",
        Worker,
        "name simulated skips joined_at answered_at finished_at consented qualified paused pause_reason trusted flags "
        "screen_at earned priced withheld audit requester is_model",
    ),
    Part("hits", Hit, "step purpose audience audit items truth slots skips set_aside", item_numbers=("items", "truth")),
    Part(
        "assignments",
        Assignment,
        "status seat shown answer credited leased_at expires_at answered_at",
        {"hit_id": "hits", "worker_id": "workers"},
        ("shown",),
    ),
    Part("reports", ItemReport, "item reason created_at", {"worker_id": "workers"}, ("item",)),
    Part("decisions", Decision, "action groups revision created_at undone_at", item_numbers=("groups",)),
    Part("rounds", Round, "answers new_slots estimated_quality quality created_at"),
    Part("audits", Audit, "number state error run about hit_count sample result created_at finished_at", since=2),
    Part("files", StoredFile, "role name size created_at"),
    Part("runs", Run, "answers revision summary report published_at"),
    Part("tables", RunTable, "name", RUN | {"file_id": "files"}),
    Part("models", TrainedModel, "method metrics", RUN | {"file_id": "files"}),
    Part("entities", Entity, "key items size confidence name search_text votes", RUN, ("items",)),
    Part("doubts", DoubtfulPair, "left right probability votes contradiction", RUN, ("left", "right")),
    Part("rankings", QueryRanking, "query items scores confidence votes", RUN, ("items",)),
)

_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, EOFError),
    *(zipfile.BadZipFile, zlib.error, ValidationError, IntegrityError, DataError, PolarsError),
)


@contextmanager
def refusing_damage(where: str = "") -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"This is not a Crowdlink project archive, or it is damaged{where}.") from error


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    with archive.open(MANIFEST) as file:
        manifest = json.loads(file.read(limits.MB))
    if manifest["format"] != FORMAT:
        raise ValueError("another format")
    if manifest["version"] > VERSION:
        raise InputError("The archive was made by a newer Crowdlink. Upgrade this server to import it.")
    return manifest
