"""dedupe with true labels on 150 pairs of its own choice, and the best of six thresholds. Runs in its own environment.

Arguments: the table's name, its CSV file, and the file to write entities to.
Prints the CPU seconds, without those spent on choosing the pairs.
"""

import csv
import random
import sys
import time
from collections import Counter
from pathlib import Path

import dedupe
import numpy as np
from dedupe.variables import ShortString, String, Text

ROUNDS, LABELS_A_ROUND = 15, 10
THRESHOLDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)
COMPARED = {
    "abt_buy": {String: "name", Text: "description"},
    "amazon_google": {String: "title,manufacturer", ShortString: "price"},
    "walmart_amazon": {String: "title", ShortString: "modelno,brand"},
    "chicago_ece": {String: "site_name,address", ShortString: "zip,phone"},
    "cora": {String: "author,title,venue", ShortString: "year,pages"},
    "fodors_zagats": {String: "name,address", ShortString: "city,phone"},
    "febrl3": {String: "address_1", ShortString: "given_name,surname,suburb,postcode,date_of_birth,soc_sec_id"},
    "fake_1000": {String: "email", ShortString: "first_name,surname,dob,city"},
    "historical_5k": {String: "full_name", ShortString: "dob,birth_place,postcode_fake,occupation"},
    "musicbrainz_5k": {String: "title,artist,album", ShortString: "number,year"},
    "shopee_4k": {String: "title", Text: "title"},
    "imdb_tmdb": {String: "title,name", ShortString: "episodeNumber,seasonNumber"},
    "imdb_dbpedia_5k": {String: "title,actor name,director name", ShortString: "year"},
    "transactions_4k": {String: "memo", ShortString: "transaction_date,amount"},
}


def label(linker):
    for _ in range(ROUNDS):
        marked = {"match": [], "distinct": []}
        for _ in range(LABELS_A_ROUND):
            one, other = linker.uncertain_pairs().pop()
            marked["match" if one["entity"] == other["entity"] else "distinct"].append((one, other))
        linker.mark_pairs(marked)


def f1(rows, entities):
    def pairs(labels):
        return sum(size * (size - 1) for size in Counter(labels).values())

    true, found = [row["entity"] for row in rows], [entities[row["id"]] for row in rows]
    return 2 * pairs(zip(true, found, strict=True)) / (pairs(true) + pairs(found))


def main(name, table_path, entities_path):
    random.seed(0)
    np.random.seed(0)
    with Path(table_path).open(newline="", encoding="utf-8") as file:
        rows = [{column: cell or None for column, cell in row.items()} for row in csv.DictReader(file)]
    fields = [
        kind(column, has_missing=not all(row[column] for row in rows))
        for kind, columns in COMPARED[name].items()
        for column in columns.split(",")
    ]
    sources = sorted({row.get("source") for row in rows})
    is_link = len(sources) == 2
    parts = [[row for row in rows if row["source"] == source] for source in sources] if is_link else [rows]
    tables = [{row["id"]: row for row in part} for part in parts]

    start = time.process_time()
    # One process, so that its own clock counts all the work.
    linker = (dedupe.RecordLink if is_link else dedupe.Dedupe)(fields, num_cores=0)
    linker.prepare_training(*tables)
    prepared = time.process_time()
    label(linker)
    labelled = time.process_time()
    linker.train()
    scores = np.array(linker.score(linker.pairs(*tables)))
    print(time.process_time() - labelled + prepared - start)

    grouped, alone = linker.one_to_one if is_link else linker.cluster, {row["id"]: row["id"] for row in rows}
    tried = (alone | {key: keys[0] for keys, _ in grouped(scores.copy(), at) for key in keys} for at in THRESHOLDS)
    with Path(entities_path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "entity"), *max(tried, key=lambda found: f1(rows, found)).items()])


if __name__ == "__main__":
    main(*sys.argv[1:])
