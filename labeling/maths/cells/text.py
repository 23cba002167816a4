"""Text with the differences taken out that nobody means: case, accents, width and punctuation.

What does carry meaning stays: the script, vowel signs and tones, decimal points, and the signs of C++ or -2.5.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import polars as pl
from anyascii import anyascii

from labeling.maths.cells.han import simplified

SYLLABLES = r"\p{Han}\p{Hangul}"
"""In these scripts each character says as much as a word."""
VOWEL_SIGNS = r"[\pM\u0e30-\u0e33\u0e40-\u0e44]"
"""With tones. Thai writes some as letters."""
VIETNAMESE = r"[ơưƠƯ\u1ea0-\u1ef9]"
MARKS = "+#−%≤≥♭±∗"
SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}",
    *(
        rf"\p{{{name}}}"
        for name in (
            *("Cyrillic", "Arabic", "Hangul", "Greek", "Hebrew", "Thai", "Lao", "Khmer", "Myanmar", "Armenian"),
            *("Georgian", "Ethiopic", "Devanagari", "Bengali", "Gurmukhi", "Gujarati", "Oriya", "Tamil", "Telugu"),
            *("Kannada", "Malayalam", "Sinhala", "Tibetan"),
        )
    ),
)
# Accents, the optional vowel points of Arabic and Hebrew, and characters that take no space.
_OPTIONAL = r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640\p{Cf}\ufe00-\ufe0f]"
_BEYOND_ASCII = (pl.first().str.len_bytes() != pl.first().str.len_chars()).arg_true()
_VARIANTS = {
    **{letter: anyascii(letter) for letter in "ßæœøłđðþı"},
    **dict(zip("ςىیکة٫٬⁄♯", "σييكه.,/#", strict=True)),
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("’‘ʼʻ", "'"),
    "×": "x",
    **{chr(code): chr(code - 0x60) for code in range(ord("ァ"), ord("ヶ") + 1)},
}
_NUMBERS = [
    # With two points it is a code or a date, and three zeros after a point or a space are thousands.
    (r"\b([1-9]\d{0,2})[. ]000(?:[. ](000))?([^\d.,]|$)", "${1}000${2}${3}"),
    # Version 1.10 is not 1.1.
    (r"\b(v|ver|version|release|rev)(\.? ?\d+)\.([1-9]0)\b", "${1}${2}\x01${3}"),
    (r"(\d{3})\.(\d+)\.(\d)", "${1} ${2} ${3}"),
    (r"(\d) ?(?:per ?cent|prozent|pour ?cent|por ?ciento)\b", "${1}%"),
    (r"(\d),(\d{3})\b", "${1}${2}"),
    (r"(\d),(\d{3})\b", "${1}${2}"),
    (r"(\d),(\d{1,2}(?:[^\d,]|$))", "${1}.${2}"),
    (r"(^|\s)\.(\d)", "${1}0.${2}"),
    (r"(\d\.\d*[1-9])0+(\D|$)|(\d)\.00?(\D|$)", "${1}${2}${3}${4}"),
    (r"(\d)(?:st|nd|rd|th)\b", "${1}"),
    (r"(^|[\s(:=])-(\p{Sc}?\d)", "${1}−${2}"),
    (r"(\d)\.(\d)", "${1}\x01${2}"),
    (r"\b(\d{1,2})/(\d{1,2}(?:[^\d/]|$))", "${1}\x02${2}"),
    (r"(^|[^\d\x01])0+(\d)", "${1}${2}"),
]
_SIGNS = [
    ("&", " and "),
    (r"\(\+\)-?(\pL+)", "${1}+"),
    (r"\(-\)-?(\pL+)", "${1}−"),
    (r"(^|\s)<=? ?(\d)", "${1}≤${2}"),
    (r"(^|\s)>=? ?(\d)", "${1}≥${2}"),
    (r"(^|\s)(\pL{1,2})-(\s|$)", "${1}${2}−${3}"),
    (r"(^|\s)(\pL)\*(\s|$)", "${1}${2}∗${3}"),
    (r"\b(\pL) \+\+(\s|$)", "${1}++${2}"),
    # Between two words a plus joins them, and before a number it says nothing. Nor does the # of #12.
    (r"(^|[\s(:=])[+#]+|[+#]([\pL\d]{2})", "${1} ${2}"),
]
_WHOLE_WORDS = {"ii": "2", "iii": "3", "iv": "4", "vii": "7", "viii": "8", "ix": "9", "junior": "jr", "senior": "sr"}
_WHOLE_WORDS |= {"jnr": "jr", "snr": "sr"}
_THAI_TITLES = "คุณ|นางสาว|นาง|นาย"
"""They are written onto the name."""
_COUNTED = r"\b(vol|volume|part|book|phase|type|mark|mk|fund|chapter) "
"""After these, a single letter is a Roman numeral."""
_COUNTS = {"i": 1, "v": 5, "vi": 6, "x": 10, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_EDITION = r" (ed|edition|gen|generation|season|series)\b"


def has_tones(texts: pl.Series) -> bool:
    """Whether these are Vietnamese, whose accents are tones that tell words apart."""
    some = texts.gather(_beyond_ascii(texts)).str.normalize("NFC")
    return some.str.contains(VIETNAMESE).sum() > len(texts) / 20


def folded(texts: pl.Series, tones: bool = False) -> pl.Series:
    """In lower case, with no accents unless they are `tones`, and with 0 to 9 for all digits. Punctuation stays."""
    texts = texts.fill_null("")
    if len(at := _beyond_ascii(texts)):
        some = texts.gather(at).str.replace_all("[™®©℠]", "").str.replace_all(r"(\d)([¼-¾⅐-⅞])", "${1} ${2}")
        some = some.str.normalize("NFKD").str.to_lowercase()
        some = some.str.replace_all(r"\p{Cf}" if tones else _OPTIONAL, "").str.normalize("NFC")
        digits = some.str.extract_all(r"[\d--0-9]").explode().drop_nulls().unique()
        variants = _VARIANTS | {digit: str(unicodedata.digit(digit, 0)) for digit in digits}
        if len(han := some.str.extract_all(r"\p{Han}").explode().drop_nulls().unique()):
            variants |= {letter: simplified()[letter] for letter in han if letter in simplified()}
        texts = texts.clone().scatter(at, some.str.replace_many(variants))
    return texts.str.to_lowercase().str.replace_all(r"\s\s+|[\s-- ]", " ").str.strip_chars()


def words(texts: pl.Series) -> pl.Series:
    """Folded texts as words with one space between them. 1,50 and 1.5 are one word, and 15 is another."""
    texts = rewritten(texts, r"['\x01\x02]", [(r"(\pL)'(\pL)", "${1}${2}"), (r"[\x01\x02]", " ")])
    texts = rewritten(rewritten(texts, r"\d", _NUMBERS), "[-+#&<>*]", _SIGNS)
    texts = texts.str.replace_all(rf"[^\pL\pM\d\p{{Sc}}{MARKS}\x01\x02]+", " ").str.strip_chars()
    texts = rewritten(texts, r"^\p{Thai}", [(f"^({_THAI_TITLES}) ?", "${1} ")])
    whole = [(rf"\b{word}\b", meant) for word, meant in _WHOLE_WORDS.items()]
    texts = rewritten(texts, rf"\b({'|'.join(_WHOLE_WORDS)})\b", whole)
    return rewritten(texts, r"[\x01\x02]| plus\b", [(r"\x01", "."), (r"\x02", "/"), (r"(\d) plus\b", "${1}+")])


@lru_cache(maxsize=1024)
def header_words(name: str) -> str:
    """PassportNo and passport_no are both "passport no"."""
    spaced = pl.Series([name]).str.replace_all(r"([a-z])([A-Z])", "${1} ${2}")
    return folded(spaced).str.replace_all(r"[^\pL\pM\d]+", " ").str.strip_chars().item()


def with_numerals(texts: pl.Series) -> pl.Series:
    """Texts that are `words`, with "part i" as "part 1" and "second edition" as "2 edition"."""
    steps = [(rf"{_COUNTED}{said}\b", f"${{1}} {n}") for said, n in _COUNTS.items()]
    steps += [(rf"\b{said}{_EDITION}", f"{n} ${{1}}") for n, said in enumerate(_ORDINALS, 1)]
    return rewritten(texts, rf"{_COUNTED}({'|'.join(_COUNTS)})\b|({'|'.join(_ORDINALS)}){_EDITION}", steps)


def scripts(texts: pl.Series) -> pl.Series:
    """0 for Latin letters alone, and otherwise a number for the script."""
    numbers, at = pl.Series(np.zeros(len(texts), np.uint8)), _beyond_ascii(texts)
    if len(at) and len(at := at.filter(texts.gather(at).str.contains(r"[\pL--\p{Latin}]"))):
        found = (pl.when(pl.first().str.contains(f"[{letters}]")).then(n) for n, letters in enumerate(SCRIPTS, 1))
        numbers.scatter(at, texts.gather(at).to_frame().select(pl.coalesce(*found, len(SCRIPTS) + 1)).to_series())
    return numbers


def in_latin(texts: pl.Series) -> pl.Series:
    """`words` as they sound, in the letters a to z. Signs stay as they are."""
    if not len(at := _beyond_ascii(texts)):
        return texts
    some = texts.gather(at).str.replace_all(f"[{SYLLABLES}]", " ${0} ")
    letters = some.str.extract_all(r"[\pL\pM--a-z]").explode().drop_nulls().unique()
    if len(letters):
        some = some.str.replace_many({one: "".join(filter(str.isalnum, anyascii(one))).lower() for one in letters})
    return texts.clone().scatter(at, some.str.replace_all(" +", " ").str.strip_chars())


def _beyond_ascii(texts: pl.Series) -> pl.Series:
    return texts.to_frame().select(_BEYOND_ASCII).to_series()


def rewritten(texts: pl.Series, needed: str, steps: Iterable[tuple[str, str]]) -> pl.Series:
    """One quick search spares most texts the slower replacements."""
    if not (found := texts.str.contains(needed)).any():
        return texts
    at, some = found.arg_true(), pl.first()
    for pattern, replacement in steps:
        some = some.str.replace_all(pattern, replacement)
    return texts.clone().scatter(at, texts.gather(at).to_frame().select(some).to_series())
