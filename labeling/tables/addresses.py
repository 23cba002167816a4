"""Telling a database's address from a file's path."""

import re
from typing import TYPE_CHECKING

from labeling.errors import InputError

if TYPE_CHECKING:
    from labeling.tables.databases import Database


def database_at(source: object) -> "Database | None":
    address = getattr(source, "content", source)
    if not isinstance(address, str) or not (scheme := re.match(r"([a-z][a-z\d]+)(\+\w+)?://", address)):
        return None
    if scheme[1] not in ("postgres", "postgresql", "sqlite"):
        raise InputError(f"{scheme[0]} cannot be read. Give a file, or a table in postgresql:// or sqlite:///.")
    # Imported late, since SQLAlchemy takes as long to load as a small table takes to link.
    from labeling.tables.databases import Database

    return Database.at(address)


def shown_address(place: str) -> str:
    """A path as it is, and an address without its password."""
    return f"the database {database.url.database}" if (database := database_at(place)) else place
