"""An item as a card: a title, a link, pictures, and its other fields, of which the long ones fold."""

import re
from dataclasses import dataclass
from html import escape

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from labeling.contents.excerpts import EXCERPT_CHARACTERS, PAGE_TEXT, Name, excerpt, name_of_pages
from labeling.tables.table import column_key
from labeling.worker.tasks import Task

LONGEST_TEXT = 20_000
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S{0,2000}", re.IGNORECASE)


@dataclass(frozen=True)
class Field:
    label: str
    brief: SafeString
    whole: SafeString | None
    is_cut: bool
    link: str

    @property
    def row(self) -> SafeString:
        """As a row of a card's list. A HIT has dozens of plain ones, and a template takes five times as long."""
        plain = f'<p dir="auto" data-words>{self.brief}</p>' if self.brief else '<p class="blank">–</p>'
        value = self.drawn if self.link or self.whole else plain
        return SafeString(f'<dt dir="auto">{escape(self.label)}</dt><dd>{value}</dd>')

    @property
    def drawn(self) -> SafeString:
        return render_to_string("worker/field.html", {"field": self})


@dataclass(frozen=True)
class Card:
    key: str
    # Plain text by which controls name the item.
    label: str
    title: SafeString | None
    link: str
    pictures: list[str]
    texts: list[Field]
    fields: list[Field]

    @property
    def rows(self) -> SafeString:
        return SafeString("".join(field.row for field in self.fields))

    @property
    def address(self) -> str:
        return re.sub(r"(?i)^https?://(www\.)?", "", self.link)


def name_in(task: Task) -> Name:
    return name_of_pages(list(task.items.values()), task.block)


def cards_of(task: Task, picture_columns: list[str], name: Name) -> list[Card]:
    rows = list(task.items.values())
    filled = [column for column in rows[0] if any(row[column].strip() for row in rows)]
    title = _title_column([column for column in filled if column not in picture_columns])
    return [
        _card(key, place, {column: row[column].strip() for column in filled}, title, picture_columns, name)
        for place, (key, row) in enumerate(task.items.items(), 1)
    ]


def _title_column(columns: list[str]) -> str:
    """`title`, or the only column that is some kind of name: a first name alone is no title."""
    titles = [column for column in columns if column_key(column) in ("title", "candidate")]
    names = [column for column in columns if column_key(column).endswith(("name", "title"))]
    return titles[0] if titles else names[0] if len(names) == 1 else ""


def _card(
    key: str, place: int, cells: dict[str, str], title_column: str, picture_columns: list[str], name: Name
) -> Card:
    title = cells.pop(title_column) if 0 < len(cells.get(title_column, "")) < EXCERPT_CHARACTERS else ""
    addresses = [column for column, cell in cells.items() if WEB_ADDRESS.fullmatch(cell)]
    pictures = [cells.pop(column) for column in addresses if column in picture_columns]
    link = next((cells.pop(c) for c in addresses if c in cells and column_key(c) in ("url", "link")), "")
    fields = [_field(column, cell, name) for column, cell in cells.items() if cell or column != title_column]
    return Card(
        key=key,
        label=Truncator(title or next(filter(None, cells.values()), "")[:100] or f"Item {place}").chars(60),
        title=_marked(name, title) if title else None,
        link=link,
        pictures=pictures,
        texts=[field for field in fields if column_key(field.label) in PAGE_TEXT and field.brief],
        fields=[field for field in fields if column_key(field.label) not in PAGE_TEXT],
    )


def _field(column: str, cell: str, name: Name) -> Field:
    folds = len(cell) > EXCERPT_CHARACTERS * 1.2
    return Field(
        label=column.replace("_", " "),
        brief=_marked(name, excerpt(cell, name) if folds else cell),
        whole=_marked(name, cell[:LONGEST_TEXT]) if folds else None,
        is_cut=len(cell) > LONGEST_TEXT,
        link=cell if WEB_ADDRESS.fullmatch(cell) else "",
    )


def _marked(name: Name, text: str) -> SafeString:
    """The text as HTML, with the name in bold."""
    parts = map(escape, name.split(text))
    return SafeString("".join(f"<b>{part}</b>" if place % 2 else part for place, part in enumerate(parts)))
