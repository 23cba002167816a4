"""One detail parts two records only in a table whose duplicates are otherwise tidy."""

import numpy as np
import polars as pl
import pytest

from labeling.maths.cells.people import given_names
from learning.maths.values import Values
from learning.maths.values.contradictions import Contradictions
from learning.maths.values.parting import parted, tidiness

FIELDS = {"name": "person", "street": "address", "phone": "phone", "channel": "text", "made": "date"}
RNG = np.random.default_rng(0)
WORDS = iter(["".join(RNG.choice(list("bdfgklmnprstaeiou"), 7)) for _ in range(9000)])


def row(**changes):
    made = {
        "name": f"{next(WORDS)} {next(WORDS)}",
        "street": f"{RNG.integers(10, 900)} {next(WORDS)} Road",
        "phone": f"212 {RNG.integers(10**6, 10**7)}",
        "channel": f"batch {RNG.integers(3)}",
        "made": f"{RNG.integers(1995, 2025)}-{RNG.integers(1, 13)}-15",
    }
    return made | changes


CHANGES = {
    "slip": lambda old: row(name=old["name"] + "e", street=old["street"].replace("Road", "Rd"), phone=old["phone"]),
    "new phone": lambda old: row(name=old["name"], street=old["street"]),
    "moved": lambda old: row(name=old["name"], phone=old["phone"]),
    "partner": lambda old: row(name=f"Ned {old['name'].split()[1]}", street=old["street"], phone=old["phone"]),
    "next door": lambda old: row(name=old["name"], street="1" + old["street"]),
    "other name": lambda old: row(street=old["street"], phone=old["phone"]),
    "garbled": lambda old: row(name=old["name"].split()[1] + "e", street=old["street"]),
}


def parted_kinds(*kinds):
    """The batch and the day on which a row was made never say anything."""
    firsts = [row() for _ in kinds]
    values = Values.of(
        pl.DataFrame(firsts + [CHANGES[kind](old) for kind, old in zip(kinds, firsts, strict=True)]), FIELDS
    )
    table = Contradictions(values)
    left, right = np.arange(2 * len(kinds)).reshape(2, -1)
    return set(np.array(kinds)[parted(table, left, right, tidiness(table, left, right)) > 0.5])


def test_in_a_tidy_table_a_name_or_a_house_number_parts_and_nothing_else_does():
    assert parted_kinds(*["slip"] * 30, *["new phone", "moved", "partner", "next door"] * 4) == {"partner", "next door"}


def test_nothing_parts_where_duplicates_often_differ_by_much():
    assert parted_kinds(*["slip"] * 20, *["garbled"] * 10, "partner") == set()


def test_nothing_parts_where_any_column_may_hold_a_stray_value():
    assert parted_kinds(*["slip"] * 30, *["new phone", "moved", "other name", "partner"] * 4) == set()


@pytest.mark.parametrize("families", [40, 20_000])
@pytest.mark.parametrize(("endings", "expected"), [(["north", "south"], 1), (["north", "south", ""], 0)])
def test_a_word_parts_nothing_where_other_rows_fit_both_sides(endings, expected, families):
    words = np.random.default_rng(1).choice(list("bdfgklmnprstaeiou"), (families, 3, 7))
    stems = [" ".join(map("".join, stem)) for stem in words]
    table = Contradictions(Values.of(pl.DataFrame({"c": [f"{a} {b}" for a in stems for b in endings * 2]})))
    size = 2 * len(endings)
    left, right = np.hstack([np.array(np.triu_indices(size, 1)) + size * at for at in range(len(stems))])

    assert tidiness(table, left, right).round(1).tolist() == [expected]


def parts(first, second, types, ordinary, trust=None):
    """Whether the two rows are parted, among thirty entities that each have a plain copy."""
    rows = [ordinary() for _ in range(30)]
    rows = [*rows, rows[0] | ordinary() | first, *rows]
    table = Contradictions(Values.of(pl.DataFrame([*rows, rows[30] | second]), types))
    left, right = np.arange(62).reshape(2, -1)
    trust = tidiness(table, left, right) if trust is None else np.full(len(types), trust, np.float32)
    return bool(parted(table, left, right, trust)[-1] > 0.5)


def person():
    return {
        "given": next(WORDS),
        "surname": next(WORDS),
        "town": next(WORDS),
        "born": f"{RNG.integers(1940, 2000)}-03-{RNG.integers(10, 28)}",
        "seen": f"2021-{RNG.integers(1, 13)}-15",
        "email": f"{next(WORDS)}@mail.test",
    }


