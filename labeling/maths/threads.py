"""Array work on every core. NumPy, SciPy and Polars let other threads run while they compute."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import polars as pl

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8
"""Each holds a part's working arrays, so more would cost memory for little gain."""


def cores() -> int:
    """`POLARS_MAX_THREADS` sets fewer."""
    return min(pl.thread_pool_size(), MOST_THREADS)


def on_every_core(work: Callable[[T], R], parts: Iterable[T]) -> Iterator[R]:
    """`map`, with only as many parts begun ahead as there are cores."""
    parts, threads = iter(parts), cores()
    first = list(islice(parts, threads))
    if len(first) < 2:
        yield from map(work, chain(first, parts))
        return
    with ThreadPoolExecutor(threads, "part") as pool:
        begun: deque[Future[R]] = deque(pool.submit(work, first.pop(0)) for _ in range(len(first)))
        for part in parts:
            begun.append(pool.submit(work, part))
            yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
