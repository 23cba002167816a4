import random

import polars as pl
import pytest

from labeling.contents.joins import target_of
from labeling.contents.origins import id_like
from labeling.contents.stacking import stacked
from labeling.tables.reader import read_table

FIRST = ["Anna", "Jürgen", "Sophie", "Lukas", "Émilie", "Marta", "Pedro", "Klaus", "Greta", "Hugo", "Nils", "Olga"]
LAST = ["Müller", "Dubois", "García", "Fischer", "Weber", "Moreau", "Becker", "Girard", "Koch", "Bauer", "Wolf", "Roux"]
TOWNS = [("Köln", "50667"), ("Dresden", "01067"), ("Berlin", "10115"), ("Leipzig", "04109"), ("Kiel", "24103")]


def people(seed, **columns):
    """Sixty of eighty invented people, with each column written by its template."""
    rng, everyone = random.Random(0), []
    for first, last in rng.sample([(first, last) for first in FIRST for last in LAST], 80):
        town, zip_ = rng.choice(TOWNS)
        numbers = {"house": (1, 99), "phone": (1000000, 9999999), "y": (1950, 2000), "m": (1, 12), "d": (1, 28)}
        person = {name: rng.randint(*limits) for name, limits in (numbers | {"owed": (100, 900)}).items()}
        street = rng.choice(["Lindenweg", "Bergweg", "Seestraße", "Schulgasse"])
        everyone.append(person | {"first": first, "last": last, "town": town, "zip": zip_, "street": street})
    rng = random.Random(seed)
    rows = [
        person | {"row": row, "luck": rng.randint(100, 900), "about": person["owed"] + rng.randint(-30, 30)}
        for row, person in enumerate(rng.sample(everyone, 60), 1)
    ]
    return read_table(pl.DataFrame({name: [form.format(**row) for row in rows] for name, form in columns.items()}))


def joins(*tables):
    roles = stacked(dict(zip("abc", tables, strict=False)), {name: {} for name in "abc"}).roles
    return {name: target_of(role) for name, role in roles.items() if target_of(role)}


def test_three_lists_in_three_languages_correspond_by_their_values():
    german = people(
        1,
        Vorname="{first}",
        Nachname="{last}",
        Weg="{street} {house}",
        PLZ="{zip}",
        Ort="{town}",
        Telefon="0151{phone}",
    )
    french = people(2, Nom="{last} {first}", Adresse="{street} {house}, {zip} {town}", Portable="+49 151 {phone}")
    spanish = people(3, ciudad="{town}", apellido="{last}", nombre="{first}", cp="{zip}")

    assert joins(german, french, spanish) == {
        **dict.fromkeys(["Vorname", "Nachname", "apellido", "nombre"], "Nom"),
        **dict.fromkeys(["Weg", "PLZ", "Ort", "ciudad", "cp"], "Adresse"),
        "Portable": "Telefon",
    }


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("{owed}", "{about},00 €", True),
        ("{owed}", "{luck}", False),
        ("{d:02}.{m:02}.{y}", "{y}-{m:02}-{d:02}", True),
        ("{d:02}.{m:02}.{y}", "2024-01-{d:02}", False),
    ],
)
def test_amounts_and_dates_correspond_only_if_matching_rows_bear_it_out(one, other, is_same):
    shared = {"name": "{first} {last}", "phone": "0151 {phone} {house}{y}"}

    assert joins(people(1, **shared, eins=one), people(2, **shared, dos=other)) == ({"dos": "eins"} if is_same else {})


def test_where_no_rows_match_dates_correspond_by_their_years():
    one, other = people(1, eins="{d:02}.{m:02}.{y}"), people(2, dos="2024-{m:02}-{d:02}", tres="{y}-01-{m:02}")

    assert joins(one, other) == {"tres": "eins"}


@pytest.mark.parametrize(
    ("columns", "found"),
    [
        ({"Kundennr": "K{phone}", "name": "{last}"}, "Kundennr"),
        ({"N° client": "{phone}", "name": "{last}"}, "N° client"),
        ({"客户编号": "{phone}", "name": "{last}"}, "客户编号"),
        ({"asiakas": "A-{row}", "name": "{last}"}, "asiakas"),
        ({"name": "{last}", "id_cliente": "{row}"}, "id_cliente"),
        ({"name": "{last}", "national_id": "{phone}"}, ""),
        ({"Telefonnummer": "{phone}", "name": "{last}"}, ""),
        ({"name": "{first} {last}", "place": "{row}"}, ""),
        ({"Kundennr": "{zip}", "name": "{last}"}, ""),
    ],
)
def test_an_id_column_is_known_by_its_place_its_name_and_its_values(columns, found):
    assert id_like(people(1, **columns)) == found
