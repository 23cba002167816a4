"""Columns that strangers must not see: national ids, card and bank numbers, and passwords.

A column gives itself away by its header, by the layout of its values, or by their check digits. Many countries' ids and
most bank accounts have neither, so a long number beside people's names is hidden unless its header explains it.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

import polars as pl

from labeling.contents.passwords import are_passwords, could_be_passphrases, could_be_passwords
from labeling.maths.cells.text import folded, header_words
from labeling.maths.cells.types import hinted_by, type_of

_PASSWORD = re.compile(
    r"(\b(pass ?(word|wd|phrase|code)|pwd?|secret|(api|access|private|secret) ?key|(api|access|auth|session) ?token"
    r"|security answer|cvv2?|cvc|passwort|kennwort|mot de passe|contrasena|senha|wachtwoord|losenord|haslo|sifre"
    r"|mdp|пароль( \w+)?)s?|密码|密碼|ぱすわーど|비밀번호)( ?(hash|plain|text|md5|sha\w*|\d))?$"
)
_NUMBER = re.compile(
    r"\b(ssn|sin|nino|ni (no|number)|soc(ial)? ?sec\w*|social insurance|national ?(id\w*|insurance|number|no)|nid|nric"
    r"|passport\w*|(id|identity) ?card|(personal|citizen|resident|government|taxpayer|tax) ?(id\w*|no|number)|i?tin"
    r"|drivers? (s )?licen[cs]e|driving licen[cs]e|nhs|medicare|aadhaa?r|cpf|curp|dni|nie|nif|rut|cedula|bsn|nir"
    r"|pesel|cnp|cpr|nik|personnummer|codice fiscale|steuer ?id\w*|\w*ausweis\w*|sozialversicherung\w*|reisepass\w*"
    r"|passeport|securite sociale|kimlik|pasaporte|паспорт\w*|снилс|инн"
    r"|(credit|debit|payment|bank) ?card\w*|(card|cc|account|acct) ?(no|nr|num|number)|ccn?|card$|pan|iban|bban"
    r"|bank ?(account|acct)\w*|routing|sort code|konto(nummer)?|kreditkarte\w*|tarjeta|cartao|carte bancaire|cuenta"
    r"|rib|clabe|номер (карты|счета)|^(pin|pass|social|bank|acct)$|nat ?id|id ?(number|no)|emirates id|hkid"
    r"|(dl|licen[cs]e) (no|number)|steuernummer|sv ?n(r|ummer)|(numero|no) (de )?compte|rekening\w*|cccd|jmbg|oib|egn"
    r"|henkilotunnus|hetu|fodselsnummer|rodne cislo|zehut|amka|рнокпп|иин|егн|іпн|pinfl|idnp|ktp|cmnd"
    r"|^fin( code)?$|fin kod\w*|rfc|cuil|ppsn?"
    r"|cnic|nin|tckn|afm|αφμ|taj|emso|kennitala|isikukood|asmens kodas|personas kods|ahv|avs|niss|nss)\b"
    r"|الرقم (الوطني|القومي)|رقم الهويه|บัตรประชาชน|תעודת זהות|आधार"
    r"|身份证|身分證|护照|银行卡|卡号|账号|まいなんばー|口座番号|주민(등록)?번호|계좌|카드번호"
)
_LAYOUTS = "|".join(
    (
        r"\d{3}[- ]\d\d[- ]\d{4}",  # The United States' social security number
        r"[a-z]{2} ?\d\d ?\d\d ?\d\d( ?[a-d]| [a-z])",  # British national insurance
        r"\d{3}\.\d{3}\.\d{3}-\d\d|756\.\d{4}\.\d{4}\.\d\d",  # Brazil, Switzerland
        r"\d\d[01]\d[0-3]\d-[1-8]\d{6}|\d{6}(19|20)\d\d[01]\d[0-3]\d\d{3}[\dx]",  # Korea, China
        r"[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z]|[a-z]{4}\d{6}[hm][a-z]{5}\w\d",  # Italy, Mexico
        r"[a-z]{3}p[a-z]\d{4}[a-z]|[stfg]\d{7}[a-z]|[0-3]\d[01]\d{3}[-+a]\d{3}\w",  # India, Singapore, the Nordics
        r"[a-z][12]\d{8}|\d\d[0156]\d[0-3]\d/\d{3,4}|\d{3}-\d{3}-\d{3}[- ]\d\d",  # Taiwan, Czechia, Russia
        r"[2-6]\d{3}([- ]\d{4}){3}|3\d{3}[- ]\d{6}[- ]\d{5}",  # Cards
        r"[a-z]{2}\d\d ?[a-z\d]{4}( ?\d){9,26}",  # Accounts in the manner of an IBAN, which some countries lack
        r"\d{5}-\d{7}-\d|\d\d[01]\d[0-3]\d-\d\d-\d{4}|784-?\d{4}-?\d{7}-?\d",  # Pakistan, Malaysia, the Emirates
        r"[a-z]{1,2}\d{6}\([\da]\)|[0-3]\d[01]\d{3}-\d{5}|\d\d-\d\d-\d\d \d{8}",  # Hong Kong, Latvia, British accounts
    )
)
_CHECKED = {
    r"[2-6]\d{15}|3[0678]\d{12}|3[47]\d{13}|[46]\d{18}": "luhn",
    r"[a-z]{2}\d\d[a-z\d]{11,30}": "iban",
    r"[\dxyz]\d{7}[a-z]": "es.nif",
    r"\d{7}[a-z]{1,2}": "ie.pps",
    r"\d{7,8}[\dk]": "cl.rut",
    r"\d{9}": "nl.bsn ca.sin au.tfn il.idnr pt.nif us.rtn",
    r"\d{10}": "se.personnummer gb.nhs cz.rc bg.egn ua.rntrc at.vnr ec.ci is_.kennitala",
    r"\d{11}": "br.cpf pl.pesel no.fodselsnummer de.idnr tr.tckimlik be.nn ee.ik hr.oib gr.amka ar.cuit",
    r"\d{12}": "in_.aadhaar se.personnummer jp.in_ ru.inn",
    r"\d{13}": "za.idnr th.pin ro.cnp si.emso ch.ssn",
    r"\d{15}": "fr.nir",
}
"""The look of a number, and the modules of python-stdnum that may vouch for its check digits."""
_OF_GOODS = re.compile(r"\b(isbn|ean|upc|gtin|bar ?code|sku|asin)")
_ISBN = r"^\d{1,5}-\d{1,7}-\d{1,6}-[\dX]$"
_EXPLAINED = re.compile(
    r"\b(order|invoice|receipt|ticket|tracking|serial|transaction|customer|client|member|employee|student|record|product"
    r"|item|part|model|user(name)?|login|handle|nick\w*|alias|slug|tag|file|image|checksum|time\w*|date|created|updated"
    r"|contact|whatsapp|msisdn|handy|npi|orcid|doi|zip|post\w*|cep|eircode|booking)s?\b"
)
_LOCKED = re.compile(r"\b(pass|key|auth\w*|cred\w*|token|hash)\b")
_OTHER_THINGS = {"phone", "number", "birth", "name", "title", "place", "brand", "company", "address", "variant"}
_SAMPLE, _TRIED = 200, 20
_FEWEST_CHECKED = 3


def confidential_columns(table: pl.DataFrame, names: Iterable[str]) -> set[str]:
    """Those among `names`. Each is judged by its first values, however far down they stand."""
    worded = (cells for cells in table.head(_SAMPLE) if cells.str.contains(r"[^\d\W]").any())
    has_people = cache(lambda: any(type_of(cells) in ("person", "email") for cells in worded))
    is_alone = len({*table.columns} - {"id"}) == 1
    filled = (table[name].filter(table[name] != "").head(_SAMPLE) for name in names)
    return {cells.name for cells in filled if _is_secret(cells) or (not is_alone and _may_be_secret(cells, has_people))}


def _is_secret(cells: pl.Series) -> bool:
    header = header_words(cells.name)
    if _PASSWORD.search(header) and not re.match(r"(has|is) ", header):
        return True
    values = _with_digits(cells)
    if _NUMBER.search(header):
        # Not the passport's country, nor the day that a card expires. An empty column may fill up further down.
        is_date = values.str.contains(r"^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|^\d\d/\d{2,4}$")
        return bool((~is_date).any()) or not len(cells)
    # An ISBN has the check digit of an NHS number, and some bar codes have that of a card.
    if _OF_GOODS.search(header) or (len(values) and values.str.contains(_ISBN).all()):
        return False
    if len(values) and (_is_laid_out(values) or _has_check_digits(folded(values.str.head(200)))):
        return True
    return are_passwords(cells.unique(maintain_order=True))


def _may_be_secret(cells: pl.Series, has_people: Callable[[], bool]) -> bool:
    header = header_words(cells.name)
    is_explained = _OF_GOODS.search(header) or _EXPLAINED.search(header) or hinted_by(cells.name) & _OTHER_THINGS
    if is_explained and not _LOCKED.search(header):
        return False
    values = cells.unique(maintain_order=True)
    is_worded = "remark" in hinted_by(cells.name) or re.search(r"keyword|skill|interest", header)
    if not is_worded and could_be_passphrases(values) and has_people() and type_of(values) != "person":
        return True
    numbered = values.filter(values.str.contains(r"\d")).head(_TRIED)
    return _are_personal_numbers(numbered, has_people) or could_be_passwords(values)


def _with_digits(cells: pl.Series) -> pl.Series:
    return cells.filter(cells.str.contains(r"(?s)\d.*\d.*\d")).unique(maintain_order=True).head(_TRIED)


def _is_laid_out(values: pl.Series) -> bool:
    return 2 * folded(values.str.head(200)).str.contains(f"^(?:{_LAYOUTS})$").sum() > len(values)


def _are_personal_numbers(values: pl.Series, has_people: Callable[[], bool]) -> bool:
    """Running numbers and times all begin alike, and are left out with phone numbers, dates and bar codes."""
    numbers = values.str.replace_all("[- ]", "")
    is_long = numbers.str.contains(r"^([A-Z]{0,4}\d{8,20}|[A-Z]{1,2}\d{7})[A-Z]?$")
    # Shorter ones, and those with letters anywhere, are all of one width and have no prefix in common.
    is_mixed = numbers.str.contains(r"^[A-Z\d]{7,20}$") & numbers.str.contains("[A-Z]")
    is_even = numbers.str.len_bytes().n_unique() == 1 and numbers.str.head(2).n_unique() > len(numbers) / 2
    numbers = numbers.filter(is_long | (is_mixed & is_even))
    if len(numbers) < max(_FEWEST_CHECKED, 0.7 * len(values)) or not has_people():
        return False
    is_isbn = values.str.contains(_ISBN).all()
    is_other = (
        type_of(values) in ("phone", "date") or is_isbn or all(map(import_module("stdnum.ean").is_valid, numbers))
    )
    return numbers.str.extract(r"(\d.)").n_unique() > 2 and not is_other


def _has_check_digits(values: pl.Series) -> bool:
    """One number in ten passes such a check by chance, so most must."""
    numbers = values.str.replace_all(r"[-. /]", "")
    for look, modules in _CHECKED.items():
        fitting = numbers.filter(numbers.str.contains(f"^(?:{look})$"))
        needed = max(0.7 * len(numbers), 1 if modules in ("luhn", "iban") else _FEWEST_CHECKED)
        for module in modules.split() if len(fitting) >= needed else ():
            if sum(map(import_module(f"stdnum.{module}").is_valid, fitting)) >= needed:
                return True
    return False
