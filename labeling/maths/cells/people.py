"""What is known of given names and titles."""

from functools import cache

MALE = ("mr", "mister", "sir", "lord", "herr", "monsieur", "senor", "signor", "dhr", "bay", "shri")
FEMALE = (
    *("mrs", "ms", "miss", "dame", "lady", "frau", "madame", "mme", "mlle", "senora", "sra", "srta", "signora"),
    *("mevr", "bayan", "smt"),
)
GENERATIONS = ("jr", "sr", "filho", "neto", "fils", "pere")


@cache
def nicknames() -> frozenset[tuple[str, str]]:
    """Each English name with each of its short forms."""
    from nicknames import name_triplets

    return frozenset((name, short) for name, relation, short in name_triplets() if relation == "has_nickname")


@cache
def given_names() -> frozenset[str]:
    return frozenset(name for pair in nicknames() for name in pair if len(name) > 2)
