"""People beside their partners, parents, twins and neighbours. Some tables have dummies."""

from datetime import date, timedelta
from random import Random

import polars as pl

from benchmarks.lookalikes.making import Row, another, popular, retyped, table, vocabulary, word
from labeling.maths.cells.people import nicknames

_STREETS = {"Street": "St", "Road": "Rd.", "Avenue": "Ave", "Drive": "Dr", "Court": "Ct", "Square": "Sq"}
_DATES = ("%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y")
_LINES = ("Sr. Jr. III IV V VI VII VIII IX", "II III IV V VI VII VIII IX")
_DUMMIES = {"phone": "555 010 0000", "email": "none@none.org", "born": "1970-01-01"}


def households(seed: int) -> pl.DataFrame:
    rng = Random(f"households {seed}")
    short = dict(sorted(nicknames()))
    given = rng.sample([name.title() for name in short], 150) if rng.random() < 0.6 else vocabulary(rng, 150, 2)
    surnames, streets = vocabulary(rng, rng.choice([150, 600])), vocabulary(rng, rng.choice([25, 200]), 2)
    towns = {town: rng.randrange(10_000, 99_000) for town in vocabulary(rng, rng.choice([5, 15, 60]))}
    extras = [name for name in ("town", "postcode") if rng.random() < 0.75]
    extras += [name for name in ("born", "phone", "email") if rng.random() < 0.35]
    one_name, dummies = rng.random() < 0.4, rng.choice([0, 0, 0.08])

    def birthday(year: int) -> str:
        return str(date(year, 1, 1) + timedelta(rng.randrange(365)))

    def new() -> Row:
        town = popular(rng, list(towns))
        return {
            "given": popular(rng, given),
            "surname": popular(rng, surnames),
            "generation": "",
            "house": str(rng.randint(1, 900)),
            "street": f"{rng.choice(streets)} {rng.choice(list(_STREETS))}",
            "flat": f", Flat {rng.randint(1, 30)}" * (rng.random() < 0.15),
            "town": town,
            "postcode": str(towns[town] + rng.randrange(9)),
            "born": birthday(rng.randint(1935, 1980)),
            "phone": f"{rng.randint(200, 989)} {rng.randint(200, 999)} {rng.randint(1000, 9999)}",
            "mailbox": f"{rng.choice(['', rng.randint(1, 99)])}@{rng.choice(['mail.test', 'post.test', 'net.test'])}",
        }

    def look_alike(person: Row) -> Row:
        year, kind, stranger = int(person["born"][:4]), rng.random(), new()
        if kind < 0.55:
            born = person["born"] if kind < 0.04 else birthday(year + rng.randint(-6, 6))
            phone = rng.choice([person, stranger])["phone"]
            return person | {"given": another(rng, given, person["given"]), "born": born, "phone": phone}
        own = {name: stranger[name] for name in ("phone", "mailbox")}
        if kind < 0.8:
            if "born" not in extras or kind < 0.62:
                # A second son is the next in line, since Jr. and II are one title.
                line = person.setdefault("line", rng.choice(_LINES)).split()
                person["generation"] = f" {line[0]}"
                person["line"], own["generation"] = " ".join([line[0], *line[2:]]), f" {line[1]}"
            return person | own | {"born": birthday(year + rng.randint(20, 38))}
        own |= {"house": str(int(person["house"]) + rng.choice([1, 2, 4])), "born": stranger["born"]}
        return person | own | {name: stranger[name] for name in ("given", "surname")[: rng.randint(1, 2)]}

    def written(person: Row, noise: float) -> Row:
        first, last, street = person["given"], person["surname"], person["street"]
        cells = person | {"email": f"{first}.{last}{person['mailbox']}".lower()}
        if rng.random() < noise / 2:
            first = rng.choice([short.get(first.lower(), first).title(), first[0] + "."])
        if rng.random() < noise * 1.5:
            street = f"{street.split()[0]} {_STREETS[street.split()[1]]}"
            cells["born"] = date.fromisoformat(person["born"]).strftime(rng.choice(_DATES))
            cells["phone"] = rng.choice(["({}) {}-{}", "+1 {} {} {}", "{}{}{}"]).format(*person["phone"].split())
        if rng.random() < noise / 6:
            cells["email"] = f"{word(rng)}{person['mailbox']}".lower()
        if rng.random() < dummies:
            cells |= _DUMMIES
        first, last = retyped(rng, first, noise / 2), retyped(rng, last, noise) + person["generation"]
        name = f"{last}, {first}" if rng.random() < noise / 2 else f"{first} {last}"
        return {
            **({"name": name} if one_name else {"given_name": first, "surname": last}),
            "address": retyped(rng, f"{person['house']} {street}{person['flat']}", noise / 2),
            **{name: cells[name] * (rng.random() >= noise / 3) for name in extras},
        }

    return table(rng, new, look_alike, written)
