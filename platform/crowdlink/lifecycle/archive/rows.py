"""An archive's rows as new rows of this database: checked, and with their references renumbered."""

import json
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from django.db import connections
from django.db.models import Field, JSONField

from crowdlink.lifecycle.archive.layout import Part
from labeling.tables import limits

Row = dict[str, Any]
BATCH_ROWS = 2000
ENCODER = json.JSONEncoder(allow_nan=False)
# JSON may spell a byte of a cell in six, and the first release took rows past the limit.
LINE_FACTOR = 8
TEXT = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


def row_batches(archive: zipfile.ZipFile, part: Part) -> Iterator[list[Row]]:
    batch: list[Row] = []
    size = count = 0
    with archive.open(f"{part.name}.jsonl") as file:
        while line := file.readline(LINE_FACTOR * limits.ROW_BYTES):
            # Only text may make a line so long: parsed, anything else takes many times its size.
            if len(line) > limits.ROW_BYTES and len(TEXT.sub(b"", line, 4 * limits.COLUMNS)) > limits.ROW_BYTES:
                raise ValueError("a row is too long")
            batch.append(json.loads(line))
            size, count = size + len(line), count + 1
            if len(batch) == BATCH_ROWS or size > limits.BATCH_BYTES:
                limits.check_rows(count)
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


class RowMaker:
    """Turns a part's rows into values for `insert_rows`. What the archive does not hold takes its default."""

    def __init__(self, part: Part, new_ids: dict[str, dict[int, int]], item_count: int) -> None:
        self._part, self._new_ids, self._item_count = part, new_ids, item_count
        self._fields = [field for field in part.model._meta.concrete_fields if not field.primary_key]
        self._choices = {field.name: dict(field.flatchoices) for field in self._fields}
        self._carried = set(part.fields.split())
        self._connection = connections["default"]
        self.columns = [field.attname for field in self._fields]

    def values(self, row: Row, **own: Any) -> list[Any]:
        for name in self._part.item_numbers:
            self._check_numbers(row[name])
        own |= {name: self._new_ids[target][row[name]] for name, target in self._part.links.items()}
        return [own[field.attname] if field.attname in own else self._value(field, row) for field in self._fields]

    def _value(self, field: "Field[Any, Any]", row: Row) -> Any:
        value = row[field.name] if field.name in self._carried and field.name in row else field.get_default()
        if value is None:
            return None
        if isinstance(field, JSONField):
            return ENCODER.encode(value)
        if field.choices and value not in self._choices[field.name]:
            raise ValueError(f"not a choice for {field.name}")
        return field.get_db_prep_save(field.to_python(value), self._connection)

    def _check_numbers(self, numbers: Any) -> None:
        if isinstance(numbers, list):
            for part in numbers:
                self._check_numbers(part)
        elif numbers is not None and not (type(numbers) is int and 0 <= numbers < self._item_count):
            raise ValueError("not an item's number")
