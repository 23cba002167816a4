"""How alike two records are, as wholes and column by column. A blank cell agrees with nothing and denies nothing."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Floats, Ints, Pairs, Progress
from labeling.maths.groups import distinct_codes
from learning.maths.records.steadiness import Steadiness
from learning.maths.records.vectors import Vectors, found_in, overlap, row_sums
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.shards import Arrays, Shards, shard_function, slices
from learning.maths.text import CACHED_LETTERS, Cells, Tokenizer, joined
from learning.maths.values import SIGNALS, Values

WHOLE = (
    "similar spelling",
    "one is spelt within the other",
    "shared words",
    "one's words are within the other",
    "amount in common",
    "words that only the shorter has",
    "words that only the longer has",
    "a rare word in common",
    "shared numbers and codes",
    "different numbers and codes",
    "shared steady words",
    "amount of steady words in common",
    "steady words that each lacks",
    "steady words that one lacks",
    "enough to go by",
)
"""What is measured on whole records."""
MEASURES = (
    *WHOLE,
    "likeness",
    "similar cells",
    "one's cells are within the other's",
    "agreeing cells",
    "rare values in common",
    "the best cell",
    "differing cells",
    "conflicting cells",
    *SIGNALS.values(),
)
"""With what is pooled over the columns. None names a column, so each means the same in every table."""
LIKENESS = MEASURES.index("likeness")
"""A plain blend from 0 to 1, by which a record's candidates are first ranked."""
SHARD_LETTERS = 6_000_000
_PAIRS_AT_ONCE = 5000
ENOUGH = 0.3
"""A record that says less than this share of what others say is too thin to be alike."""
_MOVED = 0.85
"""How alike two cells count as, when their values have changed places with another column's."""


class Comparison(NamedTuple):
    measures: Floats
    """Pairs by `MEASURES`. The others are pairs by columns, from 0 to 1."""
    alike: Floats
    """NaN where a cell is blank."""
    within: Floats
    conflict: Floats
    weight: Floats
    """How much the vaguer of the two cells says."""

    def of(self, rows: Ints | slice) -> "Comparison":
        return Comparison(*(part[rows].astype(np.float32, copy=False) for part in self))


