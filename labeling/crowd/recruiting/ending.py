"""The end of a worker's sitting. It is worked out afresh each time, so the end page can be reloaded."""

from dataclasses import dataclass
from urllib.parse import quote

from django.utils import timezone

from labeling.crowd import joining
from labeling.crowd.pay.earnings import earnings_text
from labeling.crowd.recruiting import prolific
from labeling.errors import ConflictError
from labeling.hits import leases
from labeling.models import Recruiter, Worker
from labeling.models.crowd import SERVICES


@dataclass(frozen=True)
class Ending:
    completion_code: str
    return_url: str
    message: str


def ending(worker: Worker) -> Ending:
    """For a worker whom `claim` has told that they are finished. Nobody else may see a service's code."""
    project, code, url = worker.project, joining.completion_code(worker), ""
    if worker.study:
        url = prolific.RETURN_URL
    elif worker.recruiter == Recruiter.GENERIC:
        url = project.return_url
    url = url.replace("{code}", quote(code, safe="")).replace("{worker}", quote(worker.name, safe=""))
    return Ending(code, url, _message(worker))


def is_capped(worker: Worker) -> bool:
    cap = worker.project.hits_per_worker
    return (
        cap is not None and not worker.audit and not (worker.requester or worker.is_model) and worker.hits_done >= cap
    )


def may_leave(worker: Worker) -> bool:
    """Whether they have done the HITs that their service's reward covers. A requester owes none."""
    if worker.requester:
        return True
    return worker.recruiter in SERVICES and 0 < worker.project.covered_hits <= worker.tasks_done


def leave(worker: Worker) -> Ending:
    """Finish although there is more work."""
    if not may_leave(worker):
        raise ConflictError("You have not yet done the tasks that the reward covers.")
    leases.give_back(worker)
    note_finished(worker)
    return ending(worker)


def note_finished(worker: Worker) -> None:
    if worker.finished_at is None:
        worker.finished_at = timezone.now()
        Worker.objects.filter(pk=worker.pk).update(finished_at=worker.finished_at)


def _message(worker: Worker) -> str:
    sentences = []
    if is_capped(worker):
        sentences.append("You have done as many tasks as one person may.")
    if worker.earned and not worker.withheld:
        sentences.append(f"You have earned {earnings_text(worker)}.")
    if worker.recruiter in SERVICES:
        sentences.append("To be paid, give the code to the site that sent you.")
    return " ".join(sentences)
