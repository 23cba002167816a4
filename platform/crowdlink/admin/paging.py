"""Pages of a list that is too long to count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.http import HttpRequest

T = TypeVar("T")
PAGE_SIZE = 25


@dataclass(frozen=True)
class Page(Generic[T]):
    number: int
    rows: Sequence[T]
    has_next: bool

    @property
    def has_previous(self) -> bool:
        return self.number > 1


def page_of(request: HttpRequest, fetch: Callable[[int, int], Sequence[T]]) -> Page[T]:
    """`fetch` takes the first row's place and a number of rows."""
    number = max(whole_number(request.GET.get("page", "")), 1)
    rows = list(fetch((number - 1) * PAGE_SIZE, PAGE_SIZE + 1))
    return Page(number, rows[:PAGE_SIZE], len(rows) > PAGE_SIZE)


def search_text(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def whole_number(text: str) -> int:
    """Zero for anything else, so that a mangled address leads to the start of a list."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0