def compare_in_shards(
    cells: Cells, values: Values, shared: Arrays, pairs: Pairs, shards: Shards, progress: Progress
) -> Comparison:
    """Each shard is sent the text of just the records that it compares. `shared` is `Norms.of_words`."""
    letters = int(cells.row_lengths[pairs.left].sum()) + len(pairs) * cells.width
    chunks = slices(len(pairs), max(1, SHARD_LETTERS * len(pairs) // max(letters, 1)))
    by_column = (np.empty((len(pairs), cells.width), np.float16) for _ in Comparison._fields[1:])
    whole = Comparison(np.empty((len(pairs), len(MEASURES)), np.float32), *by_column)
    texts = cells.hashes
    results = shards(compare_records.__name__, shared, (_part(cells, pairs[chunk]) for chunk in chunks))
    for chunk, result in _pooled(zip(chunks, results, strict=True), len(pairs)):
        for target, part in zip(whole, _with_cells(values, texts, pairs[chunk], **result), strict=True):
            target[chunk] = part
        progress(chunk.stop / max(len(pairs), 1), "Comparing records")
    return whole


def _pooled(results: Iterable[tuple[slice, Arrays]], total: int) -> Iterator[tuple[slice, Arrays]]:
    """A wide table's shards hold few pairs. Going through all its columns for each would take quadratic time."""
    start, waiting = 0, []
    for chunk, result in results:
        waiting.append(result)
        if chunk.stop - start >= _PAIRS_AT_ONCE or chunk.stop >= total:
            whole, said = ([each[name] for each in waiting] for name in ("whole", "said"))
            yield slice(start, chunk.stop), {"whole": np.hstack(whole), "said": np.vstack(said)}
            start, waiting = chunk.stop, []


def _part(cells: Cells, pairs: Pairs) -> Arrays:
    rows, codes = distinct_codes(np.append(pairs.left, pairs.right))
    return cells.take(rows).pack() | {"ends": codes.astype(np.int32).reshape(2, -1)}


@shard_function
def compare_records(shared: Arrays, part: Arrays) -> Arrays:
    cells, vocabulary, (left, right) = Cells.unpack(part), Vocabulary.unpack(shared), part["ends"]
    read = (_read(cells.take(rows), vocabulary) for rows in cells.chunks(CACHED_LETTERS))
    *matrices, telling = zip(*read, strict=True)
    (grams, words, codes, pieces), by_cell = map(sparse.vstack, matrices), np.vstack(telling)
    said, common = row_sums(words), words[left].minimum(words[right])
    shorter, longer = np.minimum(said[left], said[right]), np.maximum(said[left], said[right])
    amount = row_sums(common)
    information, usual = by_cell.sum(axis=1), max(float(shared["information"].sum()), 1e-6)
    measures = [
        *overlap(grams, left, right),
        *overlap(words, left, right),
        *(np.log1p(part.clip(0)) for part in (amount, shorter - amount, longer - amount)),
        common.max(axis=1).toarray().ravel() if len(left) else amount,
        *_codes(codes, pieces, left, right),
        *Steadiness.unpack(shared).compared(words, common, vocabulary, left, right),
        (np.minimum(information[left], information[right]) / usual).clip(max=1.5),
    ]
    return {"whole": np.array(measures), "said": np.minimum(by_cell[left], by_cell[right])}


def _read(cells: Cells, vocabulary: Vocabulary) -> tuple[Any, ...]:
    """The records' runs of letters, words, codes and pieces of codes as vectors, and what each cell says."""
    tokenizer = Tokenizer(cells)
    # A code may be written in one piece on one side and in two or three on the other.
    runs = [tokenizer.words(count, codes_only=True) for count in (1, 2, 3)]
    tokens = tokenizer.grams(3), tokenizer.words(), runs[0], joined(*runs)
    vectors = [Vectors(cells, vocabulary, each) for each in tokens]
    return *(each.by_record for each in vectors), vectors[1].information


def _codes(codes: sparse.csr_matrix, pieces: sparse.csr_matrix, left: Ints, right: Ints) -> list[Floats]:
    """How much the two share of words with digits, and how much each has that the other lacks."""
    forth, back = found_in(codes, left, pieces, right), found_in(codes, right, pieces, left)
    total = row_sums(codes)
    unmatched = np.minimum(total[left] - forth, total[right] - back).clip(0)
    return [np.log1p(np.maximum(forth, back)), np.log1p(unmatched)]


def _with_cells(values: Values, texts: Ints, pairs: Pairs, whole: Floats, said: Floats) -> Comparison:
    """The measures of whole records, and those of their cells, each counting by how much it says."""
    alike, within, rarity, conflict = np.zeros((4, *said.T.shape), np.float32)
    filled, signals = np.zeros(alike.shape, bool), np.zeros((len(SIGNALS), len(pairs)), np.float32)
    said = np.ascontiguousarray(said.T)
    weight = said.clip(max=1)
    moved = _moved(texts, pairs, whole[WHOLE.index("one's words are within the other")] > 0.5)
    for place, column in enumerate(values.columns):
        at, *likeness, conflicts = column.compare(pairs.left, pairs.right)
        filled[place, at], alike[place, at], within[place, at], rarity[place, at] = True, *likeness
        swapped = at[moved[place, at]]
        alike[place, swapped], within[place, swapped] = _MOVED, 1
        for signal, raised in conflicts.items():
            strength = raised * ~moved[place, at]
            conflict[place, at] = np.maximum(conflict[place, at], strength)
            strongest = signals[list(SIGNALS).index(signal)]
            strongest[at] = np.maximum(strongest[at], strength * weight[place, at])
    said, weight = said * filled, weight * filled
    # Where two records have few columns in common, their spelling as wholes stands in.
    similar, nested = (
        ((cells * said).sum(axis=0) + records / 2) / (said.sum(axis=0) + 0.5)
        for cells, records in ((alike, whole[0]), (within, whole[1]))
    )
    enough = (whole[-1] / ENOUGH).clip(max=1)
    pooled = [
        enough * (0.4 * whole[0] + 0.2 * whole[2] + 0.4 * similar).clip(0, 1),
        enough * similar,
        enough * nested,
        np.log1p((alike**2 * weight).sum(axis=0)),
        np.log1p((alike**4 * rarity).sum(axis=0)),
        (alike * weight).max(axis=0),
        np.log1p(((1 - within) ** 2 * weight).sum(axis=0)),
        np.log1p((conflict * weight).sum(axis=0)),
    ]
    measures = np.vstack([enough * whole[:4], whole[4:], pooled, signals])
    return Comparison(measures.T, np.where(filled, alike, np.nan).T, within.T, conflict.T, weight.T)


def _moved(texts: Ints, pairs: Pairs, close: Bools) -> Bools:
    """Columns by pairs: where each record has the other's value in another column. Only `close` pairs are tried."""
    rows, moved = np.flatnonzero(close), np.zeros((texts.shape[1], len(pairs)), bool)
    one, other = texts[pairs.left[rows]], texts[pairs.right[rows]]
    for place in range(texts.shape[1]):
        at = np.flatnonzero((one[:, place] != other[:, place]) & (one[:, place] != 0) & (other[:, place] != 0))
        at = at[(one[at, place, None] == other[at]).any(axis=1)]
        moved[place, rows[at]] = (other[at, place, None] == one[at]).any(axis=1)
    return moved
