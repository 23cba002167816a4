"""The answers that `--ask` keeps, in a later run."""

import polars as pl
import pytest

import crowdlink
from crowdlink.analysis.asked import ASKED, as_asked, write_asked
from crowdlink.analysis.sources import read_sources
from crowdlink.cli import main
from tests.catalogues import catalogues


def say_same(shop, path):
    """That the first two rows are the same, which their content denies."""
    answers = pl.DataFrame({"hit": "7", "item": ["1", "2"], "group": "1"})
    write_asked(as_asked(read_sources({"a": shop}, {}), answers, ASKED.to_frame()), path)


def answered_titles(results):
    titles = dict(results.resolved.select(pl.nth(0), "title").rows())
    return [titles[item] for item in results.answers["item"]]


@pytest.mark.parametrize("dropped", [[], ["sku"]], ids=["by id", "by content"])
def test_they_find_their_rows_in_another_order(tmp_path, dropped):
    shop = catalogues()[0].drop(dropped)
    say_same(shop, tmp_path / "asked.csv")

    assert (
        answered_titles(crowdlink.dedupe(shop.reverse(), asked=tmp_path / "asked.csv")) == shop["title"][:2].to_list()
    )


def test_they_lapse_for_a_row_that_has_become_another_thing_and_stay_in_the_file(tmp_path):
    shop = catalogues()[0]
    say_same(shop, tmp_path / "asked.csv")
    shop[0, "title"], shop[1, "title"] = "Zenith QQ-1 tent", shop["title"][1].upper()

    assert answered_titles(crowdlink.dedupe(shop, asked=tmp_path / "asked.csv")) == [shop["title"][1]]
    assert pl.read_csv(tmp_path / "asked.csv").height == 2


def test_they_follow_from_the_previous_folder_and_never_count_twice(tmp_path):
    shop, (file, may, june) = catalogues()[0], (str(tmp_path / name) for name in ("shop.csv", "may", "june"))
    shop.write_csv(file)
    say_same(shop, tmp_path / "may" / "asked.csv")
    assert main(["dedupe", file, "--out", may]) == 0

    assert main(["dedupe", file, "--previous", may, "--answers", f"{may}/answers.csv", "--out", june]) == 0

    assert pl.read_csv(f"{june}/answers.csv").height == pl.read_csv(f"{june}/asked.csv").height == 2


def test_in_python_they_pass_from_results_to_the_next_run(tmp_path):
    shop = catalogues()[0]
    say_same(shop, tmp_path / "mine.csv")
    first = crowdlink.dedupe(shop, asked=tmp_path / "mine.csv")

    crowdlink.dedupe(shop, previous=first).save(tmp_path / "second", "parquet")

    assert answered_titles(crowdlink.dedupe(shop, previous=tmp_path / "second")) == shop["title"][:2].to_list()
