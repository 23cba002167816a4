"""What a model has used, against its caps. None of it is in the ledger, which is for people."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import F

from labeling.chat.server import Usage
from labeling.models import ModelWorker


def cost_of(model: ModelWorker, usage: Usage) -> int:
    """In billionths."""
    return int(1000 * (usage.prompt * model.prompt_price + usage.reply * model.reply_price))


@dataclass(frozen=True)
class StoredAccount:
    """It keeps the prices that `model` had when it was read, so a call is settled at those that it was charged at."""

    model: ModelWorker

    @transaction.atomic
    def charge(self, most: Usage) -> bool:
        now = ModelWorker.objects.select_for_update(no_key=True).filter(pk=self.model.pk).first()
        if now is None or (now.token_cap is not None and now.tokens + sum(most) > now.token_cap):
            return False
        if now.money_cap is not None and now.cost + cost_of(self.model, most) > now.money_cap * 10**9:
            return False
        self._add(most, calls=1)
        return True

    def settle(self, charged: Usage, used: Usage) -> None:
        self._add(Usage(used.prompt - charged.prompt, used.reply - charged.reply), calls=0)

    def _add(self, usage: Usage, calls: int) -> None:
        ModelWorker.objects.filter(pk=self.model.pk).update(
            calls=F("calls") + calls, tokens=F("tokens") + sum(usage), cost=F("cost") + cost_of(self.model, usage)
        )
