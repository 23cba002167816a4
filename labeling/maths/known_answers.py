"""Composing HITs whose right answer is known, from items whose entities are."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process
from scipy.cluster.hierarchy import DisjointSet

# Lists of item numbers: the same thing within a list, and different things across lists.
Groups = list[list[int]]

Pair = tuple[int, int]
# Look-alikes are drawn from this many times as many as are needed, so that not every pair is a hard one.
SHORTLIST = 2


def cases_from_pairs(same: Iterable[Pair], different: Iterable[Pair]) -> Iterator[Groups]:
    """For each entity that verdicts on pairs make, that entity and others of which every two are known to differ."""
    same, different = sorted(same), sorted(different)
    entities = DisjointSet(item for pair in (*same, *different) for item in pair)
    for one, other in same:
        entities.merge(one, other)
    rivals = defaultdict(set)
    for one, other in different:
        rivals[entities[one]].add(entities[other])
        rivals[entities[other]].add(entities[one])
    for members in entities.subsets():
        chosen = [entities[min(members)]]
        if chosen[0] in rivals[chosen[0]]:
            # The verdicts contradict each other.
            continue
        for rival in sorted(rivals[chosen[0]]):
            if rival not in rivals[rival] and rivals[rival].issuperset(chosen):
                chosen.append(rival)
        yield [sorted(entities.subset(root)) for root in chosen]


def compose(case: Groups, texts: Mapping[int, str], size: int, rng: random.Random) -> Groups:
    """Up to `size` items: some of the case's first entity, and of others that look like it.

    A match catches those who never group, and a look-alike those who group everything. Look-alikes bring their
    own matches, or the score would hang on a single pair.
    """
    most_of_one = max(2, size // 3) if size > 2 else rng.choice([1, 2])
    first = rng.sample(case[0], min(len(case[0]), most_of_one))
    rivals, truth, room = {members[0]: members for members in case[1:]}, [first], size - len(first)
    for rival in look_alikes(first[0], list(rivals), texts, room, rng):
        if room:
            truth.append(rng.sample(rivals[rival], min(len(rivals[rival]), most_of_one, room)))
            room -= len(truth[-1])
    return sorted(map(sorted, truth))


def look_alikes(item: int, among: Sequence[int], texts: Mapping[int, str], count: int, rng: random.Random) -> list[int]:
    choices = {other: texts[other] for other in among}
    closest = process.extract(texts[item], choices, scorer=fuzz.token_set_ratio, limit=SHORTLIST * count)
    return rng.sample([other for _, _, other in closest], min(count, len(closest)))


def share_out(wanted: Mapping[str, int], available: int) -> Counter[str]:
    """If there is too little for all, each purpose gets one HIT in turn."""
    turns = sorted((turn, place, name) for place, name in enumerate(wanted) for turn in range(wanted[name]))
    return Counter(name for _, _, name in turns[:available])
