"""National ids, card and bank numbers and passwords are hidden from workers unless the requester says otherwise."""

import polars as pl
import pytest
from stdnum import iban, luhn
from stdnum.pl import pesel

from labeling.contents.items import read_items

NUMBERS = [f"{n * 7919 + 104729:07}" for n in range(12)]


def read(header, values, roles=None):
    return read_items(pl.DataFrame({"id": list(map(str, range(len(values)))), "name": "Ada", header: values}), roles)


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
        ("ref", [f"850312{n[3:]}" + pesel.calc_check_digit(f"850312{n[3:]}") for n in NUMBERS]),
        ("ref", [f"$2b$12${n * 7}" for n in NUMBERS]),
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
        ("business", ["Tin Roof 2000", "Pan 123"]),
    ],
)
def test_an_ordinary_column_is_shown(header, values):
    assert read(header, values).roles[header] == "shown"


def test_the_requester_may_show_it():
    table = read("SSN", NUMBERS, {"ssn": "shown"})
    assert (table.roles["SSN"], table.notes) == ("shown", ())
