"""Writing SVG. Every text and attribute is escaped here, and nowhere else."""

import re
from collections.abc import Iterable, Mapping
from html import escape

WIDTH = 440
# Mid tones, each with a contrast of about 3 to 1 or more on white and on near-black.
COLOURS = ("#3b82f6", "#ea580c", "#059669", "#c026d3", "#b58900", "#0891b2", "#e11d48", "#8b5cf6", "#65a30d", "#a8714a")
GREY = "#8b93a1"
# About the width of a letter, to leave room for labels without measuring them.
LETTER = 6.6

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Inside a page the chart is not the root, so this rule then matches nothing.
_STANDALONE = "<style>svg:root{color-scheme:light dark;background:Canvas;color:CanvasText}</style>"


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def shape(name: str, tip: str = "", /, **attributes: object) -> str:
    """An element with an optional tooltip. An underscore in an attribute's name stands for a hyphen."""
    return _element(name, _element("title", _escaped(tip)) if tip else "", attributes)


def rule(x1: float, y1: float, x2: float, y2: float, **attributes: object) -> str:
    return shape("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", **attributes)


def text(words: str, x: float, y: float, anchor: str = "middle", **attributes: object) -> str:
    return _element("text", _escaped(words), {"x": x, "y": y, "text_anchor": anchor, **attributes})


def shortened(words: str, letters: int) -> str:
    return words if len(words) <= letters else words[: letters - 1] + "…"


def document(title: str, height: float, parts: Iterable[str]) -> str:
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {WIDTH} {height:.0f}",
        "class": "plot",
        "role": "img",
        "aria-label": title,
        "fill": "currentColor",
        "font-family": "Inter, system-ui, sans-serif",
        "font-size": 12,
    }
    return _element("svg", _STANDALONE + "".join(parts), attributes)


def _element(name: str, inside: str, attributes: Mapping[str, object] | None = None) -> str:
    written = "".join(f' {key.replace("_", "-")}="{_escaped(value)}"' for key, value in (attributes or {}).items())
    return f"<{name}{written}>{inside}</{name}>"


def _escaped(value: object) -> str:
    return escape(_NOT_IN_XML.sub("", f"{round(value, 2):g}" if isinstance(value, float) else str(value)))