PERSON = {"given": "person", "surname": "person", "town": "text", "born": "date", "seen": "date", "email": "email"}
OWN = {"email": "other@post.test"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"given": "John"}, {"given": "Joan"} | OWN, True),
        ({"given": "حسن"}, {"given": "حسين"} | OWN, True),
        ({"given": "Александр"}, {"given": "Александра"} | OWN, True),
        ({"born": "1950-03-14"}, {"born": "2 May 1975"}, True),
        ({"born": "1950-03-14"}, {"born": "1980-03-14"}, True),
        ({"born": "1950-03-14"}, {"born": "1956-03-14"}, False),
        ({"given": "李明"}, {"given": "李明华"} | OWN, True),
        ({"given": "이수진"}, {"given": "이진수"} | OWN, True),
        ({"given": "李明华"}, {"given": "明华 李"} | OWN, False),
        ({"surname": "Marsh IV"}, {"surname": "Marsh V"} | OWN, True),
        ({"given": "Dr Ada"}, {"given": "Mrs Ada"} | OWN, False),
        ({"given": "Pepe"}, {"given": "José"} | OWN, False),
        ({"given": "Stephen"}, {"given": "Steven"} | OWN, False),
        ({"given": "Ann"}, {"given": "Anne"} | OWN, False),
        ({"given": "Ross", "surname": "Lyle"}, {"given": "Lyle", "surname": "Ross"} | OWN, False),
        ({"surname": "Marsh"}, {"surname": "Quill"}, False),
        ({"born": "1958-01-19"}, {"born": "1958-0119"}, False),
        ({"town": "Leeds"}, {"town": "Bath"}, False),
        ({"seen": "2011-01-02"}, {"seen": "2021-11-02"}, False),
    ],
)
def test_what_parts_two_people(first, second, expected):
    assert parts(first, second, PERSON, person) == expected


def test_a_shared_phone_excuses_no_other_word_in_a_column_that_may_hold_given_names():
    def ordinary():
        return {"c1": next(WORDS), "c2": f"{next(WORDS)} {next(WORDS)}", "c3": f"212 {RNG.integers(10**6, 10**7)}"}

    common = iter(["Zorby", "Pemnex", "Marzen", "Kelora", "Junwick", "Ashton", "Belsa", "Cordo"] * 4)
    types = {"c1": "text", "c2": "text", "c3": "phone"}
    assert parts({"c1": "Tavi"}, {"c1": "Quill"}, types, lambda: ordinary() | {"c1": next(common)}, trust=1)


def test_twins_who_share_a_mailbox_are_two():
    names = iter(sorted(given_names())[::20])

    assert parts({"given": "Liam"}, {"given": "Noah"}, PERSON, lambda: person() | {"given": next(names)})


def test_the_same_birthday_and_mailbox_excuse_no_wholly_other_name():
    assert parts({"given": "Karin", "surname": "Marsh"}, {"given": "Otto", "surname": "Quill"}, PERSON, person)


@pytest.mark.parametrize(
    ("column", "kind", "one", "other", "expected"),
    [
        ("suffix", "text", "Jr.", "Sr.", True),
        ("suffix", "text", "Jr.", "PhD", False),
        ("age", "number", "51", "26", True),
        ("age", "number", "51", "53", False),
        ("home", "address", "Polna 12/4", "Polna 4/12", True),
        ("home", "address", "12 Elm Street", "12 1/2 Elm Street", True),
        ("home", "address", "Lipowa 12", "PO Box 119", False),
        ("home", "address", "Flat 4, 12 High St", "12 High St Flat 4", False),
    ],
)
def test_what_else_parts_namesakes(column, kind, one, other, expected):
    def ordinary():
        usual = {"text": "", "number": f"{RNG.integers(18, 90)}", "address": f"{next(WORDS)} {RNG.integers(99)}"}
        return {"given": next(WORDS), "surname": next(WORDS), column: usual[kind]}

    types = {"given": "person", "surname": "person", column: kind}
    assert parts({column: one}, {column: other}, types, ordinary) == expected


