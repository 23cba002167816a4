"""Splink with no labels, set up for each table as its tutorials do. Runs in Splink's own environment.

Arguments: the table's name, its CSV file, and the file to write entities to. Prints the CPU seconds.
"""

import sys
import time

import pandas as pd
import splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


def text(column):
    return cl.JaroWinklerAtThresholds(column, [0.95, 0.88, 0.75])


def code(column):
    return cl.DamerauLevenshteinAtThresholds(column, [1, 2])


def exact(column):
    return cl.ExactMatch(column).configure(term_frequency_adjustments=True)


# Comparisons, rules that find candidates, rules that are nearly always a match, and rules to train on.
FEBRL = (
    [
        *map(cl.NameComparison, ["given_name", "surname"]),
        *map(code, ["date_of_birth", "soc_sec_id", "postcode"]),
        *map(text, ["address_1", "suburb"]),
        exact("street_number"),
    ],
    [["soc_sec_id"], ["given_name"], ["surname"], ["date_of_birth"], ["postcode"]],
    [["soc_sec_id"], ["given_name", "surname", "date_of_birth"]],
    [["date_of_birth"], ["postcode"]],
)
HISTORICAL = (
    [
        cl.ForenameSurnameComparison("first_name", "surname"),
        cl.DateOfBirthComparison("dob", input_is_string=True),
        cl.PostcodeComparison("postcode_fake"),
        *map(exact, ["birth_place", "occupation"]),
    ],
    [
        ["substr(first_name, 1, 3)", "substr(surname, 1, 4)"],
        ["substr(first_name, 1, 2)", "substr(surname, 1, 2)", "substr(dob, 1, 4)"],
        *([column, "dob"] for column in ("first_name", "surname", "birth_place")),
        *([column, "substr(postcode_fake, 1, 3)"] for column in ("first_name", "surname", "dob")),
    ],
    [["first_name", "surname", "dob"], ["surname", "dob", "postcode_fake"]],
    [["first_name", "surname"], ["dob"]],
)
SET_UPS = {
    "historical_5k": HISTORICAL,
    "historical_50k": HISTORICAL,
    "people": (
        # The city and postcode follow from the street, and counting them too would join each household.
        [*map(cl.NameComparison, ["given_name", "surname"]), text("street"), *map(code, ["born", "phone"])],
        [["phone"], ["street"], ["given_name", "born"], ["surname", "born"], ["surname", "postcode"]],
        [["phone", "born"], ["given_name", "surname", "born"]],
        [["phone"], ["given_name", "born"]],
    ),
    "febrl3": FEBRL,
    "febrl4": FEBRL,
    "chicago_ece": (
        [text("site_name"), text("address"), exact("zip"), exact("phone")],
        [["phone"], ["substr(address, 1, 6)"], ["substr(site_name, 1, 10)"]],
        [["address", "phone"], ["site_name", "address"]],
        [["phone"], ["address"]],
    ),
    "cora": (
        [*map(text, ["title", "author", "venue", "pages"]), exact("year")],
        [["substr(title, 2, 10)"], ["author"], ["pages"]],
        [["title"]],
        [["title"], ["author"]],
    ),
    "fodors_zagats": (
        [text("name"), text("address"), code("phone"), exact("city")],
        [["right(phone, 4)"], ["substr(name, 1, 4)"], ["substr(address, 1, 6)"]],
        [["name", "city"], ["name", "address"]],
        [["name"], ["substr(address, 1, 6)"]],
    ),
}
THRESHOLDS = {"people": 0.99}


def entities(name, frame):
    comparisons, *rules = SET_UPS[name]
    blocking, certain, training = ([block_on(*columns) for columns in group] for group in rules)
    settings = SettingsCreator(
        link_type="link_only" if "source" in frame else "dedupe_only",
        unique_id_column_name="id",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=blocking,
    )
    database = DuckDBAPI()
    parts = [part for _, part in frame.groupby("source")] if "source" in frame else [frame]
    linker = Linker([database.register(part) for part in parts], settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match(certain, recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for rule in training:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    scored = linker.inference.predict(threshold_match_probability=0.5)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, THRESHOLDS.get(name, 0.9))
    return clusters.as_pandas_dataframe()[["id", "cluster_id"]].rename(columns={"cluster_id": "entity"})


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[2], dtype=str).drop(columns="entity")
    start = time.process_time()
    found = entities(sys.argv[1], table)
    print(time.process_time() - start)
    found.to_csv(sys.argv[3], index=False)
