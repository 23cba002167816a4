"""dedupe with true labels on 200 pairs of its own choice. Runs in its own environment.

Arguments: the table's name, its CSV file, and the files to write entities and the labelled pairs to.
Prints the CPU seconds, without those spent on choosing the pairs.
"""

import csv
import sys
import time
from pathlib import Path

import dedupe
from dedupe.variables import String, Text

ROUNDS, LABELS_A_ROUND = 40, 5
COMPARED = {
    "abt_buy": {"name": String, "description": Text},
    "chicago_ece": {"site_name": String, "address": String, "zip": String, "phone": String},
    "cora": {"author": String, "title": String, "venue": String, "year": String, "pages": String},
}


def label(linker):
    asked = []
    for _ in range(ROUNDS):
        marked = {"match": [], "distinct": []}
        for _ in range(LABELS_A_ROUND):
            one, other = linker.uncertain_pairs().pop()
            marked["match" if one["entity"] == other["entity"] else "distinct"].append((one, other))
            asked.append((one["id"], other["id"]))
        linker.mark_pairs(marked)
    return asked


def write(path, header, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def main(name, table_path, entities_path, pairs_path):
    with Path(table_path).open(newline="", encoding="utf-8") as file:
        rows = [{column: cell or None for column, cell in row.items()} for row in csv.DictReader(file)]
    fields = [kind(column, has_missing=not all(row[column] for row in rows)) for column, kind in COMPARED[name].items()]
    sources = sorted({row.get("source") for row in rows})
    tables = [{row["id"]: row for row in rows if row.get("source") == source} for source in sources]

    start = time.process_time()
    # One process, so that its own clock counts all the work.
    linker = (dedupe.RecordLink if len(tables) == 2 else dedupe.Dedupe)(fields, num_cores=0)
    linker.prepare_training(*tables)
    prepared = time.process_time()
    asked = label(linker)
    labelled = time.process_time()
    linker.train()
    # A one-to-one join needs no threshold, and at the default of 0.5 it finds few of the matches.
    groups = linker.join(*tables, 0.0) if len(tables) == 2 else linker.partition(*tables, 0.5)
    print(time.process_time() - labelled + prepared - start)

    entities = {row["id"]: row["id"] for row in rows} | {key: keys[0] for keys, _ in groups for key in keys}
    write(entities_path, ("id", "entity"), entities.items())
    write(pairs_path, ("left", "right"), asked)


if __name__ == "__main__":
    main(*sys.argv[1:])
