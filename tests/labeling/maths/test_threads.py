import threading

import pytest

from labeling.maths import threads


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(threads.pl, "thread_pool_size", lambda: 3)


def test_parts_run_side_by_side_and_come_back_in_order():
    together = threading.Barrier(3, timeout=60)

    def work(part):
        together.wait()
        return -part

    assert list(threads.on_every_core(work, range(9))) == [-part for part in range(9)]


def test_only_a_few_parts_are_made_ahead():
    parts = iter(range(100))

    assert next(threads.on_every_core(abs, parts)) == 0
    assert next(parts) == 4


def test_a_failure_in_a_part_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(threads.on_every_core(lambda part: 1 / part, [2, 1, 0, 1, 2]))
