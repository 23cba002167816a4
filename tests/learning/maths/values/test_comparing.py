"""Two values are compared as a person would compare them."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.lookalikes import LOOKALIKES
from labeling.maths.guide import TYPES
from learning.maths.values import SIGNALS, Usual, Values


def compared(kind, one, other, *beside):
    """How alike the two are, and the signals that they clearly raise."""
    found = Values.of(pl.DataFrame({"c": [one, other, *beside]}), {"c": kind}).compare(np.array([0]), np.array([1]))
    return float(found.alike[0, 0]), {name for name, s in zip(SIGNALS, found.conflicts[0], strict=True) if s > 0.7}


def cases(**by_type):
    return [(kind, *case.strip().split(" | ")) for kind, text in by_type.items() for case in text.split(";")]


@pytest.mark.parametrize(
    "case",
    cases(
        text="""Kettle K-77 steel | steel kettle K77; Disk 64GB | disk 64 GB; Oil 1,50 l | OIL 1.5L;
            Rocky II | Rocky 2; Café Zoë | CAFE ZOE; Ｐｅｎ １２ | pen 12; Book Air | BookAir;
            Nail ½ in | Nail 1/2 in; S21 Plus | S21+; Lens +2.50 | Lens 2.5; 張偉 | 张伟; مُحَمَّد | محمد;
            غرفة ١٢ | غرفة 12; Pan 1,000 W | pan 1000w; Flour 1.5 kg | Flour 1500 g; Juice 0,75 l | Juice 750ml;
            Rope 2 metres | Rope 200 cm; Salt & Oil | salt and oil; Saw 1.000 W | Saw 1 000W; Oats 1 lb | Oats 16 oz;
            Hose 6' | Hose 72 in; Cell 5 Ah | Cell 5000mAh; Cocoa 70% | Cocoa 70 percent;
            Nail 2 1/2 in | Nail 2.5 in; Jam 12 oz | Jam 12 ounces; Mat 6×10 | Mat 6x10; Сок 1 литр | Сок 1000 мл;
            牛奶 250毫升 | 牛奶 250ml; Leche 2 litros | Leche 2L; Диск 64 ГБ | Диск 64GB;
            Optics 2nd ed | Optics Second Ed; Saga Part Two | Saga Part II;
            Belt 469.72.266 | Belt 469-72-266; Rod 2.500 mm | Rod 2,5 m | Tube 0,5 l""",
        company="""Oriel Ltd | Oriel Limited; Oriel L.L.C. | Oriel LLC; Oriel & Co. GmbH | ORIEL;
            Oriel Sp. z o.o. | Oriel; ООО «Ива» | Общество с ограниченной ответственностью Ива;
            株式会社青葉 | 青葉(株); Oriel S.A. de C.V. | Oriel SA""",
        date="""1987-03-25 | 25/03/1987; 03/25/1987 | 25 March 1987; Mar 25th, 1987 | 19870325;
            25.3.87 | 1987/03/25; 25 de marzo de 1987 | 25. März 1987; 25 марта 1987 г. | 1987年3月25日;
            25-MAR-87 | Wednesday, March 25, 1987; 25/03/2530 | 1987-03-25T00:00:00Z; ٢٥/٠٣/١٩٨٧ | 25 mars 1987;
            31861 | 1987-03-25; 25 III 1987 | 870325; 昭和62年3月25日 | 1987 m. kovo 25 d.;
            04/03/1987 | 1987-04-03""",
        number="""$1,299.00 | 1299; 1.299,50 € | EUR 1 299.5; 2m 42sec | 2:42; 162000 | 2:42; 2.7 | PT2M42S | 3:10;
            1.5 kg | 1500 g; (12.50) | -12.5; 1,00,000 | 100000; 1'250 | 1250.0; 1 h 30 min | 90 min; 12 in | 1 ft;
            1h30 | 90 min; 12.50- | -12.5; €2.316,- | 2316.00; 129.-- | 129;
            500 gramos | 0,5 кг; 70 m² | 70 qm; $1.5M | 1500000;
            2分42秒 | 2 minutes and 42 seconds""",
        address="""12 bis rue Haute | 12b rue Haute; Polna 12 m. 4 | Polna 12/4; 港区芝二丁目5番6号 | 港区芝2-5-6;
            Calle Sol nº 12 3º B | Calle Sol 12, 3B | Calle Sol, 12 3ºB""",
        phone="""+44 20 7946 0958 | 020 7946 0958; (212) 555-0142 x12 | 1-212-555-0142;
            0049 30 901820 | +49 (0)30 901820""",
        email="""Ada@Mail.test | mailto:ada+news@mail.test; Ada <ada@mail.test> | ada@mail.test""",
        url="""https://www.shop.test/a/ | shop.test/a?utm_source=x""",
        code="""AB-12 34 | ab1234; 02134 | 2134.0""",
        coordinates="""48.85837, 2.29448 | 48°51'30.1"N 2°17'40.1"E; POINT (2.29448 48.85837) | 48.85837 2.29448""",
    ),
    ids=str,
)
def test_one_value_in_two_spellings_is_alike(case):
    alike, signals = compared(*case)
    assert (alike > 0.94, signals) == (True, set())