@pytest.mark.parametrize(
    ("column", "kind", "values", "expected"),
    [
        ("Farbe", "text", ["rot", "blau", "grün"], True),
        ("c3", "text", ["S", "M", "XL"], True),
        ("capacity", "number", ["64", "128", "256"], True),
        ("c3", "number", ["+2.50", "+1.25", "-3.00"], True),
        ("c3", "code", ["10x20", "30x40", "40x60"], True),
        ("size", "text", ["W32 L34", "W34 L32", "M", "one size"], True),
        ("strength", "number", ["2 mg/ml", "20 mg/ml", "5 mg"], True),
        ("flat", "text", ["A", "B", "2 rear", "top"], True),
        ("warehouse", "text", ["North", "South", "Dock"], False),
        ("held", "date", ["2018-04-12", "2020-06-02", "2011-01-01"], True),
        ("in stock", "text", ["Y", "N"], False),
        ("aisle", "text", ["Tools", "Hardware", "Garden"], False),
        ("quantity", "number", ["1", "2", "3"], False),
    ],
)
def test_a_variant_in_a_column_of_its_own_parts_two_products(column, kind, values, expected):
    def ordinary():
        return {"title": f"{next(WORDS)} {next(WORDS)}", column: str(RNG.choice(values))}

    assert parts({column: values[0]}, {column: values[1]}, {"title": "text", column: kind}, ordinary) == expected


def product():
    sizes = {"weight": f"{RNG.integers(1, 9)} kg", "price": f"{RNG.integers(5, 900)}.99"}
    return {"title": f"{next(WORDS)} {next(WORDS)}", "model": f"K{RNG.integers(100, 999)}"} | sizes


PRODUCT = {"title": "text", "model": "code", "weight": "number", "price": "number"}


@pytest.mark.parametrize(
    ("column", "one", "other", "expected"),
    [
        ("title", "Orion 14", "Orion 14 Pro", True),
        ("title", "Atlas vol. I", "Atlas vol. II", True),
        ("title", "Atlas vol. I", "Atlas vol 1", False),
        ("title", "Battery AA", "Battery AAA", True),
        ("title", "Corlith Foods", "Corlith Fods", False),
        ("model", "A12", "A12s", True),
        ("model", "A12", "A13", True),
        ("model", "A12", "a-12", False),
        ("model", "A123", "A132", False),
        ("weight", "500 g", "500 kg", True),
        ("weight", "500  g", "0.5 kg", False),
        ("price", "10.99", "24.99", False),
        ("price", "+2.50", "-2.50", True),
    ],
)
def test_what_parts_two_products(column, one, other, expected):
    assert parts({column: one}, {column: other}, PRODUCT, product) == expected


def test_some_details_part_even_in_an_untidy_table():
    assert parts({"surname": "Marsh Jr."}, {"surname": "Marsh Sr."}, PERSON, person, trust=0)
    assert not parts({"surname": "Marsh Jr."}, {"surname": "Marsh II"}, PERSON, person, trust=0)
    assert parts({"title": "Brass screw 1.5 mm"}, {"title": "Brass screw 15mm"}, PRODUCT, product, trust=0)
    assert parts({"title": "张伟"}, {"title": "章薇"}, PRODUCT, product, trust=0)
    assert not parts({"title": "王晓明"}, {"title": "王小明"}, PRODUCT, product, trust=0)
    assert parts({"title": "Learning C"}, {"title": "Learning C++"}, PRODUCT, product, trust=0)
    assert parts({"title": "Oriel Fund 2 Ltd"}, {"title": "Oriel Fund 3"}, PRODUCT | {"title": "company"}, product, 0)
    assert not parts({"title": "Headset 981-000040"}, {"title": "Headset 981000040"}, PRODUCT, product, trust=0)


def test_an_amount_parts_rows_that_nothing_names():
    def payment():
        return {"payee": f"Shop {RNG.choice(list('ABC'))}", "amount": f"{RNG.integers(10, 9000)}.50"}

    assert parts({"amount": "120.50"}, {"amount": "1205.0"}, {"payee": "text", "amount": "number"}, payment)
    assert not parts({"amount": "1200.50"}, {"amount": "1.200,50"}, {"payee": "text", "amount": "number"}, payment)


def test_payments_are_parted_though_each_payee_has_only_a_few():
    payees = [next(WORDS) for _ in range(100)]
    rows = [{"payee": name, "day": row()["made"], "total": f"{RNG.uniform(9, 9000):.2f}"} for name in payees * 2]
    table = Contradictions(Values.of(pl.DataFrame(rows + rows[:30]), {"payee": "company"}))
    left, right = np.append(np.arange(100), np.arange(30)), np.arange(100, 230)

    apart = parted(table, left, right, tidiness(table, left, right)) > 0.5

    assert (apart[:100].mean() > 0.95, apart[100:].any()) == (True, False)


