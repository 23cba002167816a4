import sqlite3
from contextlib import closing

import psycopg
import pytest

import crowdlink
from crowdlink.cli import main
from labeling.tables import limits
from tests.catalogues import catalogues
from tests.harness.services import Postgres


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.process)])
def database(request, tmp_path):
    """An address, and a connection of the test's own."""
    if request.param == "sqlite":
        with closing(sqlite3.connect(tmp_path / "my shop.db", isolation_level=None)) as connection:
            yield f"sqlite:///{tmp_path}/my shop.db", filled(connection)
    else:
        request.addfinalizer((server := Postgres()).remove)
        with psycopg.connect(url := server.start().new_database("shop"), autocommit=True) as connection:
            yield url, filled(connection)


def filled(connection):
    for name, table in zip(("shop", '"De pot"'), catalogues(), strict=False):
        connection.execute(
            f"CREATE TABLE {name} ({table.columns[0]} integer, {' text, '.join(table.columns[1:])} text)"
        )
        connection.execute(f"INSERT INTO {name} VALUES {', '.join(map(repr, table.rows()))}")
    return connection


def rows(connection, query):
    return connection.execute(query).fetchall()


def test_a_table_and_a_query_are_linked_into_new_tables_and_nothing_of_the_users_changes(database, capsys):
    url, connection = database
    before = rows(connection, "SELECT * FROM shop")
    sources = [f"{url}#shop", f"""depot={url}#SELECT * FROM "De pot" WHERE cost LIKE '%.99' AND maker <> ':x'"""]

    assert main(["link", *sources, "--out", f"{url}#may"]) == 0
    assert set(rows(connection, "SELECT left_id, right_id FROM may_matches")) == catalogues()[2]
    assert main(["link", *sources, "--previous", f"{url}#may", "--out", f"{url}#june"]) == 0
    assert rows(connection, "SELECT * FROM june_changes") == []
    assert main(["link", *sources, "--out", f"{url}#may"]) == 1
    assert "'may_entities' exists" in capsys.readouterr().err

    for query in (
        "WITH gone AS (DELETE FROM shop RETURNING *) SELECT * FROM gone",
        "SELECT 1; COMMIT; DELETE FROM shop",
    ):
        with pytest.raises(crowdlink.InputError, match="The database says"):
            crowdlink.dedupe(f"{url}#{query}")
    with pytest.raises(crowdlink.InputError, match=r"nothing: The database has no such table\. It has 'De pot', "):
        crowdlink.dedupe(f"{url}#nothing")
    connection.execute("CREATE TABLE crowdlink_golden (mine text)")
    with pytest.raises(crowdlink.InputError, match="'crowdlink_golden' exists"):
        crowdlink.dedupe(f"{url}#De pot").save(url)
    assert rows(connection, "SELECT * FROM shop") == before


def test_a_later_run_goes_on_from_the_scores_in_the_database_if_they_are_whole(database, monkeypatch):
    url, connection = database
    sources = f"{url}#shop", f"{url}#De pot"
    first = crowdlink.link(*sources)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MB", 10_000)
        first.save(f"{url}#may")
    connection.execute("DELETE FROM shop WHERE sku = 1")

    changed = [crowdlink.link(*sources, previous=f"{url}#may").scores["basis/changed"].item()]
    for damage in ("DELETE FROM may_scores WHERE piece = 1", "DROP TABLE may_scores"):
        connection.execute(damage)
        changed.append(crowdlink.link(*sources, previous=f"{url}#may").scores["basis/changed"].item())

    assert changed == [1, 0, 0]


def test_a_date_that_python_lacks_is_read_as_the_database_writes_it(database):
    url, connection = database
    connection.execute("CREATE TABLE terms (id integer, until date, seen timestamp)")
    connection.execute(
        "INSERT INTO terms VALUES (1, 'infinity', '-infinity'), (2, '2026-05-01', '2026-05-01 10:30:00')"
    )

    assert crowdlink.dedupe(f"{url}#terms").resolved.select("until", "seen").rows() == [
        ("infinity", "-infinity"),
        ("2026-05-01", "2026-05-01 10:30:00"),
    ]


def test_a_table_is_named_as_in_sql_and_its_cells_come_back_as_they_were(database):
    url, connection = database
    connection.execute("""UPDATE shop SET title = '\\. "a", 5%' || title, brand = NULL WHERE sku = 1""")

    for place in ('"De pot"', "-- All of it\nSELECT* FROM shop"):
        assert crowdlink.dedupe(f"{url}#{place}").entities.height == 25
    crowdlink.dedupe(f"{url}#SHOP").save(f"{url}#100%")

    query = "SELECT title, brand FROM {} ORDER BY title"
    assert rows(connection, query.format('"100%_resolved"')) == rows(connection, query.format("shop"))


def test_what_is_not_an_address_of_ours_is_told_so(tmp_path, capsys):
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as connection:
        filled(connection)

    assert main(["dedupe", str(tmp_path / "shop.db"), "--out", str(tmp_path)]) == 1
    assert main(["dedupe", "mysql://ann:secret@localhost/shop#t", "--out", str(tmp_path)]) == 1

    errors = capsys.readouterr().err
    assert ("sqlite:///FILE#TABLE" in errors, "mysql:// cannot" in errors, "secret" in errors) == (True, True, False)


def test_a_missing_sqlite_file_is_not_made_and_a_password_is_never_shown(tmp_path, capsys):
    assert main(["dedupe", f"sqlite:///{tmp_path}/none.db#shop", "--out", str(tmp_path)]) == 1
    assert main(["dedupe", f"postgresql://ann:s3#cret@/shop?host={tmp_path}#shop", "--out", str(tmp_path)]) == 1

    errors = capsys.readouterr().err
    assert (errors.count("The database says"), "cret" in errors, list(tmp_path.iterdir())) == (2, False, [])
