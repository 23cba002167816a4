"""A column's type follows from its values."""

import polars as pl
import pytest

from labeling.maths.cells.types import type_of


@pytest.mark.parametrize(
    ("expected", "header", "values"),
    [
        ("person", "a", "Mary Quill|Quill, Peter|J. Marsh|Susan Oakes"),
        ("person", "Фамилия", "Иванов|Петрова"),
        ("company", "a", "Oriel Ltd|Quill GmbH|Marsh & Sons|青葉株式会社"),
        ("address", "a", "4 Mill Road|Hauptstraße 5|12 rue Neuve"),
        ("date", "a", "1987-03-25|4 mai 1990|03/04/05|unknown"),
        ("date", "a", "1987|2004|1999"),
        ("number", "a", "$4.50|1,299.00|12"),
        ("number", "a", "2:42|3m 5sec|162000"),
        ("number", "a", "120 kcal|90 kcal|250 kcal"),
        ("number", "a", "162000|215000|301000|187000|3:05"),
        ("coordinates", "y", "41.93243|40.48383"),
        ("text", "a", "12 Monkeys|3 Idiots|21 Grams x|28 Days|7 Samurai"),
        ("number", "price", "1987|2004|1999"),
        ("coordinates", "lat", "51.123456|51.904412"),
        ("address", "a", "12 जोशी मार्ग|7 पटेल मार्ग"),
        ("phone", "a", "+44 20 7946 0958|(212) 555-0142|212-555-0177"),
        ("phone", "Telefon", "2125550142|2125550177"),
        ("email", "a", "ada@mail.test|ned@post.test|"),
        ("url", "a", "https://a.test/x|www.b.test|shop.com"),
        ("code", "a", "AB-1234|K77|X9 4QT"),
        ("code", "a", "60609|02134|94110"),
        ("coordinates", "a", "48.85837, 2.29448|-33.8568 151.2153"),
        ("text", "a", "Steel kettle K77|Garden hose 25 m|Mug"),
        ("text", "a", "|n/a"),
        ("text", "a", "Rye flour 2 kg|Rice 5 kg|Oats 500 g"),
        ("text", "brand", "Morgan|Oliver|Scott"),
        ("person", "a", "Νίκος Παππάς|Ελένη Δήμου"),
        ("address", "a", "12 Romero Skyway|408 Miller Shore"),
        ("address", "a", "Aspgatan|Mill Road|Lindenweg"),
    ],
)
def test_the_type_is_found(expected, header, values):
    assert type_of(pl.Series(header, values.split("|"))) == expected


def test_a_header_that_merely_ends_in_l_name_is_no_last_name():
    values = ["Grand Plaza", "Harbour View", "Old Mill Lodge"]
    assert [type_of(pl.Series(header, values)) for header in ("Hotel name", "l_name")] == ["text", "person"]
