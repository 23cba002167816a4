"""Which columns of a new file say the same as columns of earlier ones.

Three things count: the names, the kind of values, and whether rows that plainly match agree in the two columns.
The last is the idea of Bilke and Naumann, "Schema matching using duplicates" (2005).
"""

from collections.abc import Collection
from itertools import product

import polars as pl

from labeling.contents.likeness import Profile, amounts_in, meanings, names_alike, words_in

SAMPLE_ROWS = 3000
_MOST_COLUMNS = 60
_LEAST_SCORE = 0.55
# A column joins as a further part if the parts together are this much more like the other side.
_LEAST_GAIN = 0.06
_RARE = 3
_ENOUGH_TWINS, _TRUE_TWINS = 8, 0.5


def corresponding(earlier: pl.DataFrame, new: pl.DataFrame, settled: Collection[str] = ()) -> dict[str, str]:
    """Each column that should be read as another, and that other. Columns of one name correspond already.

    Those that are `settled` stay as they are. Several columns may join one, as a first and a last name a full name.
    """
    if set(earlier.columns) == set(new.columns):
        return {}
    frames = [_filled(frame.head(SAMPLE_ROWS)) for frame in (earlier, new)]
    olds, news = ({column.name: Profile.of(column) for column in frame} for frame in frames)
    free_old = [name for name in olds if name not in new.columns]
    free_new = [name for name in news if name not in earlier.columns and name not in settled]
    words = [_words(frame) for frame in frames] if free_old and free_new else []
    twins = _twins(*words) if words else pl.DataFrame()
    agreement = _agreement(words[0], words[1], twins) if twins.height >= 3 else {}
    # The samples of large files hold few true matches, and rows that share two words by chance agree in no column.
    are_telling = twins.height >= _ENOUGH_TWINS and max(agreement.values(), default=0) >= _TRUE_TWINS
    scores = {}
    for old, name in product(free_old, free_new):
        named, like = names_alike(old, name), olds[old].like(news[name])
        if olds[old].kind == news[name].kind != "text" and are_telling:
            cells = frames[0][old].gather(twins["row"]), frames[1][name].gather(twins["row_right"])
            like = _borne_out(olds[old].kind, like, *cells, by_name=named)
        scores[old, name] = like * (1 + named) + agreement.get((old, name), 0) + 0.4 * named
    groups = [([name], [name]) for name in olds if name in news]
    for (old, name), score in sorted(scores.items(), key=lambda scored: -scored[1]):
        if score >= _LEAST_SCORE and old in free_old and name in free_new:
            groups.append(([old], [name]))
            free_old.remove(old)
            free_new.remove(name)
    for name in free_new:
        _add_part(name, news, olds, [(mine, theirs) for theirs, mine in groups])
    for name in free_old:
        if name not in settled:
            _add_part(name, olds, news, groups)
    joins: dict[str, str] = {}
    for old_parts, new_parts in groups:
        whole = new_parts[0] if len(old_parts) > 1 else old_parts[0]
        joins |= {name: whole for name in (*old_parts, *new_parts) if name != whole}
    return joins


def name_the_same(earlier: pl.DataFrame, earlier_ids: pl.Series, new: pl.DataFrame, new_ids: pl.Series) -> bool:
    """Whether rows that plainly match mostly have one id, as where two lists share their article numbers."""
    frames = [_filled(frame.head(SAMPLE_ROWS)) for frame in (earlier, new)]
    if not all(frame.width for frame in frames):
        return False
    left, right = _twins(*map(_words, frames))
    return bool((earlier_ids.gather(left) == new_ids.gather(right)).sum() > max(len(left) / 2, 2))


def _is_name_part(name: str) -> bool:
    return meanings(name) - {"name"} in ({"first"}, {"middle"}, {"last"})


def _filled(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([column for column in frame if (column != "").any()][:_MOST_COLUMNS])


def _add_part(
    name: str, mine: dict[str, Profile], theirs: dict[str, Profile], groups: list[tuple[list[str], list[str]]]
) -> None:
    """Add a column to the group whose other side it helps most to make up, if any."""
    gains = []
    for parts, whole in groups:
        together, other = sum((mine[part] for part in parts[1:]), mine[parts[0]]), theirs[whole[0]]
        if len(whole) == 1 and other.numbers is None:
            if all(map(_is_name_part, (name, *parts))) and not _is_name_part(whole[0]):
                gains.append((1.0, parts))
            after = (together + mine[name]).like(other)
            gains.append((after - max(together.like(other), mine[name].like(other), _LEAST_SCORE - 0.1), parts))
    gain, parts = max(gains, default=(0, []))
    if gain >= _LEAST_GAIN:
        parts.append(name)


def _borne_out(kind: str, like: float, old: pl.Series, new: pl.Series, *, by_name: float) -> float:
    """Any two columns of dates or amounts look alike. If they say the same, then rows that plainly match show it."""
    if kind == "number":
        both = pl.DataFrame({"old": amounts_in(old), "new": amounts_in(new)}).drop_nulls()
        shown = both.select(pl.corr("old", "new", method="spearman").fill_nan(0).fill_null(0).clip(0) ** 2).item()
    else:
        # However a date or a phone number is written, these stay.
        read = r"\d{4}" if kind == "date" else r"(\w{5})$"
        ends = (cells.str.to_lowercase().str.replace_all(r"\W", " " * (kind == "date")) for cells in (old, new))
        both = pl.DataFrame([cells.str.extract(read, 0).alias(str(at)) for at, cells in enumerate(ends)]).drop_nulls()
        shown = both.select((pl.nth(0) == pl.nth(1)).mean()).item()
    return like if both.height < _ENOUGH_TWINS else max(float(shown), like * min(1, by_name + 2 * float(shown)))


def _agreement(left: pl.DataFrame, right: pl.DataFrame, twins: pl.DataFrame) -> dict[tuple[str, str], float]:
    """For two columns, how much more often they share a word in rows that plainly match than in any rows."""
    strangers = twins.with_columns(pl.col("row_right").gather((pl.int_range(pl.len()) + pl.len() // 2) % pl.len()))
    shares: dict[tuple[str, str], float] = {}
    for pairs, sign in ((twins, 1), (strangers, -1)):
        shared = pairs.join(left, on="row").join(right, left_on=["row_right", "word"], right_on=["row", "word"])
        dice = shared.group_by("column", "column_right").agg((2 / (pl.col("size") + pl.col("size_right"))).sum())
        for old, name, total in dice.iter_rows():
            shares[old, name] = shares.get((old, name), 0) + sign * round(total / (twins.height + 3), 6)
    return shares


def _words(frame: pl.DataFrame) -> pl.DataFrame:
    """`row, column, word`, and the `size` of the cell in words."""
    cells = pl.concat(
        words_in(column).to_frame("word").with_row_index("row").with_columns(column=pl.lit(column.name))
        for column in frame
    )
    return cells.with_columns(size=pl.col("word").list.len()).explode("word").drop_nulls()


def _twins(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    """Rows that share more rare words with each other than with any other, and two at least."""
    mine, theirs = (
        side.select("row", "word").unique().filter(pl.len().over("word") <= _RARE) for side in (left, right)
    )
    pairs = mine.join(theirs, on="word").group_by("row", "row_right").len()
    best = (pl.col("len") == pl.col("len").max().over(side) for side in ("row", "row_right"))
    return pairs.filter(pl.col("len") > 1, *best).sort("row", "row_right").drop("len")
