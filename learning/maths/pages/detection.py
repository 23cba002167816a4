"""Whether items are pages of prose or a table of records."""

import numpy as np
import polars as pl

from labeling.maths.items import Items
from learning.maths.pages.namesakes import SAMPLE, shared_name
from learning.maths.pages.terms import ADDRESS, Pages

SNIPPET_WORDS = 12
ARTICLE_WORDS = 200
SAMPLED_BLOCKS = 15


def is_pages(items: Items) -> bool:
    """True for long texts, and for shorter ones about a shared name with little beside address and title.

    A catalogue's descriptions are neither that long nor about one name, and it has more fields.
    """
    if not len(items) or not items.content.width:
        return False
    sample = items.content.gather_every(len(items) // 1000 + 1)
    # Counted in bytes too, as some scripts are written without spaces.
    lengths = pl.all().str.count_matches(r"\S+"), pl.all().str.len_bytes() // 10
    words = np.hstack([sample.select(length).to_numpy() for length in lengths]).max(axis=1)
    if np.mean(words >= ARTICLE_WORDS) > 1 / 3:
        return True
    if np.median(words) < SNIPPET_WORDS:
        return False
    has_address = max(sample.select(pl.all().str.contains(ADDRESS).mean()).row(0)) > 0.5
    fields = sum(column.n_unique() > 1 and column.str.contains(r"\p{L}").any() for column in sample)
    if fields > (5 if has_address else 2):
        return False
    named = []
    for block in np.unique(items.block_codes[:: len(items) // SAMPLED_BLOCKS + 1]):
        codes = np.flatnonzero(items.block_codes == block)
        texts = Pages.of(items.content[codes[:: len(codes) // SAMPLE + 1]]).texts
        # One shared word may be a brand or a town, unless the items are from the web.
        named.append(len(shared_name(items.blocks[int(codes[0])], texts).split()) > (not has_address))
    return bool(np.mean(named) >= 0.5)
