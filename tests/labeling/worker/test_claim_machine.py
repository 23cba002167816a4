"""Any order of claims, answers, skips, expiries, pauses and changes of R keeps the books right."""

from collections import Counter
from contextlib import nullcontext

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from labeling.crowd.quality.pausing import pause, reinstate
from labeling.errors import ConflictError
from labeling.hits import leases
from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Worker
from labeling.projects import life
from labeling.worker.submissions import skip, submit
from tests.factories import ask, make_open_project, make_worker

WORKERS = st.integers(0, 3)
PICKS = st.integers(0, 100)


class Labeling(RuleBasedStateMachine):
    def __init__(self, budget):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.project = make_open_project(hits=3, size=2, budget=budget)
        self.workers = [make_worker(self.project).pk for _ in range(4)]
        self.given, self.acknowledged = [], {}

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def worker(self, number):
        return Worker.objects.get(pk=self.workers[number])

    def any_given(self, pick):
        return Assignment.objects.get(pk=self.given[pick % len(self.given)])

    @rule(number=WORKERS)
    def claim(self, number):
        if isinstance(given := ask(self.worker(number)), Assignment):
            assert given.pk not in self.acknowledged
            self.given.append(given.pk)

    @precondition(lambda self: self.given)
    @rule(pick=PICKS, same=st.booleans())
    def answer(self, pick, same):
        assignment = self.any_given(pick)
        keys = item_keys(self.project, assignment)
        with pytest.raises(ConflictError) if assignment.status == "skipped" else nullcontext():
            submit(assignment.worker, assignment, {"groups": [keys] if same else [[key] for key in keys]})
            self.acknowledged.setdefault(assignment.pk, {"groups": [1, 1] if same else [1, 2]})

    @precondition(lambda self: self.given)
    @rule(pick=PICKS)
    def skip(self, pick):
        assignment = self.any_given(pick)
        skip(assignment.worker, assignment)

    @precondition(lambda self: self.given)
    @rule(pick=PICKS)
    def let_a_lease_run_out(self, pick):
        Assignment.objects.filter(pk=self.any_given(pick).pk).update(expires_at=timezone.now())
        self.project.refresh_from_db()
        leases.expire(self.project)

    @rule(overlap=st.integers(1, 3))
    def change_overlap(self, overlap):
        life.update_project(self.project, workers_per_hit=overlap)

    @rule(number=WORKERS)
    def pause_or_reinstate(self, number):
        worker = self.worker(number)
        (reinstate if worker.paused else pause)(worker)

    @invariant()
    def the_books_are_right(self):
        self.project.refresh_from_db()
        turns = list(self.project.assignments.all())
        holding = Counter(turn.hit_id for turn in turns if turn.status in ("leased", "counted"))
        counted = Counter(turn.worker_id for turn in turns if turn.status == "counted")
        assert {turn.pk: turn.answer for turn in turns if turn.status in Assignment.ANSWERED} == self.acknowledged
        for hit in self.project.hits.all():
            assert holding[hit.pk] == hit.taken <= hit.slots
            assert hit.slots == max(hit.taken, self.project.workers_per_hit)
        assert all(worker.counted == counted[worker.pk] for worker in self.project.workers.all())
        assert life.answer_count(self.project) == len(self.acknowledged)
        if self.project.budget:
            spent = sum(turn.credited or turn.status == "leased" for turn in turns)
            assert spent == self.project.spent <= self.project.budget


@pytest.mark.django_db
@pytest.mark.parametrize("budget", [None, 4])
def test_no_order_of_events_loses_an_answer_or_miscounts_a_slot(budget):
    quick = settings(max_examples=20, stateful_step_count=30, derandomize=True, deadline=None, database=None)
    run_state_machine_as_test(lambda: Labeling(budget), settings=quick)
