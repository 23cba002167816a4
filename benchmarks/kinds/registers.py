"""Generated registers of people, with little to go by or with much that changes from row to row."""

from datetime import date, timedelta
from random import Random

import polars as pl

from benchmarks.kinds.making import Row, faker, shuffled, sometimes, spaced, zipf
from benchmarks.lookalikes.making import slip, word

_MISREAD = {"l": "1", "o": "0", "s": "5", "2": "z", "8": "b", "0": "o", "1": "l"}


def voters(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Five scanned lists that give only a name and a place."""
    rng, made = Random(seed), list[Row]()
    fake = faker(rng)
    towns = [(fake.city(), rng.randint(27_000, 28_900)) for _ in range(300)]

    def misread(text: str) -> str:
        at = rng.randrange(len(text))
        return text[:at] + _MISREAD.get(text[at], rng.choice("aeq7")) + text[at + 1 :]

    for entity in range(rows * 2 // 3):
        (town, code), surname = zipf(rng, towns), fake.last_name() if rng.random() < 0.6 else word(rng)
        person = {"given name": fake.first_name(), "surname": surname, "town": town, "postcode": str(code + entity % 4)}
        for source in rng.sample(range(5), rng.choice([1] * 12 + [2, 2, 3, 5, 5])):
            spoilt = rng.sample(list(person), rng.choice([0, 0, 0, 0, 1, 2, 3]))
            faults = {name: misread(person[name]) if rng.random() < 0.5 else slip(rng, person[name]) for name in spoilt}
            made.append({"entity": entity, "source": source} | person | faults)
    return shuffled(rng, made)


def donors(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """A row for each gift. Some people give very often, and some share a home with another who gives."""
    rng, people = Random(seed), []
    fake = faker(rng)
    towns = [(fake.city(), fake.zipcode()) for _ in range(80)]
    for number in range(rows // 2):
        if not number or rng.random() < 0.85:
            home = fake.last_name() if rng.random() < 0.5 else word(rng), fake.street_address(), *zipf(rng, towns, 3)
        people.append((fake.first_name(), rng.choice("ABCDJLM"), *home, fake.company(), fake.job()))
    rng.shuffle(people)

    def row(entity: int) -> Row:
        given, initial, surname, street, town, postcode, employer, job = people[entity]
        streets = [street, " ".join(street.split()[:3]), slip(rng, street), f"PO Box {entity + 100}"]
        return {
            "entity": entity,
            "name": spaced(
                f"{slip(rng, surname) if rng.random() < 0.05 else surname},", given, sometimes(rng, 0.3, initial)
            ),
            "address": rng.choices(streets, [6, 3, 1, 1])[0],
            "city": town,
            "zip": postcode,
            "employer": rng.choice([employer, employer, employer.split()[0], "Self", "Retired", ""]),
            "occupation": rng.choice([job, job, "Executive", ""]),
            "amount": rng.choice([25, 50, 100, 250, 500, 1000]),
            "date": date(2015, 1, 1) + timedelta(rng.randrange(1800)),
        }

    return shuffled(rng, [row(zipf(rng, range(len(people)))) for _ in range(rows)])
