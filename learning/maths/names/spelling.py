"""One alphabet for words in every script, in which spellings of the same sound come close together.

Capitals stand for sounds that Latin writes with several letters (C ch, S sh, Z zh, X kh, G gh, T th,
D dh), for the Arabic letters that may be a vowel or not (A alif, W waw, Y ya, E ayn, H ta marbuta), and
for those that also write a foreign sound (B for b and p, F for f and v, J for j and g).
"""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

MOST_LETTERS = 24
VOWELS = "aeiouy"
ARABIC_VOWELS = "AWYEH"
ALPHABET = "abdefghijklmnopqrstuvwyzCSZXGTDBFJ" + ARABIC_VOWELS + "0123456789"

_ARABIC = dict(
    zip(
        "اأإآٱىبپتٹثجچحخدڈډذرڑړزژږسشښصضطظعغفڤقكکگګڭلمنںڼهہھەةۀوۆۇؤيیېۍےێئءځڅټ",
        "AAAAAYBpttTJChXdddDrrrzZZsSSsDtDEGFvqkkggglmnnnhhhHHHWWWWYYYYYYEEzst",
        strict=True,
    )
)
_SOUNDS = {
    "shch": "S", "tsch": "C", "sch": "S", "tch": "C", "dzh": "j", "dsch": "j", "dj": "j", "sh": "S", "ch": "C",
    "cz": "C", "sz": "S", "zh": "Z", "kh": "X", "gh": "G", "th": "T", "dh": "D", "ph": "f", "ck": "k",
    "ce": "se", "ci": "si", "cy": "si", "c": "k", "x": "ks", "ou": "u", "oo": "u", "ee": "i", "tz": "ts",
}  # fmt: skip
_SOUND = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))
_DOUBLED = re.compile(r"(\D)\1+")
_SILENT = re.compile(r"['`´‘’ʻʼʾʿ\u0640\u064b-\u065f\u0670\u200b-\u200f]")
_LETTERS = re.compile(r"[\u0621-\u064a\u0671-\u06d5]+|[a-z0-9]+")
_NOT_ARABIC = re.compile(r"[^\x00-\x7f\u0621-\u064a\u0671-\u06d5]+")
_SYLLABLES = re.compile(r"[\u3400-\u9fff\uac00-\ud7a3]")
_CLASSES = str.maketrans("CSZXGTDBFJqgjzpv", "sskkktdbfkkkksbf", VOWELS + ARABIC_VOWELS + "w")


@lru_cache(maxsize=1 << 16)
def split_words(name: str) -> list[str]:
    """Lower-case words, in Arabic script or in ASCII. Each Chinese or Korean syllable is a word."""
    if not name.isascii():
        name = _SYLLABLES.sub(r" \g<0> ", _SILENT.sub("", unicodedata.normalize("NFKC", name)))
        name = _NOT_ARABIC.sub(lambda found: anyascii(found[0]), name)
    return _LETTERS.findall(_SILENT.sub("", name).lower())


def spell(word: str) -> str:
    """One of `split_words`' words in the common alphabet."""
    if word.isascii():
        return _undoubled(_SOUND.sub(lambda found: _SOUNDS[found[0]], word))
    return _undoubled("".join(_ARABIC.get(letter, "") for letter in word.replace("تش", "چ")))


def _undoubled(spelling: str) -> str:
    return _DOUBLED.sub(r"\1", spelling)[:MOST_LETTERS]


def skeleton(spelling: str) -> str:
    """The consonants, with similar ones made equal: what Arabic script and any romanisation share."""
    return _undoubled(spelling.translate(_CLASSES)).removesuffix("h")
