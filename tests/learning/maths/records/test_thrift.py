import pytest

from benchmarks.people import people
from benchmarks.record_sets import RecordSet
from learning.maths.evidence import pair_evidence
from learning.maths.records import thrift, widening


@pytest.fixture
def in_full_and_thrifty(monkeypatch):
    monkeypatch.setattr(widening, "PARTNERS", 0)

    def both(items):
        in_full = pair_evidence(items).pairs
        monkeypatch.setattr(thrift, "FEWEST_ROWS", 0)
        return in_full, pair_evidence(items).pairs

    return both


def test_where_duplicates_stand_out_most_candidates_are_dropped_and_the_matches_kept(in_full_and_thrifty):
    records = RecordSet.of(people(3000, seed=5))

    in_full, thrifty = in_full_and_thrifty(records.items)

    assert len(thrifty) < len(in_full) / 2
    assert records.share_of_matches(thrifty) > records.share_of_matches(in_full) - thrift.MOST_LOST


def test_a_sample_with_few_matches_drops_nothing(in_full_and_thrifty):
    in_full, thrifty = in_full_and_thrifty(RecordSet.of(people(1500, duplicates=0.02, seed=5)).items)

    assert thrifty.keys.tolist() == in_full.keys.tolist()
