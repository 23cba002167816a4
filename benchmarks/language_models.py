"""Language models as workers, alone and with a person. Stand-ins play both, and tokens are counted on real prompts.

It needs `pip install 'tokenizers<0.23'`, for the tokenizer.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.data import DATA, read
from benchmarks.output import print_table
from labeling.chat.prompts import Question
from labeling.contents.items import read_items
from labeling.contents.roles import columns_with
from labeling.maths.arrays import Ints
from learning.engine.model_rounds import ModelDesk
from learning.engine.workflow import Workflow
from learning.maths.planning.pace import room_for
from learning.maths.planning.rounds import Backlog

SAMPLES = ("weps_snippets", "chicago_ece", "walmart_amazon", "amazon_google", "cora")
GOALS = {"shopee_4k": 0.93, "historical_5k": 0.98}
MISPLACED = 0.05
TEMPLATE_TOKENS = 11
"""What a chat template adds to two messages."""

Grouper = Callable[[Ints], Ints]


@cache
def tokenizer():
    from tokenizers import Tokenizer

    return Tokenizer.from_pretrained("openai-community/gpt2")


@dataclass
class Trial:
    path: str
    seed: int = 0
    tokens: int = 0

    @cached_property
    def table(self):
        return read_items(DATA / self.path)

    @cached_property
    def flow(self) -> Workflow:
        items = self.table.items()
        return Workflow(items, Votes.none(len(items))).given(seed=self.seed)

    @cached_property
    def truth(self) -> Ints:
        return self.labels_in(self.path, "entity")

    def labels_in(self, path: str, column: str) -> Ints:
        ordered = self.flow.items.ids.to_frame().join(read(path), "id", maintain_order="left")
        keys = np.column_stack([self.flow.items.block_codes, ordered[column].rank("dense")])
        return np.unique(keys, axis=0, return_inverse=True)[1]

    def f1(self, flow: Workflow) -> float:
        return pairwise(self.truth, flow.entities.labels).f1

    def by_model(self, group: Grouper, cap: float = np.inf) -> ModelDesk:
        desk, self.tokens = ModelDesk(self.flow, pl.DataFrame(), "model"), 0
        cells = self.table.joined.select(columns_with(self.table.roles, "shown"))[self.table.ids.arg_sort()]
        while hits := desk.next_hits():
            for hit in hits:
                groups = np.unique(group(hit), return_inverse=True)[1] + 1
                asked = Question("group", cells[hit].to_dicts(), block=self.flow.items.blocks[int(hit[0])])
                reply = {"groups": [(np.flatnonzero(groups == g) + 1).tolist() for g in set(groups)], "unsure": []}
                texts = [message["content"] for message in asked.messages()] + [json.dumps(reply).replace(" ", "")]
                tokens = TEMPLATE_TOKENS + sum(len(tokenizer().encode(text)) for text in texts)
                if self.tokens + tokens > cap:
                    return desk
                self.tokens += tokens
                desk.take(hit, groups.tolist())
        return desk

    def by_person(self, earlier: pl.DataFrame, most: int) -> Iterator[tuple[int, float]]:
        """The F1 after each round of a truthful person, who joins by the link and is not the requester."""
        parts, ids, given = [earlier], self.flow.items.ids, 0
        while True:
            answers = pl.concat(parts, how="diagonal_relaxed")
            flow = self.flow.given(Votes.from_frame(answers, ids)) if answers.height else self.flow
            yield given, self.f1(flow)
            room = min(room_for(given, 1), most - given)
            if not room or not (hits := flow.next_round(Backlog(room=room, crowd_size=1)).hits):
                return
            for hit in hits:
                given += 1
                said = {"item": ids.gather(hit), "group": self.truth[hit].astype(str)}
                parts.append(pl.DataFrame({"worker": "person", "hit": f"p{given}", **said}))

    def misplacing(self) -> Grouper:
        """Always the same items: half stand alone, and half join the entity that looks most like theirs."""
        random, evidence, seen = np.random.default_rng(self.seed), self.flow.evidence, self.truth.copy()
        rivals = np.flatnonzero(self.truth[evidence.pairs.left] != self.truth[evidence.pairs.right])
        rivals = evidence.pairs[rivals[np.argsort(evidence.prior[rivals])]]
        alone = -1 - np.arange(len(seen))
        nearest = alone.copy()
        sides = np.column_stack([rivals.left, rivals.right])
        nearest[sides.ravel()] = self.truth[sides[:, ::-1].ravel()]
        wrong = random.random(len(seen)) < MISPLACED
        seen[wrong] = np.where(random.random(len(seen)) < 0.5, alone, nearest)[wrong]
        return seen.__getitem__


def readings(name: str, seed: int) -> list[object]:
    trial = Trial(f"readings/{name}.csv", seed)
    reading = trial.labels_in(f"readings/{name}_reading.csv", "group")
    desk = trial.by_model(reading.__getitem__)
    person, both = (list(trial.by_person(earlier, 20))[-1][1] for earlier in (pl.DataFrame(), desk.answers))
    scores = [trial.f1(trial.flow), pairwise(trial.truth, reading).f1, trial.f1(desk.flow), person, both]
    return [*scores, desk.given, trial.tokens // len(reading)]


def savings(name: str, seed: int) -> list[object]:
    trial = Trial(f"records/{name}.csv", seed)
    desk = trial.by_model(trial.misplacing())
    needed = [_answers_until(GOALS[name], trial, earlier) for earlier in (pl.DataFrame(), desk.answers)]
    return [GOALS[name], desk.given, trial.f1(desk.flow), *needed]


def _answers_until(goal: float, trial: Trial, earlier: pl.DataFrame) -> object:
    for given, f1 in trial.by_person(earlier, 5000):
        if f1 >= goal:
            return given
    return f"stops at {f1:.3f} after {given}"


def at_scale(name: str, seed: int) -> list[object]:
    trial = Trial(f"records/{name}.csv", seed)
    desk = trial.by_model(trial.misplacing(), cap=10 * len(trial.truth))
    return [trial.f1(trial.flow), trial.f1(desk.flow), desk.given, trial.tokens / len(trial.truth)]


PARTS = {
    "readings": (readings, SAMPLES, "content,reading,model alone,person's 20,both,calls,tokens a record"),
    "savings": (savings, GOALS, "goal,calls,model alone,person's answers without it,with it"),
    "scale": (at_scale, ["historical_50k"], "content,model alone,calls,tokens a record"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    measure, tables, header = PARTS[options.part]
    rows = ([name, seed, *measure(name, seed)] for name in options.tables or tables for seed in range(options.seeds))
    print_table("Pairwise F1", ["table", "seed", *header.split(",")], rows)
