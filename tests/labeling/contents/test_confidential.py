"""National ids, card and bank numbers and passwords are hidden from workers unless the requester says otherwise."""

from hashlib import md5

import polars as pl
import pytest
from stdnum import ean, iban, luhn
from stdnum.pl import pesel

from labeling.contents.items import read_items

NUMBERS = [f"{n * 7919 + 104729:07}" for n in range(12)]
SCATTERED = [str(n * 69_621_977 + 123_456_791) for n in range(12)]


def read(header, values, roles=None):
    return read_items(
        pl.DataFrame({"id": list(map(str, range(len(values)))), "name": "Mary Quill", header: values}), roles
    )


@pytest.mark.parametrize(
    ("header", "values"),
    [
        *[
            (header, NUMBERS)
            for header in ("SSN", "soc_sec_id", "PassportNo", "Credit card", "Kontonummer", "身份证号")
        ],
        *[(header, ["plum", "hunter"]) for header in ("Password", "user_pwd", "Contraseña", "Пароль", "パスワード")],
        *[(header, NUMBERS) for header in ("PIN", "id_number", "Steuernummer", "เลขบัตรประชาชน")],
        ("ref", [f"{n[4:]}-45-{n[3:]}" for n in NUMBERS]),
        ("ref", [f"45391488{n}" + luhn.calc_check_digit(f"45391488{n}") for n in NUMBERS]),
        ("ref", ["", "n/a", *(f"DE{iban.calc_check_digits(f'DE0037040044000{n}')}37040044000{n}" for n in NUMBERS)]),
        ("ref", [f"MX12WZTE41157815{n}" for n in NUMBERS]),
        ("ref", [f"850312{n[3:]}" + pesel.calc_check_digit(f"850312{n[3:]}") for n in NUMBERS]),
        ("ref", [f"$2b$12${n * 7}" for n in NUMBERS]),
        ("ref", [md5(n.encode()).hexdigest() for n in NUMBERS]),
        ("ref", ["k8#Lp2qz", "Tr0ub4dor&3", "9xV!mm27", "n/a"]),
        ("ref", ["aB3dE9xQ", "Zq7RtY2m", "p0LkJ8hG"]),
        ("ref", ["x7k2mq9zt", "p4ww8r1vn", "m3n5bvq7k"]),
        ("ref", ["Summer2019", "rover77", "Biscuit1!", "plum"]),
        ("ref", ["123456", "qwerty", "dragon", "letmein", "sunshine"]),
        ("ref", SCATTERED),
        ("ref", ["correct horse battery staple", "violet anchor mango drift", "pencil river oven tiger"]),
        ("ref", ["lunar-badge-kettle", "Onion-Marble-Swift7", "PaperGoatWindow"]),
        ("ref", ["5XK2M9P", "1AB7C3D", "7HQZT4L", "2WN8RYE"]),
        ("ref", ["K4821937", "M7730215", "P1194826"]),
        ("FIN", ["5XK2M9P", "123"]),
        ("login", ["k8#Lp2qz", "Tr0ub4dor&3", "9xV!mm27"]),
        ("user_pass", ["rover77", "biscuit1", "plum2020"]),
        ("ref", [f"{n[:4]}-{n[4:]}-1" for n in SCATTERED]),
    ],
)
def test_a_secret_is_learnt_from_but_not_shown(header, values):
    table = read(header, values)
    assert table.roles == {"id": "id", "name": "shown", header: "model"}
    assert any("Hidden from workers" in note and header in note for note in table.notes)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("phone", [f"212-{n[4:]}-{n[3:]}" for n in NUMBERS]),
        ("order", [f"45391488{n}0" for n in NUMBERS]),
        ("barcode", [f"400638{n}" for n in NUMBERS]),
        ("ref", ["0-316-55452-9", "0-306-40615-2", "0-19-852663-6", "1-84356-028-3"]),
        ("passport_country", ["Peru", "Chad"]),
        ("passport expiry", ["2031-04-05", "2029-11-30"]),
        ("has_password", ["yes", "no"]),
        ("username", ["rover77", "ada1815", "ned2"]),
        ("customer_no", SCATTERED),
        ("ref", [f"20240{n}" for n in NUMBERS]),
        ("ref", [f"{n[:3]}-{n[3:6]}-{n[6:]}1" for n in SCATTERED]),
        ("ref", [f"{n}123" + ean.calc_check_digit(f"{n}123") for n in SCATTERED]),
        ("ref", ["25031987", "04111990", "17062001"]),
        ("ref", ["michael", "jennifer", "thomas", "jordan"]),
        ("ref", ["item1", "item2", "item3", "item4"]),
        ("ref", ["WH-1000XM4", "KX-TG6811", "A2482"]),
        ("ref", ["called and left message", "called and got through", "left message and called"]),
        ("ref", ["maria jose garcia lopez", "juan carlos perez soto", "ana lucia torres vega"]),
        ("ref", ["SW1A 1AA", "M1 1AE", "CR2 6XH", "DN55 1PT"]),
        ("ref", ["CUS48213", "CUS90417", "CUS17752"]),
        ("ref", ["41.123456", "52.654321", "38.918273"]),
        ("ref", ["#ff00aa", "#12ab9c", "#77e0d1"]),
        ("business", ["Tin Roof 2000", "Pan 123"]),
    ],
)
def test_an_ordinary_column_is_shown(header, values):
    assert read(header, values).roles[header] == "shown"


def test_the_requester_may_show_it():
    table = read("SSN", NUMBERS, {"ssn": "shown"})
    assert (table.roles["SSN"], table.notes) == ("shown", ())


def test_a_secret_is_found_though_the_first_rows_lack_it():
    assert read("ref", [""] * 1500 + [f"{n[4:]}-45-{n[3:]}" for n in NUMBERS]).roles["ref"] == "model"


def test_a_long_number_is_shown_where_the_rows_are_no_people():
    table = read_items(pl.DataFrame({"thing": "Steel kettle", "ref": SCATTERED}))
    assert table.roles["ref"] == "shown"
