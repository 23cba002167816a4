"""Scores pairs of pages, block by block, among the labelled pages that it carries for that block."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from scipy import sparse

from labeling.maths.arrays import Floats, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.blockwise import NO_MATCH, all_pairs_limit, asked_by_block, joined_evidence
from learning.maths.pages import features
from learning.maths.pages.detection import NOTE
from learning.maths.pages.graph import PageGraph
from learning.maths.pages.links import STRONGEST_LINK
from learning.maths.pages.namesakes import NAME_LETTERS, is_about, shared_name
from learning.maths.pages.terms import COLUMNS, Pages, page_vectors, term_counts
from learning.maths.scorer import Evidence
from learning.maths.shards import Arrays, Shards, in_process, pack_matrix
from learning.maths.tfidf import Frequencies, checked_matrix

LABELLED_PER_BLOCK = 400


@dataclass(frozen=True)
class LabelledPages:
    """One block's pages that workers saw: the name they share, their terms, and their `link_tables` entry."""

    name: str
    counts: sparse.csr_matrix
    links: Floats


NONE_LABELLED = LabelledPages("", sparse.csr_matrix((0, COLUMNS), dtype=np.uint8), np.zeros((0, 0), np.float16))


@dataclass(frozen=True)
class PageScorer:
    kind: ClassVar[str] = "pages"

    weights: Floats
    frequencies: Frequencies
    labelled: dict[str, LabelledPages]
    """By the block's label."""

    @classmethod
    def untrained(cls) -> Self:
        return cls(features.DEFAULT_WEIGHTS, Frequencies.of(NONE_LABELLED.counts), {})

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        blocks, pages = items.by_block(), Pages.of(items.content)
        labelled = [self._labelled_for(items.blocks[int(codes[0])], pages.texts.gather(codes)) for codes in blocks]
        names = pl.Series([known.name for known in labelled], dtype=pl.String).gather(items.block_codes)
        counts = term_counts(pages, names, shards, progress)
        frequencies = Frequencies.of(counts)
        asked, across = asked_by_block(items, extra, only)
        parts = []
        for number, (codes, known, pairs) in enumerate(zip(blocks, labelled, asked, strict=True)):
            progress(0.7 + 0.3 * number / len(blocks), "Comparing the pages")
            if len(pairs) or (only is None and len(codes) > 1):
                together, anchors = _with_labelled(counts[codes], known)
                graph = PageGraph(page_vectors(together, frequencies, self.frequencies), all_pairs_limit(len(items)))
                if only is None:
                    pairs = pairs | graph.candidates[graph.candidates.right < len(codes)]
                parts.append((codes, self._score(graph, pairs, anchors)))
        return joined_evidence(parts, across, features.NAMES)

    def contributions(self, rows: Floats) -> Floats:
        return features.contributions_of(rows, self.weights)

    def _score(self, graph: PageGraph, pairs: Pairs, anchors: features.Anchors) -> Evidence:
        rows = features.pair_features(graph, pairs, anchors)
        odds = features.terms_of(rows) @ self.weights
        blank = graph.blank[pairs.left] | graph.blank[pairs.right]
        rows[blank], odds[blank] = 0, NO_MATCH
        return Evidence(pairs, rows, features.NAMES, odds)

    def _labelled_for(self, block: str, texts: pl.Series) -> LabelledPages:
        """The block's labelled pages, unless its label now stands for another name, as a blank one may."""
        known = self.labelled.get(block, NONE_LABELLED)
        if known.name and is_about(known.name, texts):
            return known
        name = shared_name(block, texts)
        return known if not name else replace(NONE_LABELLED, name=name)

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        known = [NONE_LABELLED, *self.labelled.values()]
        blocks = [[block, pages.name, len(pages.links)] for block, pages in self.labelled.items()]
        arrays = {"weights": self.weights, "links": np.concatenate([pages.links.ravel() for pages in known])}
        arrays |= pack_matrix("labelled", sparse.vstack([pages.counts for pages in known], format="csr"))
        return {"blocks": blocks}, arrays | self.frequencies.pack()

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        counts, links = checked_matrix("labelled", arrays, COLUMNS), arrays["links"]
        labelled, row, cell = {}, 0, 0
        for block, name, size in settings["blocks"]:
            if not isinstance(name, str) or len(name) > NAME_LETTERS or not 0 <= size <= LABELLED_PER_BLOCK:
                raise ValueError("not a block of labelled pages")
            table = links[cell : cell + size**2].reshape(size, size)
            labelled[block] = LabelledPages(name, counts[row : row + size], table)
            row, cell = row + size, cell + size**2
        if counts.shape[0] != row or np.any((links < 0) | (links > STRONGEST_LINK)):
            raise ValueError("each labelled page needs a block and links")
        weights = arrays["weights"].reshape(features.DEFAULT_WEIGHTS.shape)
        return cls(weights, Frequencies.unpack(arrays), labelled)


def page_evidence(
    items: Items,
    *,
    extra: Pairs | None = None,
    only: Pairs | None = None,
    shards: Shards = in_process,
    progress: Progress = no_progress,
    seed: int = 0,
) -> Evidence:
    """What the pages say with no votes. The result is the same for every `seed`."""
    found = PageScorer.untrained().evidence(items, extra=extra, only=only, shards=shards, progress=progress)
    names = features.CONTENT_NAMES
    return replace(found, features=np.ascontiguousarray(found.features[:, : len(names)]), names=names, notes=(NOTE,))


def _with_labelled(counts: sparse.csr_matrix, known: LabelledPages) -> tuple[sparse.csr_matrix, features.Anchors]:
    """The pages followed by the labelled ones that are not among them."""
    if not len(known.links):
        return counts, features.Anchors(np.zeros(0, int), known.links)
    places = {terms: row for row, terms in enumerate(_term_lists(counts))}
    rows = np.array([places.get(terms, -1) for terms in _term_lists(known.counts)])
    absent = np.flatnonzero(rows < 0)
    rows[absent] = counts.shape[0] + np.arange(len(absent))
    return sparse.vstack([counts, known.counts[absent]], format="csr"), features.Anchors(rows, known.links)


def _term_lists(counts: sparse.csr_matrix) -> list[bytes]:
    return [row.tobytes() for row in np.split(counts.indices.astype(np.int32), counts.indptr[1:-1])]
