"""Columns that strangers must not see: national ids, card and bank numbers, and passwords.

A column gives itself away by its header, by the layout of its values, or by their check digits.
"""

import re
from importlib import import_module

import polars as pl

from labeling.maths.cells.text import folded, header_words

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
    r"|henkilotunnus|hetu|fodselsnummer|rodne cislo|zehut|amka|рнокпп)\b"
    r"|الرقم (الوطني|القومي)|رقم الهويه|บัตรประชาชน|תעודת זהות|आधार"
    r"|身份证|身分證|护照|银行卡|卡号|账号|まいなんばー|口座番号|주민(등록)?번호|계좌|카드번호"
)
_LAYOUTS = "|".join(
    (
        r"\d{3}[- ]\d\d[- ]\d{4}",  # The United States' social security number
        r"[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]",  # British national insurance
        r"\d{3}\.\d{3}\.\d{3}-\d\d|756\.\d{4}\.\d{4}\.\d\d",  # Brazil, Switzerland
        r"\d\d[01]\d[0-3]\d-[1-8]\d{6}|\d{6}(19|20)\d\d[01]\d[0-3]\d\d{3}[\dx]",  # Korea, China
        r"[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z]|[a-z]{4}\d{6}[hm][a-z]{5}\w\d",  # Italy, Mexico
        r"[a-z]{3}p[a-z]\d{4}[a-z]|[stfg]\d{7}[a-z]|[0-3]\d[01]\d{3}[-+a]\d{3}\w",  # India, Singapore, the Nordics
        r"[a-z][12]\d{8}|\d\d[0156]\d[0-3]\d/\d{3,4}|\d{3}-\d{3}-\d{3}[- ]\d\d",  # Taiwan, Czechia, Russia
        r"[2-6]\d{3}([- ]\d{4}){3}|3\d{3}[- ]\d{6}[- ]\d{5}",  # Cards
        r"\$(2[aby]|argon2\w*|[156y])\$.{20,}|(pbkdf2|argon2|bcrypt|scrypt)\w*[$:].{20,}",  # Hashed passwords
    )
)
_CHECKED = {
    r"[2-6]\d{15}|3[0678]\d{12}|3[47]\d{13}|[46]\d{18}": "luhn",
    r"[a-z]{2}\d\d[a-z\d]{11,30}": "iban",
    r"\d{8}[a-z]": "es.dni",
    r"\d{7,8}[\dk]": "cl.rut",
    r"\d{9}": "nl.bsn ca.sin au.tfn",
    r"\d{10}": "se.personnummer gb.nhs cz.rc bg.egn",
    r"\d{11}": "br.cpf pl.pesel no.fodselsnummer de.idnr tr.tckimlik be.nn ee.ik hr.oib gr.amka",
    r"\d{12}": "in_.aadhaar se.personnummer jp.in_",
    r"\d{13}": "za.idnr th.pin ro.cnp",
    r"\d{15}": "fr.nir",
}
"""The look of a number, and the modules of python-stdnum that may vouch for its check digits."""
_OF_GOODS = re.compile(r"\b(isbn|ean|upc|gtin|bar ?code|sku|asin)")
_TRIED = 20
_FEWEST_CHECKED = 3


def is_confidential(cells: pl.Series) -> bool:
    """From a sample of a column."""
    header = header_words(cells.name)
    if _PASSWORD.search(header) and not re.match(r"(has|is) ", header):
        return True
    values = cells.filter(cells.str.contains(r"(?s)\d.*\d.*\d")).unique(maintain_order=True).head(_TRIED)
    if _NUMBER.search(header):
        # Not the passport's country, nor the day that a card expires. An empty column may fill up further down.
        is_date = values.str.contains(r"^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|^\d\d/\d{2,4}$")
        return bool((~is_date).any()) or not (cells != "").any()
    # An ISBN has the check digit of an NHS number, and some bar codes have that of a card.
    if not len(values) or _OF_GOODS.search(header) or values.str.contains(r"^\d+(-\d+){2}-[\dX]$").all():
        return False
    values = folded(values.str.head(200))
    return 2 * values.str.contains(f"^(?:{_LAYOUTS})$").sum() > len(values) or _has_check_digits(values)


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
