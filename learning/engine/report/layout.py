"""A flat map of items, on which those that read alike or were found to be the same lie close."""

import numpy as np
from threadpoolctl import threadpool_limits

from labeling.maths.arrays import Floats, Ints
from labeling.maths.items import Items
from labeling.maths.late import IMPORTING
from learning.engine.report.shape import Dot
from learning.maths.projections.words import word_counts
from learning.maths.tfidf import Frequencies, compact, tfidf

MOST_DOTS = 300


def item_map(items: Items, entities: Ints, seed: int) -> list[Dot]:
    """`entities` runs parallel to the items."""
    distance = 2.0 - (entities[:, None] == entities) * 0.3 - (items.block_codes[:, None] == items.block_codes) * 0.3
    if items.content.width:
        counts = word_counts(items.content)
        vectors = compact(tfidf(counts, Frequencies.of(counts)))[0]
        distance -= np.sqrt((vectors @ vectors.T).toarray())
    np.fill_diagonal(distance, 0)
    places = _places(distance, seed).round(3).tolist()
    return [
        {"id": name, "block": block, "entity": entity, "x": x, "y": y}
        for name, block, entity, (x, y) in zip(items.ids, items.blocks, entities.tolist(), places, strict=True)
    ]


def _places(distance: Floats, seed: int) -> Floats:
    # Imported late: scikit-learn takes as long to load as all the rest, and most processes draw no map.
    with IMPORTING:
        from sklearn.manifold import TSNE

    size = len(distance)
    if size < 4:
        angle = 2 * np.pi * np.arange(size) / max(size, 1)
        return 0.5 + 0.4 * np.column_stack([np.cos(angle), np.sin(angle)])
    embedding = TSNE(
        perplexity=min(20, size / 4), metric="precomputed", init="random", max_iter=400, random_state=seed % 2**32
    )
    # Threads would meet at each of its tiny steps, and on a busy machine spend ten times as long waiting as working.
    with threadpool_limits(1, "openmp"):
        places = embedding.fit_transform(distance).astype(float)
    return (places - places.min(axis=0)) / np.ptp(places, axis=0).clip(min=1e-9)
