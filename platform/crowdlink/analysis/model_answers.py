"""Having a language model answer the HITs of a table, with no server."""

import os
from dataclasses import dataclass
from functools import partial
from typing import Self

import polars as pl

from crowdlink.analysis.asked import ModelOptions
from crowdlink.analysis.results import counted
from labeling.chat.prompts import Question
from labeling.chat.server import Endpoint, Result
from labeling.chat.sitting import DEFAULT_TOKEN_CAP, ServerError, Sitting, StoppedError, TokenAccount, Turn
from labeling.contents.answers import as_groupings
from labeling.contents.items import ItemTable
from labeling.contents.roles import columns_with
from labeling.errors import InputError
from labeling.maths.arrays import Ints
from learning.engine.model_rounds import Groups, ModelDesk
from learning.engine.settings import check_range
from learning.engine.workflow import Workflow

KEY_VARIABLE = "CROWDLINK_MODEL_KEY"


@dataclass(frozen=True)
class Asking:
    sitting: Sitting
    account: TokenAccount
    instructions: str

    @classmethod
    def of(cls, options: ModelOptions) -> Self:
        url, name, cap = options.get("model_url"), options.get("model_name"), options.get("model_token_cap")
        if not url or not name:
            raise InputError("A language model needs both its server's URL and its name.")
        check_range("The cap on tokens", cap, 1, 10**12)
        # No other variable is read, so that a key for one service never goes to another.
        key = options.get("model_key") or os.environ.get(KEY_VARIABLE, "")
        # The address is the user's own choice, on their own machine.
        endpoint, account = Endpoint(url, name, key.strip(), allow_private=True), TokenAccount(cap or DEFAULT_TOKEN_CAP)
        return cls(Sitting(endpoint, account), account, options.get("model_instructions") or "")

    def about(self, table: ItemTable, flow: Workflow, given: pl.DataFrame) -> tuple[Workflow, pl.DataFrame, list[str]]:
        """The workflow with the model's answers beside those given, all the answers, and notes."""
        endpoint, columns = self.sitting.endpoint, columns_with(table.roles, "shown")
        if not columns:
            raise InputError("The language model would see nothing, since no column is shown.")
        cells, sent = table.joined.select(columns)[table.ids.arg_sort()], f"the columns {', '.join(columns)}"
        desk = ModelDesk(flow, as_groupings(given) if "same" in given.columns else given, endpoint.worker)
        try:
            while hits := desk.next_hits():
                flow.progress(0.8, f"Sending {endpoint.host} {sent}: {self.account.tokens:,} tokens so far")
                turns = (Turn(self._question(cells, flow, hit), partial(_deliver, desk, hit)) for hit in hits)
                self.sitting.work(lambda alone, turns=turns: next(turns, None))  # type: ignore[misc]
            ending = desk.stop_reason
        except (StoppedError, KeyboardInterrupt) as error:
            # What has been paid for is kept.
            if isinstance(error, ServerError | KeyboardInterrupt) and not desk.given:
                raise self._explained(error) from None
            ending = str(error) or "It was interrupted."
        used = f"{counted(self.account.calls, 'call')} and {counted(self.account.tokens, 'token')}"
        notes = [
            f"{endpoint.worker} at {endpoint.host} was sent {sent}. It gave {counted(desk.given, 'answer')} in {used}."
        ]
        notes += [f"Replies that were no answer: {len(desk.failed):,}."] if desk.failed else []
        return desk.flow, desk.answers, notes + ([f"The language model was stopped. {ending}"] if ending else [])

    def _question(self, cells: pl.DataFrame, flow: Workflow, hit: Ints) -> Question:
        return Question("group", cells[hit].to_dicts(), self.instructions, block=flow.items.blocks[int(hit[0])])

    def _explained(self, error: BaseException) -> BaseException:
        lacks_key = isinstance(error, ServerError) and "key" in str(error) and not self.sitting.endpoint.key
        return InputError(f"{error} Put the key in {KEY_VARIABLE}.") if lacks_key else error


def _deliver(desk: ModelDesk, hit: Ints, result: Result) -> None:
    groups: Groups | None = None
    if result.answer:
        group_of = {number: place for place, group in enumerate(result.answer["groups"], 1) for number in group}
        groups = [group_of.get(number) for number in range(1, len(hit) + 1)]
    desk.take(hit, groups)