@pytest.mark.parametrize(
    "case",
    cases(
        text="""Stainless kettle | Stainles ketle; Москва | Moskva; Trần Thị Hương | Tran Thi Huong;
            张伟 | Zhang Wei""",
        person="""Bill Marsh | William Marsh; J. Marsh | Marsh, Jane; Mrs Ada Marsh | Ms Ada Marsh;
            Jon Marsh | John Marsh; Debra | Deborah; Kristof | Christoph; Chris | Christina; Brain | Brian;
            Marin | Martin; Наталья | Наталия""",
        address="""4 Mill Rd | 4 Mill Road; Hauptstr. 5 | Hauptstraße 5; Apt 3, 14 Elm St | 14 Elm Street #3""",
        company="""UD Oriel Foods | Usaha Dagang Oriel Foods; Oriel Bank of the West | Oriel BW""",
        date="""1987-03-25 | 1987-03-26; 1987 | 1987-03-25""",
        number="""19.99 | 20; 2.2 lb | 1 kg""",
    ),
    ids=str,
)
def test_a_slip_or_a_short_form_contradicts_nothing(case):
    alike, signals = compared(*case)
    assert (alike > 0.6, signals) == (True, set())


@pytest.mark.parametrize(
    "case",
    cases(
        text="""mark | Guide to C | Guide to C++; mark | Guide to F# | Guide to F; mark | Lens +1.25 | Lens -1.25;
            mark | Tab T8 | Tab T8+; mark | Tab T8 | Tab T8e; mark | Bag O+ | Bag O-;
            mark | Grade B- pen | Grade B pen; number | Bolt 2.5 mm | Bolt 25 mm; number | Tube 3/4 in | Tube 34 in;
            number | Card £20 | Card $20; number | Disk 32 GB | Disk 256 GB; number | Rocky II | Rocky III;
            number | Fee 10.00 | Fee 1000; number | Tea 50 g | Tea 50 kg; number | Disk 2 TB | Disk 2 GB;
            number | Mat 3x5 | Mat 3x3; number | Tile 10 m² | Tile 10 m³; mark | Valve <5 bar | Valve >5 bar;
            word | Red mug | Blue mug; word | 周琳 | 周林; word | 김민준 | 김민중; word | कमल | कोमल;
            word | ข้าว | ขาว; word | ハンダ | パンダ; word | Lê Văn Hùng | Lê Văn Hưng;
            word | Vitamin C | Vitamin D; word | Shirt XL | Shirt XXL; mark | Grade A* | Grade A;
            word | Trần Văn Dũng | Trần Văn Dung; word | 王丽丽 | 王丽华; mark | Tab E85e | Tab E85;
            number | Saga I | Saga II; word | Saga X | Saga XI; number | Dose 5 µg | Dose 5 mg""",
        person="""name | Otto Marsh Jr. | Otto Marsh Sr.; name | Otto Marsh II | Otto Marsh III;
            name | Paul | Paula; name | Mr O. Marsh | Mrs O. Marsh; name | Mario Bo | Maria Bo;
            name | Ada Marsh | Ned Marsh; name | Li Wu | Lu Wu; name | Jason | Mason; name | Louis | Louise;
            name | Andrew | Andrea; name | Heiko | Heike; name | Marco | Mario; name | Christian | Christina;
            name | Μάριος | Μαρία; name | Мария | Марина; name | Ryan | Bryan; name | مینا | سینا""",
        address="""number | 14 Elm St | 16 Elm St; mark | 14 Elm St | 14a Elm St;
            number | Flat 4, 4 Elm St | Flat 5, 4 Elm St; mark | Bellweg 69b | Belweg 69""",
        date="""distance | 1961-05-17 | 17/09/1986; distance | 1961-05-17 | 1986-05-17""",
        number="""distance | 2:42 | 4:50; distance | 1.5 | 15; distance | -2.5 | 2.5; distance | $50 | €50""",
        code="""code | AB1234 | XY9876""",
        phone="""code | 212-555-0142 | 212-731-9968""",
        email="""code | ada@mail.test | ned@mail.test""",
        coordinates="""distance | 48.858, 2.294 | 48.899, 2.351""",
    ),
    ids=str,
)
def test_what_a_person_would_keep_apart_raises_a_signal(case):
    kind, signal, *values = case
    alike, signals = compared(kind, *values)
    assert alike < 1
    assert signal in signals


