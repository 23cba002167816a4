"""What a requester says of the columns beyond their roles: their types, and the rules that no answer overrules."""

from collections.abc import Callable, Container, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from labeling.errors import InputError, quoted

TYPES = {
    "person": "Person's name",
    "company": "Company's name",
    "address": "Street address",
    "date": "Date",
    "number": "Number or amount",
    "phone": "Phone number",
    "email": "E-mail address",
    "url": "URL",
    "code": "Code",
    "coordinates": "Coordinates",
    "text": "Text",
    "page": "Web page about a name",
}


@dataclass(frozen=True)
class Guide:
    column_types: dict[str, str] = field(default_factory=dict)
    """Only those that overrule what the values suggest."""
    apart_if_different: tuple[str, ...] = ()
    same_if_equal: tuple[str, ...] = ()

    @classmethod
    def of(cls, said: Any) -> Self:
        """From a mapping with any of the fields' names. A rule may name one column or several."""
        types = said.get("column_types") or {}
        types = dict(types) if isinstance(types, list) and all(isinstance(pair, tuple) for pair in types) else types
        if not isinstance(types, Mapping) or not all(isinstance(each, str) for pair in types.items() for each in pair):
            raise InputError("column_types: Give each column's name and its type.")
        for name, kind in types.items():
            if kind not in TYPES:
                raise InputError(f"The type of {quoted(name)} is {quoted(kind)}. Choose from {', '.join(TYPES)}.")
        return cls(dict(types), _columns(said, "apart_if_different"), _columns(said, "same_if_equal"))

    def __bool__(self) -> bool:
        return bool(self.column_types or self.ruled)

    def __or__(self, later: "Guide") -> "Guide":
        rules = {name: (*getattr(self, name), *getattr(later, name)) for name in RULES}
        return Guide.of({"column_types": self.column_types | later.column_types, **rules})

    @property
    def ruled(self) -> list[str]:
        return list(dict.fromkeys([*self.apart_if_different, *self.same_if_equal]))

    def renamed(self, name_of: Callable[[str], str | None]) -> "Guide":
        """A column whose new name is None is left out."""
        types = {new: kind for name, kind in self.column_types.items() if (new := name_of(name))}
        rules = {rule: list(filter(None, map(name_of, getattr(self, rule)))) for rule in RULES}
        return Guide.of({"column_types": types, **rules})

    def within(self, columns: Container[str]) -> "Guide":
        return self.renamed(lambda name: name if name in columns else None)

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {rule: list(getattr(self, rule)) for rule in RULES}


RULES = ("apart_if_different", "same_if_equal")
GUIDE_FIELDS = ("column_types", *RULES)


def _columns(said: Any, rule: str) -> tuple[str, ...]:
    names = [said[rule]] if isinstance(said.get(rule), str) else said.get(rule) or ()
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{rule}: Give a list of the columns' names.")
    return tuple(dict.fromkeys(names))
