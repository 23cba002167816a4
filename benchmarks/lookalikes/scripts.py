"""Made-up names in Chinese, Korean, Devanagari and Thai, beside others that look the same in Latin letters."""

from collections import defaultdict
from collections.abc import Callable
from random import Random

import polars as pl
from anyascii import anyascii

from benchmarks.lookalikes.making import Row, another, popular, table
from labeling.maths.cells.han import simplified

Script = tuple[Callable[[], str], Callable[[str], str]]
"""A maker of syllables, and from a syllable to another like it."""


def _by_sound(rng: Random, first: int, last: int) -> Script:
    sounds = defaultdict(list)
    for code in range(first, last):
        # The traditional form of a character is the same character.
        if chr(code) not in simplified():
            sounds[anyascii(chr(code))[:3]].append(chr(code))
    shared = [letters[:4] for letters in sounds.values() if len(letters) > 1]
    like = {letter: letters for letters in rng.sample(shared, min(80, len(shared))) for letter in letters}
    letters = rng.sample(list(like), len(like))
    return lambda: popular(rng, letters), lambda letter: another(rng, like[letter], letter)


def _by_signs(rng: Random, consonants: str, signs: str) -> Script:
    return lambda: rng.choice(consonants) + rng.choice(signs), lambda said: said[0] + another(rng, signs, said[1])


def other_scripts(seed: int) -> pl.DataFrame:
    rng = Random(f"scripts {seed}")
    (syllable, like), gap = [
        (_by_sound(rng, 0x4E00, 0x6200), ""),
        (_by_signs(rng, "कगचजतदनपबमयरलवशसह", "ािीुूेो"), " "),
        (_by_sound(rng, 0xAC00, 0xD7A4), ""),
        (_by_signs(rng, "กขคงจชดตนบปพมยรลวส", "ิีุู่้"), " "),
    ][seed % 4]

    def made_up(count: int, size: int) -> list[str]:
        return ["".join(syllable() for _ in range(size)) for _ in range(count)]

    surnames, towns, town_word = made_up(60, 3 if gap else 1), made_up(rng.choice([6, 30]), 3), syllable()
    employers = [name + gap + kind for name in made_up(rng.choice([5, 25]), 3) for kind in made_up(2, 3)]
    columns = rng.choice([["town"], ["town", "employer"], ["town", "employer"], ["employer", "phone"]])

    def new() -> Row:
        return {
            "surname": popular(rng, surnames),
            "given": "|".join(syllable() for _ in range(rng.choice([2, 3] if gap else [1, 2, 2]))),
            "town": popular(rng, towns),
            "employer": rng.choice(employers),
            "phone": f"0{rng.randint(100, 999)}-{rng.randint(1_000_000, 9_999_999)}",
        }

    def look_alike(person: Row) -> Row:
        given = person["given"].split("|")
        for at in rng.sample(range(len(given)), 1 if gap else rng.randint(1, len(given))):
            given[at] = like(given[at])
        surname = person["surname"] if gap or rng.random() < 0.5 else like(person["surname"])
        return person | {"surname": surname, "given": "|".join(given), "phone": new()["phone"]}

    def written(person: Row, noise: float) -> Row:
        name = person["surname"] + (" " if rng.random() < noise else gap) + person["given"].replace("|", "")
        cells = person | {"town": person["town"] + (gap + town_word) * (rng.random() < 2 * noise)}
        return {"name": name} | {column: cells[column] * (rng.random() >= noise / 5) for column in columns}

    return table(rng, new, look_alike, written)
