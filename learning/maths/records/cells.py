"""Comparing the cells of two records, column by column."""

from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from labeling.maths.arrays import Floats, Ints
from learning.maths.records.vectors import Vectors, found_in, overlap, row_sums
from learning.maths.text import Cells

_EDITED_LETTERS = 64
"""Longer cells are compared by their trigrams alone."""
_CONFLICT = 0.4
"""Two cells less alike than this begin to conflict."""


class CellComparison(NamedTuple):
    """Each is pairs by columns, from 0 to 1. Where a cell is blank, `alike` is NaN and the others are 0."""

    alike: Floats
    nested: Floats
    """How far the shorter cell lies in the longer."""
    conflict: Floats
    replaced: Floats
    """How far a word stands in another's place, as Mary for John. A typo or a short form hardly counts."""


def compare_cells(cells: Cells, grams: Vectors, letters: Vectors, left: Ints, right: Ints) -> CellComparison:
    """`letters` holds the words, weighted by their length."""
    filled = cells.lengths > 0
    both = filled[left] & filled[right]
    pair, column = np.nonzero(both)
    one, other = left[pair] * cells.width + column, right[pair] * cells.width + column
    cosine, contained = overlap(grams.by_cell, one, other)

    # One typo spoils three trigrams, which is most of a short cell.
    texts, lengths = cells.beginnings(_EDITED_LETTERS), cells.lengths.ravel().astype(np.float32) - 1
    edits = cpdist(texts[one], texts[other], scorer=OSA.distance, dtype=np.float32)
    longer = np.maximum(lengths[one], lengths[other])
    is_short = longer <= _EDITED_LETTERS
    edited = is_short * (1 - 2 * edits / longer)

    # A word is looked for in the whole record, since names get swapped and addresses spill over.
    total = row_sums(letters.by_cell)
    left_over = [
        total[cell] - found_in(letters.by_cell, cell, letters.by_record, record)
        for cell, record in ((one, right[pair]), (other, left[pair]))
    ]
    moved = 1 - np.minimum(left_over[0] / total[one], left_over[1] / total[other])
    fewest = np.minimum(*left_over)
    changed = (edits - np.abs(lengths[one] - lengths[other])) / fewest.clip(1)
    nested = np.maximum.reduce([contained, edited, 2 * moved - 1.2])

    result = CellComparison(np.full(both.shape, np.nan, np.float32), *np.zeros((3, *both.shape), np.float32))
    result.alike[both], result.nested[both] = np.maximum(cosine, edited).clip(max=1), nested
    result.conflict[both] = (1 - nested / _CONFLICT).clip(0)
    result.replaced[both] = is_short * (fewest > 0) * (2 * changed - 0.6).clip(0, 1)
    return result