def test_a_number_parts_more_firmly_than_a_word():
    titles = ["Orion 64GB", "Orion 128GB", "Vega new", "Vega boxed"]
    table = Contradictions(Values.of(pl.DataFrame({"title": titles}), {"title": "text"}))
    number, word = parted(table, np.array([0, 2]), np.array([1, 3]), np.ones(1, np.float32))
    assert number > word == 1


STANDARD = " ".join(next(WORDS) for _ in range(400))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("We seek a roofer for the old school.", "Bids are open for catering at two hospitals.", True),
        ("Lot 12 is open.", "Lot 13 is open.", True),
        ("Tenders for roofing the infant school are open.", "Tendres for rofing the infnat school aer open.", False),
        ("The works concern Harbour Bridge.", "The works concern Elm Park.", True),
        ("The works concern Harbour Bridge.", "The works concern Harbor Brige.", False),
        ("The works concern Oakhurst Gallery.", "The works concern Oakhurs tGallery.", False),
        ("We seek a roofer for the old school.", "We seek a rofer for teh old school. Updated.", False),
        ("", "Bids are open for catering at two hospitals.", False),
    ],
)
def test_a_short_passage_of_its_own_parts_a_long_text(one, other, expected):
    texts = ({"notice": f"{STANDARD} {end}"} for end in (one, other))
    assert parts(*texts, {"notice": "text"}, lambda: {"notice": next(WORDS)}) == expected


def test_a_sentence_and_an_unrelated_passage_are_parted():
    sentence, passage = ({"notice": " ".join(next(WORDS) for _ in range(count))} for count in (15, 40))
    assert parts(sentence, passage, {"notice": "text"}, lambda: {"notice": next(WORDS)})


@pytest.mark.parametrize(("length", "expected"), [("162000", False), ("2m 45sec", False), ("7:10", True)])
def test_only_quite_another_length_parts_two_recordings(length, expected):
    def song():
        return {"title": next(WORDS), "length": f"{RNG.integers(2, 6)}:{RNG.integers(10, 60)}"}

    assert parts({"length": "2:42"}, {"length": length}, {"title": "text", "length": "number"}, song) == expected


def test_neighbours_are_parted_even_where_they_outnumber_the_duplicates():
    assert parted_kinds(*["slip"] * 10, *["next door"] * 30) == {"next door"}


@pytest.mark.parametrize("values", [("+2.50", "-2.50"), ("1.5 mm", "15 mm"), ("10.00", "1000")])
def test_two_bare_amounts_with_the_same_digits_are_parted(values):
    table = Contradictions(Values.of(pl.DataFrame({"size": values}), {"size": "number"}))
    assert table.certain(np.array([0]), np.array([1])).all()


def trust_in(firsts, seconds, types):
    table = Contradictions(Values.of(pl.DataFrame([*firsts, *seconds]), types))
    return tidiness(table, *np.arange(2 * len(firsts)).reshape(2, -1)).round(1).tolist()


def test_two_slips_in_a_fifth_of_the_matches_leave_a_table_tidy():
    firsts = [{"given": next(WORDS), "c": next(WORDS)} for _ in range(50)]
    seconds = [each | {"c": f"{each['c'][:2]}x{each['c'][3:6]}"} for each in firsts[:10]] + firsts[10:]

    assert trust_in(firsts, seconds, {"given": "person", "c": "text"}) == [1, 1]


def test_other_text_parts_nothing_where_names_are_worded_in_many_ways():
    stems = [(f"{next(WORDS)} {next(WORDS)} {next(WORDS)}", next(WORDS)) for _ in range(40)]
    rows = [{"name": f"{name} {end}", "series": series} for name, series in stems for end in ("north", "south", "") * 2]
    table = Contradictions(Values.of(pl.DataFrame(rows), {"name": "text", "series": "text"}))
    left, right = np.hstack([np.array(np.triu_indices(6, 1)) + 6 * at for at in range(len(stems))])

    assert tidiness(table, left, right).tolist() == [0, 0]


def test_birthdays_part_namesakes_whose_names_are_not_known_as_such():
    fathers = [{"c": next(WORDS), "d": f"{1930 + 3 * at}-03-14"} for at in range(12)]
    sons = [each | {"d": f"{int(each['d'][:4]) + 25}-11-02"} for each in fathers]

    assert trust_in(fathers, sons, {"c": "text", "d": "date"}) == [1, 1]


