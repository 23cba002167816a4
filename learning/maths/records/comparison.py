"""How alike two records are, as wholes and column by column. A blank cell agrees with nothing and denies nothing."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist
from scipy import sparse

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from learning.maths.records.vocabulary import BITS, Vocabulary, buckets
from learning.maths.shards import Arrays, Shards, shard_function, slices
from learning.maths.text import Cells, Tokenizer, Tokens, joined

MEASURES = (
    "similar spelling",
    "shared words",
    "one's words are in the other",
    "shared numbers and codes",
    "different numbers and codes",
    "columns that agree",
    "columns that conflict",
    "amount in common",
)
SHARD_LETTERS = 3_000_000
_EDITED_LETTERS = 64
_CONFLICT = 0.4


class Comparison(NamedTuple):
    measures: Floats
    """Pairs by `MEASURES`."""
    columns: Floats
    """Pairs by columns: from 0 for nothing in common to 1 for the same text, and NaN where a cell is blank."""


def compare_in_shards(
    cells: Cells, vocabulary: Vocabulary, pairs: Pairs, shards: Shards, progress: Progress = no_progress
) -> Comparison:
    """Each shard is sent the text of just the records that it compares."""
    letters = int(cells.row_lengths[pairs.left].sum()) + len(pairs) * cells.width
    chunks = slices(len(pairs), max(1, SHARD_LETTERS * len(pairs) // max(letters, 1)))
    whole = Comparison(*(np.empty((len(pairs), width), np.float32) for width in (len(MEASURES), cells.width)))
    results = shards(compare_records.__name__, vocabulary.pack(), (_part(cells, pairs[chunk]) for chunk in chunks))
    for chunk, result in zip(chunks, results, strict=True):
        whole.measures[chunk], whole.columns[chunk] = result["measures"], result["columns"]
        progress(chunk.stop / max(len(pairs), 1), "Comparing records")
    return whole


def _part(cells: Cells, pairs: Pairs) -> Arrays:
    rows, codes = np.unique(np.append(pairs.left, pairs.right), return_inverse=True)
    return cells.take(rows).pack() | {"ends": codes.astype(np.int32).reshape(2, -1)}


@shard_function
def compare_records(shared: Arrays, part: Arrays) -> Arrays:
    return compare(Cells.unpack(part), Vocabulary.unpack(shared), *part["ends"])._asdict()


def compare(cells: Cells, vocabulary: Vocabulary, left: Ints, right: Ints) -> Comparison:
    tokenizer = Tokenizer(cells)
    grams, words = tokenizer.grams(3), tokenizer.words()

    def by_record(tokens: Tokens) -> sparse.csr_matrix:
        weights = vocabulary.rarity(buckets(tokens)) * cells.weights[tokens.cell]
        return _vectors(tokens.cell // cells.width, len(cells), buckets(tokens), weights)

    spelling, _ = _overlap(by_record(grams), left, right)
    word_vectors = by_record(words)
    shared_words, contained = _overlap(word_vectors, left, right)
    amount = _row_sums(word_vectors[left].minimum(word_vectors[right]))

    # A code may be written in one piece on one side and in two or three on the other.
    codes = by_record(tokenizer.words(codes_only=True))
    pieces = by_record(joined(*(tokenizer.words(count, codes_only=True) for count in (1, 2, 3)))).sign()
    found = [_row_sums(codes[one].multiply(pieces[other])) for one, other in ((left, right), (right, left))]
    unmatched = np.minimum(_row_sums(codes)[left] - found[0], _row_sums(codes)[right] - found[1]).clip(0)

    columns, nested = _columns(cells, vocabulary, grams, left, right)
    said = np.bincount(words.cell, vocabulary.rarity(buckets(words)), cells.lengths.size)
    said = (said.clip(max=4) * cells.weights**2).astype(np.float32).reshape(cells.lengths.shape)
    weight = np.minimum(said[left], said[right])
    agree = (np.nan_to_num(columns) * weight).sum(axis=1) / weight.sum(axis=1).clip(0.3)
    conflict = ((1 - np.nan_to_num(nested, nan=1) / _CONFLICT).clip(0) * weight.clip(max=1)).sum(axis=1)

    measures = [spelling, shared_words, contained, np.log1p(np.maximum(*found)), np.log1p(unmatched)]
    return Comparison(np.column_stack([*measures, agree, np.log1p(conflict), np.log1p(amount)]), columns)


def _columns(cells: Cells, vocabulary: Vocabulary, grams: Tokens, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """How alike each two cells are, and how far the shorter lies in the longer."""
    filled = cells.lengths > 0
    both = filled[left] & filled[right]
    pair, column = np.nonzero(both)
    one, other = left[pair] * cells.width + column, right[pair] * cells.width + column
    vectors = _vectors(grams.cell, cells.lengths.size, buckets(grams), vocabulary.rarity(buckets(grams)))
    cosine, contained = _overlap(vectors, one, other)
    # One typo spoils three trigrams, which is most of a short cell.
    texts = cells.beginnings(_EDITED_LETTERS)
    edited = 2 * cpdist(texts[one], texts[other], scorer=OSA.normalized_similarity, dtype=np.float32) - 1
    edited[np.maximum(cells.lengths.ravel()[one], cells.lengths.ravel()[other]) > _EDITED_LETTERS] = 0
    alike, nested = np.full((2, *both.shape), np.nan, np.float32)
    alike[both], nested[both] = np.maximum(cosine, edited), np.maximum(contained, edited)
    return alike, nested


def _vectors(owner: Ints, owners: int, bucket: Ints, weights: Floats) -> sparse.csr_matrix:
    """A row of token weights for each owner. A repeated token counts once, at its highest weight."""
    # One sort of whole numbers does it all: a float's top 16 bits order as the float does.
    entries = (owner.astype(np.int64) << (BITS + 16)) | (bucket.astype(np.int64) << 16) | (weights.view(np.int32) >> 16)
    entries.sort()
    entries = entries[np.diff(entries >> 16, append=-1) != 0]
    data = (entries.astype(np.int32) << 16).view(np.float32)
    bounds = np.searchsorted(entries, np.arange(owners + 1) << (BITS + 16)).astype(np.int32)
    columns = (entries >> 16).astype(np.int32) & ((1 << BITS) - 1)
    return sparse.csr_matrix((data, columns, bounds), shape=(owners, 1 << BITS))


def _overlap(vectors: sparse.csr_matrix, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """The cosine of each two rows, and the share of the smaller that is in the larger."""
    shared = _row_sums(vectors[left].multiply(vectors[right]))
    size = _row_sums(vectors.power(2)).clip(1e-9)
    return shared / np.sqrt(size[left] * size[right]), (shared / np.minimum(size[left], size[right])).clip(max=1)


def _row_sums(matrix: sparse.csr_matrix) -> Floats:
    return np.asarray(matrix.sum(axis=1), dtype=np.float32).ravel()
