"""How alike two records are, as wholes and column by column. A blank cell agrees with nothing and denies nothing."""

from typing import NamedTuple

import numpy as np

from labeling.maths.arrays import Floats, Ints, Pairs, Progress
from learning.maths.records.cells import compare_cells
from learning.maths.records.vectors import Vectors, found_in, overlap, row_sums
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.shards import Arrays, Shards, shard_function, slices
from learning.maths.text import Cells, Tokenizer, joined

MEASURES = (
    "similar spelling",
    "shared words",
    "shared numbers and codes",
    "different numbers and codes",
    "similar cells",
    "one's cells are within the other's",
    "conflicting cells",
    "words replaced by others",
    "identical",
)
SHARD_LETTERS = 3_000_000
_ENOUGH = 0.45
"""A record that says less than this share of what others say is too thin to be sure of."""


class Comparison(NamedTuple):
    measures: Floats
    """Pairs by `MEASURES`."""
    columns: Floats
    """Pairs by columns: from 0 for nothing in common to 1 for the same text, and NaN where a cell is blank."""


def compare_in_shards(
    cells: Cells, vocabulary: Vocabulary, usual: float, pairs: Pairs, shards: Shards, progress: Progress
) -> Comparison:
    """Each shard is sent the text of just the records that it compares."""
    letters = int(cells.row_lengths[pairs.left].sum()) + len(pairs) * cells.width
    chunks = slices(len(pairs), max(1, SHARD_LETTERS * len(pairs) // max(letters, 1)))
    whole = Comparison(*(np.empty((len(pairs), width), np.float32) for width in (len(MEASURES), cells.width)))
    shared = vocabulary.packed | {"usual": np.array([usual])}
    results = shards(compare_records.__name__, shared, (_part(cells, pairs[chunk]) for chunk in chunks))
    for chunk, result in zip(chunks, results, strict=True):
        whole.measures[chunk], whole.columns[chunk] = result["measures"], result["columns"]
        progress(chunk.stop / max(len(pairs), 1), "Comparing records")
    return whole


def _part(cells: Cells, pairs: Pairs) -> Arrays:
    rows, codes = np.unique(np.append(pairs.left, pairs.right), return_inverse=True)
    return cells.take(rows).pack() | {"ends": codes.astype(np.int32).reshape(2, -1)}


@shard_function
def compare_records(shared: Arrays, part: Arrays) -> Arrays:
    return compare(Cells.unpack(part), Vocabulary.unpack(shared), float(shared["usual"][0]), *part["ends"])._asdict()


def compare(cells: Cells, vocabulary: Vocabulary, usual: float, left: Ints, right: Ints) -> Comparison:
    """`usual` is the `information` in an ordinary record of the table."""
    tokenizer = Tokenizer(cells)
    grams, words = (Vectors(cells, vocabulary, tokens) for tokens in (tokenizer.grams(3), tokenizer.words()))
    letters = Vectors(cells, vocabulary, tokenizer.words(), tokenizer.word_lengths.astype(np.float32))
    spelling, spelt_within = overlap(grams.by_record, left, right)
    shared_words, _ = overlap(words.by_record, left, right)
    alike, nested, conflicts, replaced = compare_cells(cells, grams, letters, left, right)

    said = words.information
    weight = np.minimum(said[left], said[right])
    shorter = np.minimum(said.sum(axis=1)[left], said.sum(axis=1)[right]).clip(1e-6)
    # What the two say in different columns is judged by the spelling of the whole records.
    elsewhere = shorter - weight.sum(axis=1)
    similar = ((np.nan_to_num(alike) * weight).sum(axis=1) + elsewhere * spelling) / shorter
    within = ((nested * weight).sum(axis=1) + elsewhere * spelt_within) / shorter
    # Two descriptions of one thing may well share nothing.
    terse = cells.weights.reshape(said.shape) ** 4
    denying = weight.clip(max=1) * np.minimum(terse[left], terse[right])

    enough = (shorter / max(_ENOUGH * usual, 1e-6)).clip(max=1)
    measures = [
        enough * spelling,
        enough * shared_words,
        *_codes(cells, vocabulary, tokenizer, left, right),
        enough * similar,
        enough * within,
        np.log1p((conflicts * denying).sum(axis=1)),
        (replaced * denying).max(axis=1),
        (enough == 1) & (spelling > 0.9999) & (similar > 0.9999),
    ]
    return Comparison(np.column_stack(measures), alike * (1 - replaced / 2))


def _codes(cells: Cells, vocabulary: Vocabulary, tokenizer: Tokenizer, left: Ints, right: Ints) -> list[Floats]:
    """How much the two share of words with digits, and how much each has that the other lacks."""
    codes = Vectors(cells, vocabulary, tokenizer.words(codes_only=True)).by_record
    # A code may be written in one piece on one side and in two or three on the other.
    runs = joined(*(tokenizer.words(count, codes_only=True) for count in (1, 2, 3)))
    pieces = Vectors(cells, vocabulary, runs).by_record
    forth, back = found_in(codes, left, pieces, right), found_in(codes, right, pieces, left)
    total = row_sums(codes)
    unmatched = np.minimum(total[left] - forth, total[right] - back).clip(0)
    return [np.log1p(np.maximum(forth, back)), np.log1p(unmatched)]