def test_a_chinese_passage_parts_though_its_words_also_stand_elsewhere():
    rng = np.random.default_rng(0)
    known = [chr(0x4E00 + at) + chr(0x5B00 + at) for at in range(30)]
    standard, one, other = ("".join(rng.choice(known, count)) for count in (400, 25, 25))

    assert parts({"c": standard + one}, {"c": standard + other}, {"c": "text"}, lambda: {"c": next(WORDS)})


def phrase(count):
    return " ".join("".join(RNG.choice(list("bdfgklmnprstaeiou"), 7)) for _ in range(count))


@pytest.mark.parametrize(
    ("replaced", "elsewhere", "expected"), [(3, {}, False), (1, {}, True), (3, {"at": "B2"}, True)]
)
def test_a_sentence_may_be_reworded_where_another_column_bears_that_out(replaced, elsewhere, expected):
    def story():
        return {"headline": phrase(8), "at": f"A{RNG.integers(10**6)}"}

    kept = phrase(8 - replaced)
    first, second = ({"headline": f"{kept} {phrase(replaced)}"} for _ in range(2))
    assert parts(first, second | elsewhere, {"headline": "text", "at": "phone"}, story, trust=1) == expected


def test_a_new_employer_at_the_old_address_parts_nobody():
    def donor():
        return {"name": phrase(2), "home": f"{RNG.integers(99)} {phrase(1)} Road", "employer": phrase(2)}

    types = {"name": "person", "home": "address", "employer": "company"}
    assert not parts({}, {"employer": phrase(2)}, types, donor, trust=1)
    assert parts({}, {"employer": phrase(2), "home": ""}, types, donor, trust=1)


def test_coordinates_name_the_places_whose_names_are_common():
    names = [phrase(1) for _ in range(8)]

    def station():
        return {"name": str(RNG.choice(names)), "at": f"{RNG.uniform(47, 54):.5f}, {RNG.uniform(6, 14):.5f}"}

    table = Contradictions(Values.of(pl.DataFrame([station() for _ in range(40)]), {"at": "coordinates"}))
    assert table.names == {"at"}


def test_a_code_that_names_the_rows_parts_them_by_two_digits_but_not_by_one():
    numbers = ["20248640", "20248550", "20248641", *map(str, RNG.integers(10**7, 10**8, 50))]
    table = Contradictions(Values.of(pl.DataFrame({"number": numbers}), {"number": "code"}))

    assert parted(table, np.array([0, 0]), np.array([1, 2]), np.ones(1, np.float32)).tolist() == [1, 0]


def trust_among(firsts, seconds, types):
    table = Contradictions(Values.of(pl.DataFrame(firsts + seconds), types))
    return tidiness(table, *np.arange(2 * len(firsts)).reshape(2, -1)).tolist()


def test_words_that_are_only_added_to_addresses_do_not_make_a_table_untidy():
    firsts = [{"c": f"{at} {phrase(1)}"} for at in range(100)]
    seconds = [{"c": f"{each['c']} {phrase(4 * (at < 20))}"} for at, each in enumerate(firsts)]
    assert trust_among(firsts, seconds, {"c": "address"}) == [1]
    assert trust_among(firsts, seconds, {"c": "text"}) == [0]


def test_titles_that_mostly_differ_do_so_by_no_accident():
    firsts = [{"title": phrase(2), "artist": phrase(2), "album": phrase(2)} for _ in range(300)]
    seconds = [each | {"title": phrase(2)} if at % 3 else dict(each) for at, each in enumerate(firsts)]
    for at in range(0, 90, 3):
        seconds[at]["artist" if at % 2 else "album"] = phrase(2)
    assert trust_among(firsts, seconds, {"title": "person", "artist": "text", "album": "text"})[0] == 1


def test_no_part_of_a_name_parts_people_whose_whole_names_are_bridged():
    people = [(phrase(1), phrase(1), [phrase(1), phrase(1), ""]) for _ in range(60)]
    rows = [{"full": f"{a} {b} {end}", "last": b} for a, b, ends in people for end in ends]
    table = Contradictions(Values.of(pl.DataFrame(rows), {"full": "person", "last": "person"}))
    left, right = np.hstack([np.array(np.triu_indices(3, 1)) + 3 * at for at in range(len(people))])

    assert tidiness(table, left, right).tolist() == [0, 0]
