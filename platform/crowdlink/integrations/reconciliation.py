"""The messages of the Reconciliation Service API 0.2: https://reconciliation-api.github.io/specs/0.2/"""

from typing import Any

from crowdlink.integrations.directories import Candidate, Directory, Listing, Question
from labeling.errors import InputError, quoted
from labeling.runtime.protocol import Json, Refusal, is_text
from labeling.tables.table import column_key
from learning.matching import MOST_CANDIDATES

BATCH_SIZE = 25
USUAL_LIMIT, SUGGESTIONS, MOST_EXTENDED = 5, 10, 1000
NAME_LENGTH = 200


def manifest(directory: Directory, name: str, service_url: str, identifier_space: str) -> Json:
    def at(path: str) -> Json:
        return {"service_url": service_url, "service_path": path}

    preview = service_url + "preview?id={{id}}"
    return {
        "versions": ["0.1", "0.2"],
        "name": name,
        "identifierSpace": identifier_space,
        "schemaSpace": "https://schema.org/Thing",
        "defaultTypes": [_named(directory.type)],
        "view": {"url": preview},
        "preview": {"url": preview, "width": 400, "height": 200},
        "suggest": {"entity": at("suggest/entity"), "property": at("suggest/property")},
        "extend": {"propose_properties": at("properties")},
        "batchSize": BATCH_SIZE,
    }


def reconcile(directory: Directory, batch: Json) -> Json:
    """There is one type, so a query's `type` narrows nothing."""
    if len(batch) > BATCH_SIZE:
        raise Refusal(413, "too_large", f"A batch holds at most {BATCH_SIZE} queries.")
    questions = [_question(key, query) for key, query in batch.items()]
    limits = [_limit(key, query) for key, query in batch.items()]
    found = directory.candidates(questions) if questions else []
    ids = [*(asked.text for asked in questions), *(candidate.id for listed in found for candidate in listed)]
    listings = listings_of(directory, ids)
    results = {}
    for key, asked, limit, listed in zip(batch, questions, limits, found, strict=True):
        # An id must find its entity. It is no sure match, since a name such as a part's number may look like one.
        if asked.text in listings and not any(candidate.sure for candidate in listed):
            listed = [Candidate(asked.text, 1), *(candidate for candidate in listed if candidate.id != asked.text)]
        results[key] = {"result": [_result(directory, c, listings[c.id]) for c in listed if c.id in listings][:limit]}
    return results


def listings_of(directory: Directory, ids: list[str]) -> dict[str, Listing]:
    """An id may come as `_described` gave it."""
    found = directory.listings([*ids, *(id_.replace("%23", "#") for id_ in ids)])
    return {id_: listing for id_ in ids if (listing := found.get(id_) or found.get(id_.replace("%23", "#")))}


def suggest_entities(directory: Directory, prefix: str, cursor: int) -> Json:
    ids = [*([] if cursor else [prefix]), *directory.search(prefix, cursor, SUGGESTIONS)]
    listings = listings_of(directory, ids)
    return {"result": [_described(listings[id_]) for id_ in dict.fromkeys(ids) if id_ in listings]}


def suggest_properties(directory: Directory, prefix: str, cursor: int) -> Json:
    found = [column for column in directory.columns if prefix.casefold() in column.casefold()]
    return {"result": [_named(column) for column in found[cursor : cursor + SUGGESTIONS]]}


def propose_properties(directory: Directory, limit: int) -> Json:
    return {"type": directory.type, "properties": [_named(column) for column in directory.columns[: limit or None]]}


def extend(directory: Directory, query: Json) -> Json:
    ids, properties = query.get("ids"), query.get("properties")
    if not (isinstance(ids, list) and all(map(_is_text, ids)) and _is_list_with(properties, "id")):
        raise InputError("extend needs a list of ids, and a list of properties that each have an id.")
    if len(ids) > MOST_EXTENDED or len(query["properties"]) > MOST_EXTENDED // 10:
        raise Refusal(413, "too_large", f"Ask for at most {MOST_EXTENDED:,} ids and {MOST_EXTENDED // 10} properties.")
    wanted, listings = [wish["id"] for wish in query["properties"]], listings_of(directory, ids)
    rows = {}
    for id_ in ids:
        cells = {column_key(name): cell for name, cell in listings[id_].cells.items()} if id_ in listings else {}
        rows[id_] = {name: [{"str": cell}] if (cell := cells.get(column_key(name))) else [] for name in wanted}
    return {"meta": [_named(name) for name in wanted], "rows": rows}


def _question(key: str, query: Any) -> Question:
    if not isinstance(query, dict) or not ("query" in query or query.get("properties")):
        raise InputError(f"The query {quoted(key)} needs `query` or `properties`.")
    text, properties = query.get("query", ""), query.get("properties", [])
    if not _is_text(text) or not _is_list_with(properties, "pid"):
        raise InputError(f"In {quoted(key)}, `query` must be text, and `properties` a list with `pid` and `v`.")
    cells: dict[str, str] = {}
    for given in properties:
        cells[given["pid"]] = _cell([cells.get(given["pid"]), given.get("v")])
    if not all(map(is_text, cells.values())):
        raise InputError(f"In {quoted(key)}, a value holds a character that is not text.")
    return Question(text, cells)


def _limit(key: str, query: Json) -> int:
    limit = query.get("limit", USUAL_LIMIT)
    if type(limit) not in (int, float) or not limit >= 1:
        raise InputError(f"In {quoted(key)}, `limit` must be a number from 1 up.")
    return int(min(limit, MOST_CANDIDATES))


def _cell(value: Any) -> str:
    """A value may be plain, another service's entity, or a list of those."""
    if isinstance(value, list):
        return " ".join(filter(None, map(_cell, value)))
    if isinstance(value, dict):
        return _cell(value.get("name") or value.get("id"))
    return "" if value is None else str(value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and is_text(value)


def _is_list_with(value: Any, key: str) -> bool:
    return isinstance(value, list) and all(isinstance(part, dict) and _is_text(part.get(key)) for part in value)


def _named(id_: str) -> Json:
    return {"id": id_, "name": id_}


def _described(listing: Listing) -> Json:
    others = " · ".join(cell[:NAME_LENGTH] for cell in listing.cells.values() if cell != listing.name)
    # OpenRefine puts an id into a link with its `#` bare, and a browser would send only what comes before.
    return {
        "id": listing.id.replace("#", "%23"),
        "name": listing.name[:NAME_LENGTH],
        "description": others[:NAME_LENGTH],
    }


def _result(directory: Directory, candidate: Candidate, listing: Listing) -> Json:
    return _described(listing) | {
        "type": [_named(directory.type)],
        "score": round(100 * candidate.score, 2),
        "match": candidate.sure,
        "features": [{"id": reason["name"], "value": reason["weight"]} for reason in candidate.reasons],
    }
