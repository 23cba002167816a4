import csv
import io
from datetime import timedelta

import pytest
from django.db.models import F

from crowdlink.exports.downloads import table_response
from labeling.errors import ConflictError, InputError
from labeling.models import Assignment
from labeling.tables.writers import FORMATS
from tests.factories import answer, ask, make_open_project, make_project, make_worker
from tests.uploads import download, exported, imported

pytestmark = pytest.mark.django_db

AWKWARD = [["007", "王小明"], ["=1+1", "محمد\nعلي"], ["-5", '@"Zoë", +1'], ["x", "<r><t>rich</t></r>"]]


def answered(**settings):
    project = make_open_project(hits=2, size=3, **settings)
    for name in ("ann", "=bob"):
        worker = make_worker(project, name)
        answer(worker)
        answer(worker)
    return project


def test_each_answer_is_exported_once_at_an_overlap_above_one_with_the_requesters_ids():
    project = answered()
    Assignment.objects.update(answered_at=F("leased_at") + timedelta(seconds=2.5))
    first = Assignment.objects.order_by("pk").first()

    rows = exported(project, "answers")

    assert rows.height == 3 * Assignment.objects.count() == 12
    assert rows.select("worker", "hit", "item").n_unique() == 12
    assert rows.head(3).rows() == [
        ("ann", str(first.hit_id), f"r{number}", str(place), "group", str(place), "counted", "2.5", "0", "0", "0")
        for place, number in enumerate(first.shown, 1)
    ]


def test_a_lease_is_no_answer_and_an_empty_export_still_has_its_header():
    project = make_open_project()
    ask(make_worker(project))

    assert (
        download(project, "answers") == b"worker,hit,item,group,step,shown,status,seconds,simulated,trusted,is_model\n"
    )


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kind", ["clustering", "rank5", "rank10"])
def test_an_export_imported_into_a_new_project_exports_the_same(kind, format):
    project = answered(kind=kind)
    Assignment.objects.filter(pk=Assignment.objects.first().pk).update(status="late")
    copy = make_project(kind=kind)

    imported(copy, download(project, "items", format))
    imported(copy, download(project, "answers", format), "answers")

    for table in ("items", "answers"):
        assert download(copy, table) == download(project, table)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_parses_back_with_other_scripts_and_formulas_unchanged(format):
    project = make_project()
    content = io.StringIO()
    csv.writer(content).writerows([["id", "name"], *AWKWARD])
    imported(project, content.getvalue())

    assert [list(row) for row in exported(project, "items", format).rows()] == AWKWARD


def test_a_table_with_no_id_column_gains_the_row_numbers():
    project = make_project()
    imported(project, "name\nAda\nBo\n")

    assert download(project, "items") == b"id,name\n1,Ada\n2,Bo\n"


def test_a_download_is_named_after_the_project():
    response = table_response(make_open_project(name='Zoë "x"\r\n'), "items", "jsonl")

    assert response["Content-Disposition"] == 'attachment; filename="zoe-x-items.jsonl"'
    assert response["Content-Type"] == "application/x-ndjson"


@pytest.mark.parametrize(
    ("name", "format", "error", "message"),
    [
        ("entities", "csv", ConflictError, "no results yet"),
        ("resolved", "csv", ConflictError, "no results yet"),
        ("rankings", "csv", ConflictError, "no table of rankings"),
        ("secrets", "csv", InputError, "no table 'secrets'"),
        ("answers", "doc", InputError, "no format 'doc'"),
    ],
)
def test_a_download_is_refused_before_it_starts(name, format, error, message):
    with pytest.raises(error, match=message):
        table_response(make_open_project(), name, format)
