"""What the generators share: made-up words, slips, and the table of entities, look-alikes and copies."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_lowercase

import polars as pl

Row = dict[str, str]
_CHANGING = ("price", "phone", "email")
_ONSETS = "b br c ch d dr f g gr h j k l m n p pr r s sh st t tr v w z"


def word(rng: Random, syllables: int = 0) -> str:
    parts = [
        rng.choice(_ONSETS.split()) + rng.choice("aeiou") + rng.choice(["", "", "l", "n", "r", "s", "m"])
        for _ in range(syllables or rng.randint(2, 3))
    ]
    return "".join(parts).title()


def vocabulary(rng: Random, size: int, syllables: int = 0) -> list[str]:
    return [word(rng, syllables) for _ in range(size)]


def popular(rng: Random, choices: Sequence[str]) -> str:
    """The earlier choices are the commoner."""
    return choices[int(len(choices) * rng.random() ** 1.7)]


def another(rng: Random, choices: Sequence[str], than: str) -> str:
    return rng.choice([choice for choice in choices if choice != than])


def slip(rng: Random, text: str) -> str:
    """One letter of a longer word is dropped, doubled, changed or swapped with the next."""
    inner = [at for at in range(1, len(text) - 2) if text[at - 1 : at + 3].isalpha()]
    if not inner:
        return text
    at = rng.choice(inner)
    one, following = text[at : at + 2]
    wrong = rng.choice(ascii_lowercase if one.isascii() else text.replace(" ", ""))
    return text[:at] + rng.choice([following, one * 2 + following, wrong + following, following + one]) + text[at + 2 :]


def retyped(rng: Random, text: str, noise: float) -> str:
    text = slip(rng, text) if rng.random() < noise else text
    return rng.choice([text.upper(), text.lower()]) if rng.random() < 0.15 else text


def table(
    rng: Random,
    new: Callable[[], Row],
    look_alike: Callable[[Row], Row],
    written: Callable[[Row, float], Row],
) -> pl.DataFrame:
    """`written` gives an entity's cells, with the chance of a slip in each. That is 0 for its first row."""
    size = int(80 * 8 ** rng.random())
    copied, imitated, noise = rng.uniform(0.08, 0.5), rng.uniform(0.04, 0.3), rng.uniform(0.1, 0.5)
    rows, seen = [], set()
    for family in range(size):
        members = [new()]
        while rng.random() < (imitated if len(members) == 1 else 0.3):
            members.append(look_alike(members[0]))
        for member in members:
            first = written(member, 0)
            # Two draws of one look-alike are one thing, though their prices or phone numbers differ.
            if (key := tuple(cell.lower() for name, cell in first.items() if name not in _CHANGING)) in seen:
                continue
            seen.add(key)
            copies = rng.choice([1, 1, 1, 2, 3]) * (rng.random() < copied)
            labels = {"entity": str(len(seen)), "family": str(family)}
            rows += [cells | labels for cells in (first, *(written(member, noise) for _ in range(copies)))]
    rng.shuffle(rows)
    return pl.DataFrame(rows).with_row_index("id", 1).cast(pl.String)
