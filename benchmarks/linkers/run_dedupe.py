"""dedupe with given labels and its default settings. Runs in dedupe's own environment.

Arguments: the table's name, its CSV file, the file to write entities to, and the labels (`left,right,same`).
Prints the CPU seconds.
"""

import csv
import sys
import time
from pathlib import Path

import dedupe
from dedupe.variables import String, Text

COMPARED = {
    "abt_buy": {"name": String, "description": Text},
    "chicago_ece": {"site_name": String, "address": String, "zip": String, "phone": String},
    "cora": {"author": String, "title": String, "venue": String, "year": String, "pages": String},
}


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def entities(name, rows, labels):
    records = {row["id"]: {column: row[column] or None for column in COMPARED[name]} for row in rows}
    fields = [kind(column, has_missing=not all(row[column] for row in rows)) for column, kind in COMPARED[name].items()]
    marked = {"match": [], "distinct": []}
    for label in labels:
        marked["match" if label["same"] == "true" else "distinct"].append(
            (records[label["left"]], records[label["right"]])
        )
    sources = sorted({row.get("source") for row in rows})
    tables = [{row["id"]: records[row["id"]] for row in rows if row.get("source") == source} for source in sources]
    # One process, so that its own clock counts all the work.
    linker = (dedupe.RecordLink if len(tables) == 2 else dedupe.Dedupe)(fields, num_cores=0)
    linker.prepare_training(*tables)
    linker.mark_pairs(marked)
    linker.train()
    groups = linker.join(*tables, 0.5) if len(tables) == 2 else linker.partition(*tables, 0.5)
    return {key: key for key in records} | {key: members[0] for members, _ in groups for key in members}


if __name__ == "__main__":
    table, given = rows_of(sys.argv[2]), rows_of(sys.argv[4])
    start = time.process_time()
    found = entities(sys.argv[1], table, given)
    print(time.process_time() - start)
    with Path(sys.argv[3]).open("w", newline="", encoding="utf-8") as output:
        csv.writer(output).writerows([("id", "entity"), *found.items()])
