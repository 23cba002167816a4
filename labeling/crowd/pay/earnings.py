"""What a HIT earns. The rate in force when an answer is stored is added to the worker's row with it."""

from decimal import Decimal

from labeling.models import Project, Recruiter, Worker
from labeling.models.crowd import SERVICES

SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€"}


def cents(amount: Decimal) -> int:
    return round(amount * 100)


def units(amount: int) -> Decimal:
    return Decimal(amount).scaleb(-2)


def money(project: Project, amount: int) -> str:
    symbol = SYMBOLS.get(project.currency)
    return f"{symbol}{units(amount):,}" if symbol else f"{units(amount):,} {project.currency}"


def rate_for(project: Project, recruiter: str) -> int:
    return cents(project.rate) if recruiter != Recruiter.OPEN or project.pay_open_link else 0


def is_paid(project: Project, recruiter: str) -> bool:
    """A service pays its workers even where no rate is set here."""
    return recruiter in SERVICES or rate_for(project, recruiter) > 0


def reward(project: Project) -> int:
    return project.covered_hits * cents(project.rate)


def earnings_text(worker: Worker) -> str:
    """Blank for someone who works unpaid."""
    paid = worker.earned or (not worker.requester and rate_for(worker.project, worker.recruiter))
    return money(worker.project, worker.earned) if paid else ""


def terms(project: Project, recruiter: str) -> str:
    """What someone who comes in this way is promised."""
    rate = rate_for(project, recruiter)
    if not rate:
        return ""
    promise = f"Each task pays {money(project, rate)}."
    if recruiter in SERVICES and project.covered_hits:
        promise += f" Your reward covers the first {project.covered_hits}, and any more are paid as a bonus."
    return promise + (" Practice tasks are not paid." if project.tutorial_hits else "")
