"""More tables from one: the same rows in the shapes that other people's tables take."""

from collections.abc import Callable

import numpy as np
import polars as pl

from benchmarks.people import made_up_words, mistyped

KEYS = ("id", "entity", "source")
Random = np.random.Generator
_PLACE = pl.int_range(pl.len()).over("entity")


def reshaped(frame: pl.DataFrame, rows: int, seed: int) -> pl.DataFrame:
    """About so many rows, with other duplicates, other sources and other columns, each by chance."""
    random = np.random.default_rng(seed)
    frame = frame[random.permutation(len(frame))]
    for choices in (_DUPLICATES, (_sampled(rows),), _SOURCES, _COLUMNS, _COLUMNS):
        frame = choices[random.integers(len(choices))](frame, random)
    return frame.with_columns(id=pl.Series(random.permutation(len(frame))).cast(pl.String))


def _content(frame: pl.DataFrame) -> list[str]:
    return [name for name in frame.columns if name not in KEYS]


def _luck(frame: pl.DataFrame, random: Random) -> pl.Series:
    """A number from 0 to 1 for each row, the same within an entity."""
    return pl.Series(random.random(len(frame) + 1)[frame["entity"].rank("dense").to_numpy()])


def _unchanged(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    return frame


def _sampled(rows: int) -> Callable[[pl.DataFrame, Random], pl.DataFrame]:
    def sample(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
        frame = frame.filter(max(3, rows // 6) > _PLACE)
        return frame[np.argsort(_luck(frame, random).to_numpy(), kind="stable")[:rows]]

    return sample


def _few_duplicates(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Most entities keep one row, from any source."""
    repeated = _luck(frame, random) < random.choice([0.01, 0.05, 0.15, 0.4])
    return frame.filter((_PLACE == 0) | (repeated & (int(random.integers(2, 5)) > _PLACE)))


def _only_duplicates(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    return frame.filter((pl.len().over("entity") > 1) | (_luck(frame, random) < 0.05))


def _multiplied(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Some rows are copied many times, with slips."""
    copies = frame[np.repeat(np.arange(len(frame)), (random.zipf(2.3, len(frame)) - 1).clip(max=40))]
    rate = random.uniform(0.1, 0.6)
    return pl.concat([frame, copies.with_columns(mistyped(random, copies[name], rate) for name in _content(frame))])


def _other_sources(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """None for a table that has them. Otherwise sources that say nothing, such as web and phone."""
    if "source" in frame.columns:
        return frame.drop("source")
    return frame.with_columns(source=pl.Series(random.integers(random.choice([2, 2, 4]), size=len(frame))))


def two_lists(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Two lists, which mostly name a thing once. Each may have its own style, and things that differ in a detail."""
    if "source" in frame.columns and frame["source"].n_unique() > 2:
        frame = frame.drop("source")
    if "source" not in frame.columns:
        most, step = [(2, 2), (8, 8), (8, 2)][random.choice(3, p=[0.75, 0.17, 0.08])]
        frame = frame.filter(most > _PLACE)
        first = (_PLACE % step == 0) & ((pl.len().over("entity") > 1) | (_luck(frame, random) < 0.5))
        frame = frame.with_columns(source=first.cast(pl.String))
    if random.random() < 0.55:
        frame = pl.concat([frame, *(_variants(frame, random, str(copy)) for copy in range(random.integers(1, 4)))])
    first = frame["source"] == frame["source"][0]
    # One list is often much shorter, or has little in common with the other.
    frame = frame.filter(~first | (pl.Series(random.random(len(frame))) < random.choice([1, 1, 0.6, 0.25, 0.1])))
    return _restyled(frame, random) if random.random() < 0.85 else frame


def _several_lists(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Three to five, each naming a thing once."""
    if "source" in frame.columns:
        return two_lists(frame, random)
    count = int(random.integers(3, 6))
    frame = frame.filter(count > _PLACE)
    frame = frame.with_columns(
        source=((_PLACE + (_luck(frame, random) * count).cast(pl.Int64)) % count).cast(pl.String)
    )
    return _restyled(_restyled(frame, random), random)


def _described(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """A long text that repeats the row, and then goes on as its source does for all rows that begin alike."""
    first = frame[_content(frame)[0]]
    kind = first.str.slice(0, 4) + (frame["source"].cast(pl.String) if "source" in frame.columns else "")
    words = made_up_words(random, 40 * len(frame) + 40, 3000).reshape((-1, 40)).arr.to_list()
    text = first + " " + words.list.head(int(random.integers(8, 40))).list.join(" ")[kind.rank("dense")]
    given = pl.Series(random.random(len(frame)) < 0.75)
    return frame.with_columns(text.zip_with(given, text.str.slice(0, 0)).alias(f"about {frame.width}"))


def _variants(frame: pl.DataFrame, random: Random, mark: str) -> pl.DataFrame:
    """For some entities another, as a catalogue has the next model: its rows with another word and other digits."""
    frame, names = frame.filter(_luck(frame, random) < 0.25), _content(frame)
    best = max(names, key=lambda name: frame[name].n_unique())
    words, made = frame[best].str.split(" ").explode().to_list(), []
    for rows in frame.partition_by("entity"):
        shared = sorted(set.intersection(*(set(cell.split()) for cell in rows[best])))
        if len(shared) < 2:
            continue
        old, new = shared[random.integers(len(shared))], words[random.integers(len(words))]
        digits = str.maketrans(*("".join(map(str, random.permutation(10)[:3])) for _ in range(2)))
        for row in rows.iter_rows(named=True):
            cells = {name: " ".join(new if word == old else word for word in row[name].split()) for name in names}
            made.append(row | {name: cell.translate(digits) for name, cell in cells.items()})
    variants = pl.DataFrame(made, frame.schema).with_columns(pl.col("id", "entity") + f"/{mark}")
    return variants.filter(pl.Series(random.random(len(made)) < 0.8))


def _restyled(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Each column as one of the sources writes it: with words left out, replaced or added, cut short, or not at all."""
    best, size = max(_content(frame), key=lambda name: frame[name].n_unique()), len(frame)
    for name in _content(frame):
        cells = frame[name]
        codes = pl.Series(random.integers(10 ** random.integers(1, 6, size))).cast(pl.String)
        styles = [
            _reworded(cells, random, replaced=0),
            _reworded(cells, random, replaced=0.5),
            _reworded(cells, random, replaced=0.3)
            + " "
            + codes.zip_with(pl.Series(random.random(size) < 0.6), cells.str.slice(0, 0)),
            cells + " " + made_up_words(random, size, 6) + " " + made_up_words(random, size, 300),
            cells.str.split(" ").list.head(3).list.join(" "),
            cells,
            cells,
            cells.str.slice(0, 0),
            cells.shuffle(int(random.integers(1000))).zip_with(pl.Series(random.random(size) < 0.6), cells),
        ]
        written = styles[random.integers(5 if name == best else len(styles))]
        own = (frame["source"] == frame["source"][int(random.integers(size))]) & (cells != "")
        frame = frame.with_columns(written.zip_with(own, cells).alias(name))
    return frame


def _reworded(cells: pl.Series, random: Random, *, replaced: float) -> pl.Series:
    """A quarter of the words go, and in this share of cases a word from another row takes the place."""
    rows = cells.str.split(" ").to_list()
    others = [word for row in rows for word in row]

    def reworded(word: str) -> list[str]:
        luck = 4 * random.random()
        return [word] if luck > 1 else [others[int(luck / replaced * len(others))]] if luck < replaced else []

    return pl.Series([" ".join(new for word in row for new in reworded(word)) or row[0] for row in rows])


def _thin_rows(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """One row in seven has only the column that says least."""
    *others, _ = sorted(_content(frame), key=lambda name: -frame[name].n_unique())
    thin = pl.Series(random.random(len(frame)) < 0.15)
    return frame.with_columns(pl.when(thin).then(pl.lit("")).otherwise(name).alias(name) for name in others)


def _fewer_columns(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """The column that tells most rows apart stays, and about two in three of the others."""
    names = _content(frame)
    best = max(names, key=lambda name: frame[name].n_unique())
    return frame.drop(name for name in names if name != best and random.random() < 0.35)


def _one_column(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """All in one text, whose parts come in any order or not at all, apart from the one that tells most."""
    names = sorted(_content(frame), key=lambda name: -frame[name].n_unique())
    kept = random.random((len(frame), len(names))) < [1, *[0.7] * (len(names) - 1)]
    texts = [" ".join(random.permutation(row[own])) for row, own in zip(frame[names].to_numpy(), kept, strict=True)]
    return frame.drop(names).with_columns(text=pl.Series(texts, dtype=pl.String).str.strip_chars())


def _joined_columns(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    names = _content(frame)[: random.integers(2, 9)]
    return frame.with_columns(pl.concat_str(names, separator=" ").str.strip_chars()).drop(names[1:])


def _misplaced_cells(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """Values that were typed into the first column."""
    first, *others = _content(frame)
    for name in others:
        moved = pl.Series(random.random(len(frame)) < 0.3)
        frame = frame.with_columns(
            pl.when(moved).then(pl.col(first) + " " + pl.col(name)).otherwise(first).alias(first),
            pl.when(moved).then(pl.lit("")).otherwise(name).alias(name),
        )
    return frame


def _idle_column(frame: pl.DataFrame, random: Random) -> pl.DataFrame:
    """A column that has nothing to do with the entity."""
    words = made_up_words(random, len(frame), random.choice([1, 4, 50, 5000]))
    if random.random() < 0.3:
        words = pl.Series(random.lognormal(3, 1, len(frame)).round(2)).cast(pl.String)
    return frame.with_columns(words.alias(f"idle {frame.width}"))


_DUPLICATES = (_unchanged, _unchanged, _few_duplicates, _few_duplicates, _only_duplicates, _multiplied)
_SOURCES = (*[_unchanged] * 4, _other_sources, two_lists, two_lists, _several_lists)
_COLUMNS = (
    *[_unchanged] * 5,
    _fewer_columns,
    _described,
    _one_column,
    _joined_columns,
    _misplaced_cells,
    _idle_column,
    _thin_rows,
)
