"""Generated mentions of organisations. A few are named very often, in words of which most say nothing."""

from random import Random

import polars as pl

from benchmarks.kinds.making import Row, faker, language, shuffled, sometimes, spaced, zipf
from benchmarks.lookalikes.making import slip, vocabulary, word

_UNITS = "Elektronik Technologies International Research Chemie Medical Systems Holding Europe Services Patent".split()  # noqa: SIM905
_FORMS = ["GmbH", "AG", "A.G.", "GmbH & Co. KG", "Aktiengesellschaft", "Inc.", "S.A.", "", ""]
_DEPARTMENTS = ["Department of {}", "{} Department", "Dept. of {}", "School of {}", "Institute for {} and Society"]
_SUBJECTS = ["Plant Science", "Plant Science", "Plant Science and Ecology", "Soil Chemistry", "Forestry"]


def applicants(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Firms as forms name them, with a few of their staff and their subjects, and seldom their place."""
    rng = Random(seed)
    fake, words = faker(rng, "de_DE"), language(rng)
    classes = [f"{rng.choice('ABCFGH')}{rng.randint(1, 68):02}{rng.choice('BCDKLN')}" for _ in range(300)]
    towns = [(fake.city(), round(rng.uniform(47, 54), 2), round(rng.uniform(6, 15), 2)) for _ in range(60)]
    firms = []
    for core in vocabulary(rng, rows // 20):
        letters, trust = "".join(rng.choices("ABCDEGKLMNPRSTVZ", k=3)), f"Stiftung {core} für {rng.choice(words)}"
        name = rng.choice([core, core, letters, f"{core} {word(rng)}", f"Universität {core}", trust])
        habits = sometimes(rng, 0.4, "Deutsche"), rng.sample(_UNITS, rng.choice([1, 2, 3, 7])), rng.choice(_FORMS)
        firms.append((name, *habits, rng.sample(towns, 2), rng.sample(classes, 12), [fake.name() for _ in range(60)]))

    def row(entity: int) -> Row:
        core, prefix, units, form, seats, subjects, staff = firms[entity]
        town, *place = seats[rng.random() < 0.25]
        unit = spaced(sometimes(rng, 0.75, zipf(rng, units, 1)), sometimes(rng, 0.15, rng.choice(_UNITS)))
        name = spaced(sometimes(rng, 0.7, prefix), core, unit, form if rng.random() < 0.6 else rng.choice(_FORMS))
        address = sometimes(rng, 0.12, f"{fake.street_address()} {town}")
        cells = {"entity": entity, "name": spaced(slip(rng, name) if rng.random() < 0.3 else name, address).lower()}
        lists = {"staff": staff, "subjects": subjects}
        cells |= {name: "; ".join(rng.sample(pool, rng.choice([0, 1, 2, 3, 6]))) for name, pool in lists.items()}
        return cells | dict(zip(("latitude", "longitude"), place if rng.random() < 0.3 else (0, 0), strict=True))

    return shuffled(rng, [row(zipf(rng, range(len(firms)), 1.5)) for _ in range(rows)])


def campuses(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Affiliations in one column. An institution has several names, and many share a state or a parent."""
    rng = Random(seed)
    fake, bodies = faker(rng), []
    states = [(fake.unique.state(), fake.unique.state_abbr()) for _ in range(25)]
    for core in vocabulary(rng, rows // 7):
        (state, code), parent = rng.choice(states), zipf(rng, ["Norvex", word(rng)], 2)
        names = [
            [f"University of {core}", f"Univ. of {core}", f"{core} University"],
            [f"{core} University", f"{core} Univ.", core],
            [f"University of {state} at {core}", f"University of {state}, {core}", f"U{state[0]} {core}"],
            [f"{core} Institute of Technology", f"{core} Tech", f"{core[0]}IT"],
            [f"{parent} {core} Research Center", f"{parent} {core}", f"{parent} Research, {core}"],
            [f"{core} Corporation", f"{core} Corp.", f"{core} Inc.", core],
        ]
        town, land = core if rng.random() < 0.6 else fake.city(), zipf(rng, ["USA", "Canada", "India", "Kenya"], 1)
        bodies.append((zipf(rng, names, 5), fake.street_address(), town, code, fake.zipcode(), land))

    def row(entity: int) -> Row:
        names, *address = bodies[entity]
        unit = sometimes(rng, 0.5, rng.choice(_DEPARTMENTS).format(rng.choice(_SUBJECTS)))
        given = (sometimes(rng, *each) for each in zip((0.15, 0.5, 0.35, 0.15, 0.3), address, strict=True))
        return {"entity": entity, "affiliation": spaced(unit, zipf(rng, names, 0.7), *given, gap=", ")}

    return shuffled(rng, [row(zipf(rng, range(len(bodies)), 15)) for _ in range(rows)])


def merchants(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Lines of card statements, in which the branch and its town take more room than the chain's name."""
    rng = Random(seed)
    fake, words, trades = faker(rng), language(rng), ["", "", "Market", "Coffee", "Pharmacy", "Grill", "Fuel"]
    cores = (word(rng) if rng.random() < 0.7 else spaced(*rng.sample(words[:900], 2)) for _ in range(rows // 6))
    names, towns = [spaced(core, rng.choice(trades)) for core in cores], [f"{fake.city()} TX" for _ in range(25)]

    def row(entity: int) -> Row:
        branch = sometimes(rng, 0.5, f"#{(entity * 37 + rng.randrange(6)) % 900 + 100}")
        town = sometimes(rng, 0.7, towns[(entity + rng.randrange(4)) % len(towns)])
        text = spaced(sometimes(rng, 0.5, rng.choice(["POS", "PAY *", "CARD"])), names[entity], branch, town)
        return {"entity": entity, "description": text.upper()[: rng.choice([24, 40, 60])]}

    return shuffled(rng, [row(zipf(rng, range(len(names)), 2)) for _ in range(rows)])
