"""The end of a worker's sitting. It is worked out afresh each time, so the end page can be reloaded."""

from dataclasses import dataclass
from urllib.parse import quote

from django.utils import timezone

from labeling.crowd import joining
from labeling.crowd.pay.earnings import earnings_text
from labeling.crowd.quality.schedule import FAILED_THE_TEST
from labeling.crowd.recruiting import prolific
from labeling.crowd.recruiting.addresses import skips_too_much
from labeling.errors import ConflictError
from labeling.hits import leases
from labeling.models import Project, Recruiter, Worker
from labeling.models.crowd import SERVICES


@dataclass(frozen=True)
class Ending:
    completion_code: str
    return_url: str
    message: str
    # Blank if they have simply done their work.
    setback: str = ""


def ending(worker: Worker) -> Ending:
    """For a worker whom `claim` has told that they are finished. Nobody else may see a service's code."""
    project, code, url = worker.project, joining.completion_code(worker), ""
    if worker.study:
        url = prolific.RETURN_URL
    elif worker.recruiter == Recruiter.GENERIC:
        url = project.return_url
    url = url.replace("{code}", quote(code, safe="")).replace("{worker}", quote(worker.name, safe=""))
    setback, why = _setback(worker)
    return Ending(code, url, _message(worker, why), setback)


def is_capped(worker: Worker) -> bool:
    cap = worker.project.hits_per_worker
    exempt = worker.audit or worker.requester or worker.is_model
    return cap is not None and not exempt and worker.hits_done + worker.skips >= cap


def limit_reached(worker: Worker) -> str:
    """Why they get no more HITs, whatever the project has left. Blank if they may go on."""
    if is_capped(worker):
        return f"You have {'done or skipped' if worker.skips else 'done'} as many tasks as one person may."
    if skips_too_much(worker):
        return "You have skipped many more tasks than you have answered, so you get no more."
    if worker.leave_by and worker.leave_by < timezone.now() and may_leave(worker):
        return "Your time on Prolific is nearly up, so please hand in now."
    return ""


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


def _setback(worker: Worker) -> tuple[str, str]:
    """A heading and a sentence. Why a worker was paused is not told, as it would teach a cheat what to hide."""
    project = worker.project
    if worker.paused and worker.pause_reason.startswith(FAILED_THE_TEST):
        return "You did not pass the test", "Too few of your answers in the test were right, so you get no more tasks."
    if worker.paused:
        return "Your work has been paused", "You get no more tasks in this project. The requester can say why."
    if why := limit_reached(worker):
        return ("" if worker.hits_done >= worker.skips else "There are no more tasks for you"), why
    if project.state == Project.State.DRAFT:
        return "The work has not started yet", "There are no tasks yet, and waiting is not paid. Come back later."
    if project.state == Project.State.PAUSED and not project.closed:
        return "The work is paused", "The requester has paused the work, and waiting is not paid. Come back later."
    return "", ""


def _message(worker: Worker, why: str) -> str:
    sentences = [why] if why else []
    if worker.earned and not worker.withheld:
        sentences.append(f"You have earned {earnings_text(worker)}.")
    if worker.recruiter in SERVICES:
        sentences.append("To be paid, give the code to the site that sent you.")
    return " ".join(sentences)
