"""Limits on one person who joins again and again.

An address is never an identity: a whole office may share one. So each limit lets hundreds of people work from
it, and bites only on what such people do not do.
"""

import ipaddress
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from labeling.crowd.recruiting.refusals import TryLaterError, TurnedAwayError
from labeling.models import Project, Recruiter, Worker

JOINS_A_DAY = 1000
PAID_JOINS_A_DAY = 100
# An address is closed once this many of its workers are paused, unless enough others do good work from it.
PAUSES_TO_CLOSE = 10
ANSWERS_FOR_STANDING = 5
SKIPS_ON_TRUST = 15
# Beyond this many skips for each answer, those on trust are used up: by one worker, and then by their address.
SKIPS_PER_ANSWER = 3
SKIPS_TO_STOP_AN_ADDRESS, SKIPS_TO_CLOSE = 2 * SKIPS_ON_TRUST, 4 * SKIPS_ON_TRUST
SEVERAL = 5
_SKIPS_BEYOND_ANSWERS = Sum(F("skips") - SKIPS_PER_ANSWER * F("answers"), default=0)


def client_address(meta: Mapping[str, Any]) -> str:
    """The address that the operator's outermost proxy saw. Whatever stands before it, the client wrote."""
    forwarded = [part.strip() for part in meta.get("HTTP_X_FORWARDED_FOR", "").split(",") if part.strip()]
    if 0 < settings.PROXIES <= len(forwarded):
        return forwarded[-settings.PROXIES]
    return meta.get("REMOTE_ADDR", "")


def address_key(project: Project, address: str) -> str:
    """What is stored: it cannot be turned back into the address, or compared across projects."""
    return salted_hmac("address", f"{project.key} {_network(address)}", algorithm="sha256").hexdigest()[:16]


def check_room(project: Project, key: str, *, paid: bool) -> None:
    seen = project.workers.filter(address=key).aggregate(
        today=Count("pk", filter=Q(joined_at__gt=timezone.now() - timedelta(days=1))),
        bad=Count("pk", filter=Q(paused=True)),
        good=Count("pk", filter=Q(paused=False, counted__gte=ANSWERS_FOR_STANDING)),
        skipped=_SKIPS_BEYOND_ANSWERS,
    )
    if seen["bad"] >= max(PAUSES_TO_CLOSE, 2 * seen["good"]) or seen["skipped"] >= SKIPS_TO_CLOSE:
        raise TurnedAwayError("This link is closed to your network. Ask the requester for a personal invitation.")
    if seen["today"] >= (project.workers_per_address or (PAID_JOINS_A_DAY if paid else JOINS_A_DAY)):
        raise TryLaterError(
            "Too many people have joined from your network today. Ask the requester for a personal invitation.", 3600
        )


def neighbours(worker: Worker) -> QuerySet[Worker]:
    """The workers who may be this same person, with the worker themselves."""
    return worker.project.workers.filter(Q(address=worker.address) if worker.address else Q(pk=worker.pk))


def busiest_networks(project: Project, count: int = 5) -> list[dict[str, Any]]:
    """Those with several workers who are not paused: how many, their answers, and the first of them."""
    networks = project.workers.filter(paused=False).exclude(address="").values("address")
    sizes = networks.annotate(workers=Count("pk"), hits=Sum("answers"), first=Min("pk"), latest=Max("joined_at"))
    return [dict(network) for network in sizes.filter(workers__gte=SEVERAL).order_by("-workers")[:count]]


def skip_is_credible(worker: Worker) -> bool:
    """Skips set a HIT aside, so an address may not give many more of them than answers."""
    totals = neighbours(worker).aggregate(skips=Sum("skips"), answers=Sum("answers"))
    return totals["skips"] <= SKIPS_ON_TRUST + totals["answers"]


def skips_too_much(worker: Worker) -> bool:
    """Whether they seem to be reading the items and not judging them. Someone who mostly answers costs no query."""
    if worker.skips <= worker.answers or worker.trusted or worker.is_model or worker.recruiter == Recruiter.INVITED:
        return False
    if worker.skips - SKIPS_PER_ANSWER * worker.answers >= SKIPS_ON_TRUST:
        return True
    return neighbours(worker).aggregate(skipped=_SKIPS_BEYOND_ANSWERS)["skipped"] >= SKIPS_TO_STOP_AN_ADDRESS


def _network(address: str) -> str:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    # One household has a whole /64 to choose from.
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
