"""Generated tables of two shapes that the public ones lack: names in one free text, and places in several lists."""

import numpy as np
import polars as pl

from benchmarks.people import made_up_words, mistyped

_KINDS = ["University of {}", "{} University", "{} State University", "{} Institute of Technology", "{} Labs", "{}"]
_UNITS = ["Department of {}", "Dept. of {}", "School of {}", "{} Department", "{} Group"]
_FIELDS = ["Physics", "Applied Physics", "Chemistry", "Medicine", "Public Health", "Earth Sciences", "Mathematics"]
_SHORT = {"University": "Univ.", "Institute": "Inst.", "Technology": "Tech", "Labs": "Laboratories"}


def institutions(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Letterheads in one column. The unit and the address take up more of the text than the name, and say less."""
    rng, count = np.random.default_rng(seed), rows // 5
    chance = 1 / (np.arange(count) + 8)
    entity = rng.choice(count, rows, p=chance / chance.sum())
    cores, streets, towns, lands = (made_up_words(rng, count, size).to_list() for size in (100_000, 5000, 400, 12))
    names = [rng.choice(_KINDS).format(core) for core in cores]

    def letterhead(body: int) -> str:
        name = " ".join(_SHORT.get(word, word) if rng.random() < 0.2 else word for word in names[body].split())
        unit = rng.choice(_UNITS).format(rng.choice(_FIELDS))
        parts = [unit, name, f"{body * 37 % 900} {streets[body]} Road", towns[body], str(body * 7919 % 99_999)]
        kept = rng.random(6) < np.array([0.45, 1, 0.2, 0.55, 0.25, 0.45])
        return ", ".join(np.array([*parts, lands[body]])[kept])

    texts = mistyped(rng, pl.Series([letterhead(body) for body in entity]), 0.1, slips_only=True)
    return pl.DataFrame({"id": np.arange(rows), "entity": entity, "text": texts}).cast(pl.String)


def places(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Four lists that each name a village once, in their own way. Some villages are namesakes, far apart."""
    rng, count = np.random.default_rng(seed), rows // 3
    entity, source = np.divmod(rng.choice(4 * count, rows, replace=False), 4)
    names = made_up_words(rng, count, 40 * count) + pl.Series(rng.choice(["", "", "", " Bay", " Hill"], count))
    name, region = mistyped(rng, names[entity], 0.2, slips_only=True), made_up_words(rng, count, 60)[entity]
    styles = np.array([name, name + ", " + region, name + " (" + region + ")", name.str.to_uppercase()])
    where = rng.normal((30, 20), (12, 40), (count, 2))[entity] + rng.standard_t(2, (rows, 2)) / 100
    is_known = rng.random(rows) < np.array([1, 0.9, 0.6, 0.2])[source]
    north, east = np.where(is_known, where.T.round(4).astype(str), "")
    columns = {"name": styles[source, np.arange(rows)].tolist(), "latitude": north, "longitude": east}
    return pl.DataFrame({"id": np.arange(rows), "entity": entity, "source": source} | columns).cast(pl.String)
