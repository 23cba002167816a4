"""Companies that share most of a name, notices that share most of a text, and branches of one chain."""

from random import Random

import polars as pl

from benchmarks.lookalikes.making import Row, another, popular, retyped, slip, table, vocabulary, word

_FORMS = [
    "GmbH|G.m.b.H.",
    "S.A.|SA|Sociedad Anónima",
    "Corp.|Corporation",
    "plc|P.L.C.",
    "B.V.|BV",
    "Pty Ltd|Pty. Limited",
]


def companies(seed: int) -> pl.DataFrame:
    rng = Random(f"companies {seed}")
    trades, towns = vocabulary(rng, rng.choice([8, 40])), vocabulary(rng, 20)
    stems, endings = vocabulary(rng, rng.choice([25, 200]), 1), vocabulary(rng, rng.choice([12, 200]), 2)
    has_town = rng.random() < 0.4

    def new() -> Row:
        name = rng.choice(stems) + rng.choice(endings).lower()
        name += f" & {word(rng)}" * (rng.random() < 0.1)
        return {"name": name, "trade": popular(rng, trades), "form": rng.choice(_FORMS), "town": popular(rng, towns)}

    def look_alike(company: Row) -> Row:
        if rng.random() < 0.2:
            trade = company["trade"].split()[0]
            company["trade"] = f"{trade} 2"
            return company | {"trade": f"{trade} {rng.randint(3, 9)}"}
        return company | rng.choice([{"name": word(rng)}, {"trade": another(rng, trades, company["trade"])}])

    def written(company: Row, noise: float) -> Row:
        forms = company["form"].split("|")
        name = f"{company['name']} {company['trade']}".replace("&", "and" if rng.random() < noise else "&")
        form = rng.choice([*forms, ""]) if noise else forms[0]
        return {"name": retyped(rng, f"{name} {form}".strip(), 1.5 * noise)} | (
            {"town": company["town"]} if has_town else {}
        )

    return table(rng, new, look_alike, written)


def notices(seed: int) -> pl.DataFrame:
    rng = Random(f"notices {seed}")
    known, length = [each.lower() for each in vocabulary(rng, rng.choice([300, 3000]))], rng.choice([30, 60, 120])
    offices, has_office = vocabulary(rng, 12), rng.random() < 0.4

    def passage(share: float) -> str:
        return " ".join(popular(rng, known) for _ in range(int(length * share * rng.uniform(0.7, 1.3))))

    def new() -> Row:
        return {"standard": passage(1), "own": passage(rng.uniform(0.3, 1)), "office": rng.choice(offices)}

    def written(notice: Row, noise: float) -> Row:
        words = f"{notice['standard']}. {notice['own']}.".split()
        kept = [slip(rng, each) if rng.random() < noise / 15 else each for each in words if rng.random() >= noise / 20]
        text = " ".join(kept[: int(len(kept) * 0.95)] if rng.random() < noise / 2 else kept)
        return {"notice": text + f" {passage(0.1)}" * (rng.random() < noise / 2)} | (
            {"office": notice["office"]} if has_office else {}
        )

    return table(rng, new, lambda notice: notice | {"own": new()["own"]}, written)


def venues(seed: int) -> pl.DataFrame:
    rng = Random(f"venues {seed}")
    kinds, streets = vocabulary(rng, 10, 2), vocabulary(rng, 60, 2)
    columns = rng.choice([["address"], ["place"], ["address", "place"]])

    def new() -> Row:
        return {
            "name": f"{word(rng)} {rng.choice(kinds)}",
            "street": f"{rng.choice(streets)}weg",
            "house": str(rng.randint(1, 150)),
            "north": str(rng.uniform(48, 48.4)),
            "east": str(rng.uniform(11, 11.6)),
        }

    def look_alike(venue: Row) -> Row:
        if rng.random() < 0.4:
            return new() | {"name": venue["name"]}
        if rng.random() < 0.5 or "place" in columns:
            return venue | {"name": new()["name"]}
        return venue | {"house": rng.choice([str(int(venue["house"]) + 2), venue["house"] + "b"])}

    def written(venue: Row, noise: float) -> Row:
        digits = rng.choice([4, 5, 6])
        place = ", ".join(f"{float(venue[axis]) + rng.gauss(0, noise / 2000):.{digits}f}" for axis in ("north", "east"))
        cells = {"address": retyped(rng, f"{venue['street']} {venue['house']}", noise), "place": place}
        name = " ".join(reversed(venue["name"].split())) if rng.random() < noise else venue["name"]
        return {"name": retyped(rng, name, noise)} | {column: cells[column] for column in columns}

    return table(rng, new, look_alike, written)
