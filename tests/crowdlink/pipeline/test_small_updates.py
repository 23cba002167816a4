"""A few more rows in a large project: what is reused must give what working it all out again would."""

import polars as pl
import pytest

from aggregation import publishing
from aggregation.models import Entity
from aggregation.results import latest_run
from benchmarks.people import people
from crowdlink.lifecycle.archive import request_archive_import, stream_archive
from labeling.models import Item
from labeling.projects.frames import items
from labeling.runtime import storage
from learning import inputs
from tests.crowdlink.api.caller import settle
from tests.crowdlink.api.linked import Linked

pytestmark = pytest.mark.django_db

TABLE = people(212, seed=5).drop("entity")


@pytest.fixture
def linked(monkeypatch):
    monkeypatch.setattr(publishing, "DIGESTED_FROM", 10)
    monkeypatch.setattr(publishing, "RUNS_KEPT", 3)
    monkeypatch.setattr(items, "COPIED_FROM", 50)
    linked = Linked()
    linked.upload(TABLE.head(200))
    linked.run()
    return linked


def groups(run):
    names = dict(Item.visible(run.project).values_list("number", "external_id"))
    return {entity.key: {names[number] for number in entity.items} for entity in run.entities.all()}


def exported(linked):
    return {key: set(ids) for key, ids in linked.table("entities").group_by("entity").agg("id").iter_rows()}


def test_later_runs_write_only_the_entities_that_changed(linked):
    first = dict(Entity.objects.values_list("key", "pk"))

    for start in (200, 204, 208):
        linked.upload(TABLE.slice(start, 4))
    linked.upload(TABLE.slice(3).with_columns(pl.col("city").replace(TABLE["city"][9], "Zwolle")), mode="sync")

    run = latest_run(linked.project)
    assert run.version == 5
    assert groups(run) == exported(linked)
    assert Entity.objects.count() == run.entities.count()
    assert all(first.get(key, pk) == pk for key, pk in run.entities.values_list("key", "pk"))
    assert run.entities.filter(search_text__contains="zwolle").exists()


def test_the_process_that_made_the_last_run_goes_on_from_its_scores_without_reading_them(linked, monkeypatch):
    read = []
    monkeypatch.setattr(inputs, "read_arrays", read.append)

    linked.upload(TABLE.slice(200))

    assert not read
    assert inputs.Inputs(linked.project).workflow.evidence.basis["changed"] == 12


def test_an_archive_has_the_entities_that_an_earlier_run_holds(linked):
    linked.upload(TABLE.slice(200))

    copy = request_archive_import(linked.api.user, b"".join(stream_archive(linked.project))).project
    settle()
    copy.refresh_from_db()

    assert latest_run(linked.project).holder
    assert groups(latest_run(copy)) == exported(linked)


def test_the_copy_of_the_items_follows_additions_and_edits(linked):
    linked.upload(TABLE.slice(200).with_columns(note=pl.lit("late")))
    notes = [""] * 200 + ["late"] * 12
    assert storage.kept_files(linked.project, items.COPY).exists()
    assert items.item_table(linked.project).cells.equals(TABLE.with_columns(note=pl.Series(notes)))

    linked.send("PATCH", "items/", 202, id="7", cells={"note": "early"})

    assert items.item_table(linked.project).cells.filter(id="7")["note"].item() == "early"


def test_edits_and_removals_are_laid_over_the_copy_until_there_are_many(linked):
    def stored():
        rows = Item.visible(linked.project).order_by("number")
        return [tuple(item.data.get(name, "") for name in TABLE.columns) for item in rows]

    copy = storage.kept_files(linked.project, items.COPY).get()
    mended = TABLE[3:200].with_columns(pl.col("street").replace(TABLE["street"][20], TABLE["street"][20].upper()))

    linked.upload(mended.with_columns(pl.col("city").replace(TABLE["city"][9], "Zwolle")), mode="sync")
    linked.upload(TABLE.head(2), mode="update")

    assert storage.kept_files(linked.project, items.COPY).get() == copy
    assert items.item_table(linked.project).cells.rows() == stored()

    linked.upload(TABLE.head(200).with_columns(pl.col("surname").str.to_uppercase()), mode="update")

    assert storage.kept_files(linked.project, items.COPY).get() != copy
    assert not storage.kept_files(linked.project, items.EDITS).exists()
    assert items.item_table(linked.project).cells.rows() == stored()


def test_erasing_leaves_the_item_in_no_copy_and_no_held_entity(linked):
    linked.upload(TABLE.slice(200))
    phone = TABLE.filter(pl.col("phone").is_unique()).row(0, named=True)

    linked.send("DELETE", f"items/?id={phone['id']}", 204)

    copies = [storage.read_frame(file) for file in linked.project.files.filter(holds=items.COPY)]
    assert [phone["phone"] in copy["cell phone"] for copy in copies] == [False]
    assert not Entity.objects.filter(search_text__contains=phone["phone"]).exists()
    assert groups(latest_run(linked.project)) == exported(linked)