def test_two_words_that_are_both_in_use_are_no_slip():
    others = [f"{word} {trade}" for word in ("Galvex", "Galnex") for trade in ("foods", "motors")]
    assert compared("text", "Galvex dental", "Galnex dental")[1] == set()
    assert compared("text", "Galvex dental", "Galnex dental", *others)[1] == {"word"}


@pytest.mark.parametrize("dummy", ["DE 000000000", "GB999999999", "11111111111"])
def test_a_code_of_one_digit_over_and_over_is_blank(dummy):
    assert np.isnan(compared("code", dummy, "DE811907980")[0])


def test_the_end_of_a_long_text_is_read():
    opening = "The standard terms of this office apply to every notice that it gives. " * 40
    ends = ("Wanted is a baker for early shifts by the harbour.", "We seek one welder, nights only, near an airfield.")
    assert compared("text", *(opening + end for end in ends))[1] == {"passage"}


def people(count=120):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bdfgklmnprstaeiou"), 7)) for _ in range(3 * count)]
    return pl.DataFrame(
        {
            "name": [f"{a} {b}" for a, b in zip(words[:count], words[count : 2 * count], strict=True)],
            "email": [f"{word}@mail.test" for word in words[2 * count :]],
            "born": pl.Series(rng.integers(0, 12_000, count)).cast(pl.Date).cast(pl.String),
        }
    )


@pytest.mark.parametrize("count", [20, 120])
def test_a_value_that_many_strangers_share_is_blank(count):
    dummies = people(8).with_columns(
        name=people()["name"].tail(8), email=pl.lit("keine@firma.test"), born=pl.lit("1.1.1901")
    )
    values = Values.of(pl.concat([dummies, people(count).head(count - 8)]))
    assert [column.dummies for column in values.columns] == [(), ("keine@firma.test",), ("19010101",)]
    assert np.isnan(values.compare(np.array([0]), np.array([1])).alike[0, 1:]).all()


def test_strangers_are_known_by_their_names_whatever_else_they_share():
    rows = people(120).with_columns(**{name: people(120)["email"].str.head(6) + name for name in "abcd"})
    dummies = rows.head(8).with_columns(pl.lit(name).alias(name) for name in ("email", *"abcd"))
    values = Values.of(pl.concat([dummies, rows.tail(112)]), {"name": "person"})
    assert values.columns[1].dummies == ("email",)


def test_a_block_of_dummies_does_not_vouch_for_itself():
    tracks = {f"t{n}": people(120)["email"].str.head(6) + f" song {'abcd'[n]}" for n in range(4)}
    rows = people(120).select("name", **tracks)
    dummies = rows.head(9).with_columns(pl.lit(f"Piste {name[1]}").alias(name) for name in tracks)
    values = Values.of(pl.concat([dummies, rows.tail(111)]), dict.fromkeys(tracks, "text"))
    assert [column.dummies for column in values.columns] == [(), *((f"piste {n}",) for n in range(4))]


