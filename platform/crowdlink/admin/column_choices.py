"""A column's type and its rule, as two drop-downs."""

from collections.abc import Mapping

from labeling.maths.guide import RULES, TYPES, Guide

RULE_CHOICES = {
    "": "No rule",
    "apart_if_different": "Apart if different",
    "same_if_equal": "Same if equal",
    " ".join(RULES): "Both rules",
}


def type_choices(suggested: str | None) -> dict[str, str]:
    return {"": f"{TYPES[suggested]} (guessed)" if suggested else "Guess the type"} | TYPES


def rule_of(guide: Guide, column: str) -> str:
    return " ".join(rule for rule in RULES if column in getattr(guide, rule))


def chosen_guide(types: Mapping[str, str], rules: Mapping[str, str]) -> Guide:
    ruled = {rule: [column for column, chosen in rules.items() if rule in chosen.split()] for rule in RULES}
    return Guide.of({"column_types": {column: kind for column, kind in types.items() if kind}, **ruled})
