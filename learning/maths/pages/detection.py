"""Whether items are pages about namesakes or a table of records."""

from collections import Counter
from itertools import chain

import numpy as np
import polars as pl

from labeling.maths.items import Items
from learning.maths.pages.namesakes import SAMPLE, mentions, shared_name
from learning.maths.pages.terms import ADDRESS, Pages

SNIPPET_WORDS = 12
ARTICLE_WORDS = 200
SAMPLED_BLOCKS = 15
CONTEXT_LETTERS = 12
PAGES_PER_SITE = 10
RUN_WORDS, FORM_SHARE = 4, 0.15

NOTE = (
    "The items are compared as web pages, which are the same when they are about the same person or thing. "
    "If they are records, give the column with the longest texts the type Text."
)


def is_pages(items: Items) -> bool:
    """As the requester's types say. Otherwise true for texts about a shared name, and for whole pages from the web.

    Length alone says nothing: a catalogue's descriptions may be as long.
    """
    if not len(items) or not items.content.width:
        return False
    if "page" in items.types.values():
        return True
    sample = items.content.gather_every(len(items) // 1000 + 1)
    # Counted in bytes too, as some scripts are written without spaces.
    lengths = pl.all().str.count_matches(r"\S+"), pl.all().str.len_bytes() // 10
    words = np.maximum(*(sample.select(length).to_numpy() for length in lengths))
    long = bool(np.mean(words.max(axis=1) >= ARTICLE_WORDS) > 1 / 3)
    if sample.columns[words.sum(axis=0).argmax()] in items.types:
        return False
    if not long and np.median(words.max(axis=1)) < SNIPPET_WORDS:
        return False
    has_address = max(sample.select(pl.all().str.contains(ADDRESS).mean()).row(0)) > 0.5
    fields = sum(column.n_unique() > 1 and column.str.contains(r"\p{L}").any() for column in sample)
    if not long and fields > (5 if has_address else 2):
        return False
    if long and has_address and fields <= 3 and items.sources.n_unique() == 1 and _is_of_many_sites(sample):
        return True
    blocks = np.unique(items.block_codes[:: len(items) // SAMPLED_BLOCKS + 1])
    from_web = has_address and fields <= 5
    return bool(np.mean([_shares_a_name(items, block, from_web) for block in blocks]) >= 0.5)


def _is_of_many_sites(sample: pl.DataFrame) -> bool:
    """A catalogue's addresses lead to a few shops, and a search's to sites of all kinds."""
    sites = pl.all().filter(pl.all().str.contains(ADDRESS)).str.extract(r"([\w-]+\.[\w.-]+)").n_unique()
    return bool(max(sample.select(sites).row(0)) > sample.height / PAGES_PER_SITE)


def _shares_a_name(items: Items, block: int, from_web: bool) -> bool:
    """One shared word may be a brand or a town. Two may be "Free Shipping" before the same words, or a form's."""
    codes = np.flatnonzero(items.block_codes == block)
    texts = Pages.of(items.content[codes[:: len(codes) // SAMPLE + 1]]).texts
    name = shared_name(items.blocks[int(codes[0])], texts)
    if len(name.split()) <= (not from_web):
        return False
    spans = [(found[0], text) for text in texts if (found := mentions(name, text))]
    after = {text[stop : stop + CONTEXT_LETTERS] for (_, stop), text in spans}
    return from_web or (len(after) > len(spans) / 5 and not _follow_a_form(texts))


def _follow_a_form(texts: pl.Series) -> bool:
    """Whether much of a usual text is runs of words that many of the others have too."""
    split = (text.lower().split()[:ARTICLE_WORDS] for text in texts)
    runs = [set(zip(*(words[at:] for at in range(RUN_WORDS)), strict=False)) for words in split]
    uses = Counter(chain.from_iterable(runs))
    common = {run for run, count in uses.items() if count > max(len(runs) / 4, RUN_WORDS)}
    return bool(np.median([len(each & common) / max(len(each), 1) for each in runs]) > FORM_SHARE)
