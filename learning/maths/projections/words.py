"""The paper's features: an item's words, whatever its columns. Model files hold these hashes."""

import numpy as np
import polars as pl
from scipy import sparse

from labeling.maths.late import IMPORTING
from learning.maths.pages.terms import PAGE_LETTERS

COLUMNS = 1 << 22


def word_counts(content: pl.DataFrame) -> sparse.csr_matrix:
    # Imported late: scikit-learn takes as long to load as all the rest, and the default models need none of it.
    with IMPORTING:
        from sklearn.feature_extraction.text import HashingVectorizer

    if not content.height:
        return sparse.csr_matrix((0, COLUMNS), dtype=np.uint8)
    texts = content.select(pl.concat_str(pl.all(), separator=" ").str.slice(0, PAGE_LETTERS)).to_series()
    hasher = HashingVectorizer(
        n_features=COLUMNS,
        token_pattern=r"\w\w+|\d",
        strip_accents="unicode",
        stop_words="english",
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    counts = hasher.transform(texts)
    counts.data = counts.data.clip(max=255).astype(np.uint8)
    return counts
