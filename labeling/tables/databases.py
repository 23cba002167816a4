"""Tables in a user's own PostgreSQL or SQLite database, for the commands and Python. A server never opens one.

After the `#` of the address stands a table's name or a query. For results, it is what their names begin with.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

import polars as pl
import psycopg
import sqlalchemy as sql
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader

from labeling.errors import InputError, listed, quoted
from labeling.tables import limits
from labeling.tables.formats.frames import frame_table
from labeling.tables.table import Table
from labeling.tables.values import as_text

_QUERY = re.compile(r"(?i)\s*((select|with|values|table)[\s(*]|\(|--|/\*)")
_NAME = re.compile(r'(?:("[^"]+"|[^."]+)\.)?(.+)', re.DOTALL)
_LONGEST_NAME = 63
_PREFIX = "crowdlink"
_TIMES = ("date", "time", "timetz", "timestamp", "timestamptz", "interval")


@dataclass(frozen=True)
class Database:
    url: sql.URL
    part: str

    @classmethod
    def at(cls, address: str) -> Self:
        # A password may hold a `#`, and a query an `@`.
        login = re.match(r"postgres[\w+]*://[^/@]*@", address)
        start = login.end() if login else 0
        url, _, part = address[start:].partition("#")
        try:
            parsed = sql.make_url(address[:start] + url)
        except (sql.exc.ArgumentError, ValueError):
            raise InputError("The address must read postgresql://USER@HOST/DATABASE or sqlite:///FILE.") from None
        return cls(parsed.set(drivername="sqlite" if url.startswith("sqlite") else "postgresql+psycopg"), part.strip())

    @property
    def name(self) -> str:
        """Of the table, or for a query of the database. It holds no password."""
        if self.part and not _QUERY.match(self.part):
            return self.part
        return Path(self.url.database or "database").stem

    def read(self) -> Table:
        """In a session that cannot write, whatever the query says."""
        if not self.part:
            raise InputError("Say what to read after the address, as in …/shop#customers or …/shop#SELECT … .")
        with self._connection(writing=False) as connection:
            if _QUERY.match(self.part):
                result = connection.execution_options(no_parameters=True).exec_driver_sql(self.part)
            else:
                schema, name = self._found(connection)
                result = connection.execute(sql.select(sql.text("*")).select_from(sql.table(name, schema=schema)))
            names, parts, count = list(result.keys()), [], 0
            if len(set(names)) < len(names):
                raise InputError(f"The query gives two columns one name. It has {listed(names)}.")
            for rows in result.partitions(limits.BATCH_ROWS):
                limits.check_rows(count := count + len(rows), len(names))
                columns = (list(map(as_text, column)) for column in zip(*rows, strict=True))
                parts.append(pl.DataFrame(dict(zip(names, columns, strict=True))))
        return frame_table(pl.concat(parts) if parts else pl.DataFrame(schema=dict.fromkeys(names, pl.String)))

    def read_bytes(self) -> bytes:
        """The file that was written as this table."""
        schema, name = self._place(self.part)
        table = sql.table(name, sql.column("piece"), sql.column("bytes"), schema=schema)
        with self._connection(writing=False) as connection:
            pieces = connection.scalars(sql.select(table.c.bytes).order_by(table.c.piece))
            return b"".join(piece or b"" for piece in pieces)

    def result(self, table: str) -> "Database":
        return Database(self.url, f"{self.part or _PREFIX}_{table}".replace("-", "_"))

    def exists(self) -> bool:
        if self.url.drivername == "sqlite" and not Path(self.url.database or "").is_file():
            return False
        with self._connection(writing=False) as connection:
            schema, name = self._place(self.part)
            return sql.inspect(connection).has_table(name, schema)

    def check_new(self) -> None:
        if len(self._place(self.part)[1].encode()) > _LONGEST_NAME:
            raise InputError(f"The table's name {quoted(self.part)} would be too long. Put less after the #.")
        if self.exists():
            raise InputError(f"The table {quoted(self.part)} exists. Results go to new tables: choose another #NAME.")

    def write(self, tables: Mapping[str, pl.DataFrame], files: Mapping[str, memoryview]) -> list[str]:
        """All of them or none, and never over a table that is there. Each file is a table too. Returns their names."""
        tables = {**tables, **{name: _as_pieces(content) for name, content in files.items()}}
        for name in tables:
            self.result(name).check_new()
        with self._connection(writing=True) as connection:
            for name, frame in tables.items():
                schema, name = self._place(self.result(name).part)
                columns = (sql.Column(column, _type_of(dtype)) for column, dtype in frame.schema.items())
                table = sql.Table(name, sql.MetaData(), *columns, schema=schema)
                table.create(connection)
                for batch in frame.with_columns(pl.col(pl.String).replace("", None)).iter_slices(limits.BATCH_ROWS):
                    _insert(connection, table, batch)
            connection.commit()
        return [self.result(name).part for name in tables]

    @staticmethod
    def _place(table: str) -> tuple[str | None, str]:
        """The schema and the name. Either may stand in quotes, as in SQL."""
        schema, name = found.groups("") if (found := _NAME.fullmatch(table)) else ("", "")
        return schema.strip('"') or None, name.strip('"')

    def _found(self, connection: sql.Connection) -> tuple[str | None, str]:
        """The table as it is spelled, or else in lower case, as PostgreSQL would read its name."""
        inspector, (schema, name) = sql.inspect(connection), self._place(self.part)
        for place in ((schema, name), (schema and schema.lower(), name.lower())):
            if inspector.has_table(place[1], place[0]):
                return place
        there = sorted([*inspector.get_table_names(schema), *inspector.get_view_names(schema)])
        raise InputError("The database has no such table." + (f" It has {listed(there)}." if there else ""))

    @contextmanager
    def _connection(self, *, writing: bool) -> Iterator[sql.Connection]:
        url, is_sqlite = self.url, self.url.drivername == "sqlite"
        if is_sqlite:
            file = Path(url.database or "").resolve().as_uri()
            url = url.set(database=file, query={"uri": "true", "mode": "rwc" if writing else "ro"})
        try:
            with sql.create_engine(url, poolclass=sql.NullPool).connect() as connection:
                if is_sqlite:
                    # Python's driver would leave CREATE TABLE outside the transaction.
                    connection.exec_driver_sql("BEGIN")
                elif not writing:
                    # A cursor on the server also holds the query to one statement, so it cannot end the transaction.
                    connection.execution_options(postgresql_readonly=True, stream_results=True)
                    for kind in _TIMES:
                        _driver(connection).adapters.register_loader(kind, _TimeOrText)
                yield connection
        except (sql.exc.SQLAlchemyError, psycopg.Error) as error:
            cause = str(getattr(error, "orig", None) or error).partition("\n")[0]
            raise InputError(f"The database says: {cause.rstrip('.')}.") from None


def _as_pieces(content: memoryview) -> pl.DataFrame:
    """A database limits the size of one cell."""
    pieces = [bytes(content[start : start + limits.MB]) for start in range(0, len(content), limits.MB)]
    return pl.DataFrame({"bytes": pieces}).with_row_index("piece")


class _TimeOrText(Loader):
    """PostgreSQL has times that Python lacks, such as the `infinity` that ends a contract which still runs."""

    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        self._usual = cast(type[Loader], psycopg.adapters.get_loader(oid, self.format))(oid, context)

    def load(self, data: Buffer) -> object:
        try:
            return self._usual.load(data)
        except (psycopg.DataError, NotImplementedError):
            return bytes(data).decode()


def _driver(connection: sql.Connection) -> psycopg.Connection:
    return cast(psycopg.Connection, connection.connection.driver_connection)


def _insert(connection: sql.Connection, table: sql.Table, rows: pl.DataFrame) -> None:
    """In PostgreSQL by COPY, which is many times faster."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(str(table.insert().compile(connection)), rows.rows())
        return
    if pl.Binary in rows.dtypes:
        connection.execute(table.insert(), rows.to_dicts())
        return
    # The dialect doubles each % of a name, for the driver to halve again where there are parameters.
    name = connection.dialect.identifier_preparer.format_table(table).replace("%%", "%")
    with _driver(connection).cursor() as cursor, cursor.copy(f"COPY {name} FROM STDIN (FORMAT csv)") as copy:
        copy.write(rows.write_csv(include_header=False))


def _type_of(dtype: pl.DataType) -> type[sql.types.TypeEngine]:
    if dtype.is_numeric():
        return sql.BigInteger if dtype.is_integer() else sql.Double
    return sql.Boolean if dtype == pl.Boolean else sql.LargeBinary if dtype == pl.Binary else sql.Text
