"""Telling a database's address from a file's path."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from labeling.tables.databases import Database


def database_at(source: object) -> "Database | None":
    address = getattr(source, "content", source)
    if not isinstance(address, str) or not re.match(r"(postgres|postgresql|sqlite)(\+\w+)?://", address):
        return None
    # Imported late, since SQLAlchemy takes as long to load as a small table takes to link.
    from labeling.tables.databases import Database

    return Database.at(address)


def shown_address(place: str) -> str:
    """A path as it is, and an address without its password."""
    return f"the database {database.url.database}" if (database := database_at(place)) else place
