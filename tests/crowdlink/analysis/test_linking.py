import polars as pl
import pytest

import crowdlink
from crowdlink.cli import main
from tests.catalogues import catalogues


def read(path):
    return pl.read_csv(path, infer_schema=False)


def pairs(results):
    return set(results.matches.select("left_id", "right_id").iter_rows())


def entities(results):
    return dict(results.entities.select("id", "entity").iter_rows())


def test_two_files_with_the_same_ids_and_other_columns_are_linked_by_one_command(tmp_path, capsys):
    shop, depot, truth = catalogues()
    shop.write_csv(tmp_path / "shop.csv")
    depot.write_csv(tmp_path / "export.csv")

    assert main(["link", str(tmp_path / "shop.csv"), f"depot={tmp_path / 'export.csv'}", "--out", str(tmp_path)]) == 0

    matches = read(tmp_path / "matches.csv")
    assert matches.columns[:5] == ["left_source", "left_id", "right_source", "right_id", "probability"]
    assert set(matches.select("left_id", "right_id").iter_rows()) == truth
    assert matches.select("left_source", "right_source").unique().rows() == [("shop", "depot")]
    assert matches["right_product_name"].equals(matches["right_id"].replace(depot["product_no"], depot["product_name"]))
    assert read(tmp_path / "unmatched.csv")["source"].to_list() == ["shop"] * 5 + ["depot"] * 5
    assert read(tmp_path / "entities.csv")["id"].to_list() == [*shop["sku"], *depot["product_no"]]
    assert "'product_name' as 'title'" in capsys.readouterr().out


def test_a_file_with_no_ids_gets_no_invented_ones_in_the_others_column():
    shop, depot, truth = catalogues()

    results = crowdlink.link(shop.drop("sku"), depot)

    assert pairs(results) == truth
    assert results.resolved.filter(source="a")["product_no"].unique().to_list() == [""]


@pytest.mark.parametrize("told", [["x", "y"], ["y", "a=x"], {"a": "x", "b": "y"}])
def test_each_source_has_its_own_id_column(told):
    shop, depot, truth = catalogues()

    assert pairs(crowdlink.link(shop.rename({"sku": "x"}), depot.rename({"product_no": "y"}), id_column=told)) == truth


def test_a_proposed_correspondence_can_be_corrected():
    shop, depot, _ = catalogues()

    notes = " ".join(crowdlink.link(shop, depot, same_columns={"maker": "title"}, content_columns=["cost"]).notes)

    assert "'maker' as 'brand'" not in notes
    assert "'cost' as" not in notes


def test_article_numbers_that_both_lists_share_count_as_content():
    shop, _, _ = catalogues()
    shop = shop.with_columns(sku="K" + pl.col("sku"))

    assert "are the same in both" in " ".join(crowdlink.link(shop, shop.reverse()).notes)


def test_answers_name_items_by_source_and_id():
    shop, depot, truth = catalogues()
    left, right = min(truth)
    vote = {"left": left, "left_source": "a", "right": right, "right_source": "b", "same": "no"}
    answers = pl.DataFrame(vote | {"worker": f"w{n}"} for n in range(9))

    assert (left, right) not in pairs(crowdlink.link(shop, depot, answers=answers))
    with pytest.raises(crowdlink.InputError, match=r"several sources have the id .* 'left_source'"):
        crowdlink.link(shop, depot, answers=answers.drop("left_source"))
    with pytest.raises(crowdlink.InputError, match="no item of 'c' has the id"):
        crowdlink.link(shop, depot, answers=answers.with_columns(right_source=pl.lit("c")))


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_entities_keep_their_ids_from_the_previous_folder(tmp_path, format):
    shop, depot, _ = catalogues()
    first = crowdlink.link({"shop": shop.slice(1), "depot": depot})
    first.save(tmp_path, format)
    edited = shop.with_columns(pl.col("price").replace(shop["price"][1], "1")).head(-1).reverse()

    second = crowdlink.link({"shop-may": edited, "depot": depot}, previous=tmp_path)

    before, now = (dict(r.entities.filter(pl.col("source") != "depot")["id", "entity"].rows()) for r in (first, second))
    assert {id_: now[id_] for id_ in before if id_ in now} == {id_: before[id_] for id_ in now if id_ in before}
    expected = {(now["1"], "changed"), (now["2"], "changed"), (before["25"], "gone")}
    assert set(second.changes.select("entity", "change").iter_rows()) == expected


def test_rows_with_no_ids_are_known_again_by_their_content():
    shop = catalogues()[0].drop("sku")
    first = crowdlink.dedupe(shop)

    second = crowdlink.dedupe(shop.reverse(), previous=first)

    assert second.resolved.reverse()["entity"].equals(first.resolved["entity"])
    assert second.changes.is_empty()


def test_a_row_that_comes_back_has_its_entity_again(tmp_path):
    shop = catalogues()[0]
    first = crowdlink.dedupe(shop)
    crowdlink.dedupe(shop.slice(3), previous=first).save(tmp_path)

    assert entities(crowdlink.dedupe(shop, previous=tmp_path)) == entities(first)


def test_answers_about_rows_that_are_gone_do_not_stop_the_next_run():
    shop = catalogues()[0]
    answers = pl.DataFrame({"worker": "w", "left": ["1", "3"], "right": ["2", "4"], "same": False})

    results = crowdlink.dedupe(shop.slice(1), answers, previous=crowdlink.dedupe(shop, answers))

    assert "Rows about items that are gone were left out: 1." in results.notes


def test_an_input_is_never_overwritten(tmp_path, capsys):
    catalogues()[0].write_csv(tmp_path / "matches.csv")

    assert main(["dedupe", str(tmp_path / "matches.csv"), "--out", str(tmp_path)]) == 1
    assert "would be overwritten" in capsys.readouterr().err


@pytest.mark.parametrize("damage", [None, b"", b"PK\x03\x04 cut short"])
def test_a_later_run_goes_on_from_the_scores_in_the_previous_folder_if_they_are_whole(tmp_path, damage):
    shop, depot, truth = catalogues()
    crowdlink.link(shop.slice(1), depot).save(tmp_path)
    if damage is not None:
        (tmp_path / "scores.npz").write_bytes(damage)

    results = crowdlink.link(shop, depot, previous=tmp_path)

    assert pairs(results) == truth
    assert results.scores["basis/changed"] == (damage is None)
