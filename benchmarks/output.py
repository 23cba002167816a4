"""Timing and printing, shared by the benchmarks."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The work's result, and the CPU seconds that it took in this process."""
    start = time.process_time()
    return work(), time.process_time() - start


def timed_with_children(work: Callable[[], object]) -> float:
    """The CPU seconds that the work took, in this process and in those that it waited for."""
    start = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - start


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, row by row as the rows are made."""
    print(f"\n{title}\n")
    for row in ([*header], ["---"] * len(header)):
        print("| " + " | ".join(row) + " |")
    for cells in rows:
        print(
            "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |",
            flush=True,
        )