def test_a_few_categories_are_no_dummies_beside_their_own_slips():
    halls = ["Corn Exchange", "Drill Hall", "Winter Gardens", "Assembly Rooms"]
    slips = [hall[:at] + hall[at + 1 :] for hall in halls for at in (1, 2, 8)]
    rows = people(112).with_columns(hall=pl.Series(halls * 25 + slips))
    assert Values.of(rows, {"hall": "text"}).columns[-1].dummies == ()


def test_the_few_values_of_a_mostly_blank_column_are_no_dummies():
    suffixes = pl.Series(["JR"] * 13 + ["SR"] * 12 + ["II", "III", "IV", "Esq"] + [""] * 371)
    assert Values.of(people(400).with_columns(suffix=suffixes), {"suffix": "text"}).columns[-1].dummies == ()


def test_a_thai_title_is_a_word_of_its_own():
    assert compared("text", "คุณสมชาย พึ่งบุญ", "สมชาย พึ่งบุญ")[1] == set()


def test_the_values_of_a_large_entity_are_no_dummies():
    values = Values.of(pl.concat([people(), *[people().head(1)] * 15]))
    assert not any(column.dummies for column in values.columns)


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_few_rows_in_any_order_compare_as_they_do_in_their_table(name):
    content = LOOKALIKES[name](3).drop("id", "entity")
    whole, rows = Values.of(content), content.with_row_index().sort(content.columns)["index"].to_numpy()[:60]
    few = Values.of(content[rows], usual=Usual.unpack(whole.usual.pack()))
    for mine, theirs in zip(
        few.compare(np.arange(1, 60), np.arange(59)), whole.compare(rows[:-1], rows[1:]), strict=True
    ):
        np.testing.assert_allclose(mine, theirs, atol=1e-5)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=12) | st.text("019.,:/-+ e$°mk@", max_size=24), max_size=5))
def test_any_text_of_any_type_gives_numbers_from_0_to_1(texts):
    values = Values.of(pl.DataFrame({kind: pl.Series(texts, dtype=pl.String) for kind in TYPES}), {k: k for k in TYPES})
    found = values.compare(*np.triu_indices(len(texts), 1))
    assert all((np.nan_to_num(part) >= 0).all() and (np.nan_to_num(part) <= 1).all() for part in found)
    assert not np.isnan(found.conflicts).any()
    assert values.search_text().height == len(texts)


@pytest.mark.parametrize(("one", "other"), [("Driver v1.1", "Driver v1.10"), ("(+)-limonene", "(-)-limonene")])
def test_a_version_and_a_sign_in_brackets_are_kept(one, other):
    assert compared("text", one, other)[1] & {"number", "mark"}


def test_a_popular_given_name_is_no_dummy():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bdfgklmnprstaeiou"), 7)) for _ in range(80)]
    frame = pl.DataFrame({"given": ["Mia"] * 6 + ["Asdf"] * 6 + words[:28], "surname": words[40:]})

    assert Values.of(frame, dict.fromkeys(frame.columns, "person")).columns[0].dummies == ("asdf",)


def test_a_search_reads_the_same_words_of_a_passage_wherever_it_stands():
    rng = np.random.default_rng(0)
    opening, passage = (" ".join("".join(rng.choice(list("bdfgaeiou"), 3 + n % 7)) for n in range(120)) for _ in "ab")
    alone, late = Values.of(pl.DataFrame({"c": [passage, f"{opening} {passage}"]})).search_text()["c"]

    assert max(len(alone), len(late)) < 520
    assert len(set(alone.split()) & set(late.split())) >= 10


def test_a_long_run_of_thai_may_have_two_slips():
    text = "ขอบคุณสำหรับการใช้งานเว็บไซต์ของเราและโปรดแก้ไขข้อมูล"

    assert compared("text", text, text.replace("ห", "").replace("ป", "")) == (pytest.approx(0.95), set())


@pytest.mark.parametrize(("other", "signals"), [("ร้านเสือพรปราณีวงศ์", {"word"}), ("ร้านเสื้อพรปราณวงศ์", set())])
def test_in_a_thai_name_of_several_words_a_tone_counts_and_a_dropped_vowel_is_a_slip(other, signals):
    assert compared("text", "ร้านเสื้อพรปราณีวงศ์", other)[1] == signals
