"""Drafting a study on Prolific, and publishing it."""

from math import ceil, inf
from secrets import token_hex

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from labeling.crowd.pay.earnings import money, reward
from labeling.crowd.recruiting import prolific, studies
from labeling.crowd.recruiting.arrivals import PROLIFIC_PARAMETERS
from labeling.crowd.recruiting.prolific import NoReplyError, Prolific
from labeling.errors import ConflictError, InputError
from labeling.hits import budget, supply
from labeling.models import Project, Recruiter, Study
from labeling.projects import life
from labeling.projects.links import is_local

State = Study.State
MOST_PLACES, MOST_MINUTES = 10_000, 24 * 60
# Prolific's limit is always under a day. A place that someone has abandoned stays taken until then.
LONGEST_SITTING_MINUTES = 3 * 60
SLOWEST_PACE = 3


def create_study(
    project: Project,
    *,
    token: str,
    worker_url: str,
    places: int,
    minutes: int,
    description: str,
    prolific_project: str = "",
) -> Study:
    """A draft on Prolific, which costs nothing. From here on the project takes Prolific's workers only.

    `prolific_project` is the id of the project there whose workspace pays, or the address of its page.
    """
    # Only a stand-in for Prolific on this machine could follow such a link.
    if is_local(worker_url) and not is_local(settings.PROLIFIC_API):
        raise ConflictError("Prolific's workers could not reach this server. Set CROWDLINK_PUBLIC_URL first.")
    studies.notice_published_drafts(project)
    if studies.live_studies(project).exists():
        raise ConflictError("This project has a study under way. Stop it before you create another.")
    if not reward(project):
        raise ConflictError(
            "Set the pay per HIT, and how many HITs Prolific's reward covers, before you create a study."
        )
    if not (1 <= places <= MOST_PLACES and 1 <= minutes <= MOST_MINUTES and description.strip()):
        raise InputError(f"A study needs a description, 1 to {MOST_PLACES:,} places and 1 to {MOST_MINUTES:,} minutes.")
    sealed, code = prolific.seal(token.strip()), token_hex(4).upper()
    api, fields = Prolific(sealed), _draft(project, worker_url, code, places, minutes, description)
    fields |= {"project": _project_id(prolific_project)} if prolific_project.strip() else {}
    total = api.cost(reward(project), places)
    draft = api.create_study(fields)
    _check_currency(project, api.currency_of(fields | draft))
    with transaction.atomic():
        life.update_project(project, recruiter=Recruiter.PROLIFIC)
        project.studies.update(stopping=True)
        project.studies.filter(state=State.DRAFT).update(state=State.STOPPED)
        terms = {"places": places, "reward": reward(project), "total": total}
        terms["longest_minutes"] = fields["maximum_allowed_time"]
        return project.studies.create(external_id=draft["id"], sealed_token=sealed, completion_code=code, **terms)


def publish_study(study: Study, total: int) -> None:
    """Start recruiting, which locks `total` in the Prolific account. It is safe to call again after any fault."""
    if study.state not in (State.DRAFT, State.RECRUITING):
        raise ConflictError("This study is no longer a draft.")
    if studies.wanted_state(study) != State.RECRUITING:
        raise ConflictError("Workers would find nothing to do. Launch the project, for Prolific's workers, first.")
    if (status := studies.look_at(study)) == "DELETED":
        raise ConflictError("The draft was deleted on Prolific. Create the study again.")
    if status != "UNPUBLISHED":
        return
    if study.reward != reward(study.project):
        raise ConflictError("The reward has changed since the study was created. Create the study again.")
    _check_affordable(study, total)
    try:
        Prolific.of(study).move_study(study.external_id, "PUBLISH")
    except NoReplyError:
        if studies.look_at(study) == "UNPUBLISHED":
            raise
    else:
        Study.objects.filter(pk=study.pk).update(state=State.RECRUITING, not_before=timezone.now())
        study.refresh_from_db()


def _project_id(given: str) -> str:
    found = given.strip().rpartition("projects/")[2].partition("/")[0].partition("?")[0]
    if not prolific.ID.fullmatch(found):
        raise InputError("That is not a Prolific project. Open it there, and copy the page's address.")
    return found


def _check_currency(project: Project, currency: str) -> None:
    if not currency:
        raise ConflictError("Prolific did not say in which currency it pays. Name the Prolific project, and try again.")
    if currency != project.currency:
        raise ConflictError(f"Your Prolific account pays in {currency}. Make that the project's currency first.")


def _check_affordable(study: Study, confirmed: int) -> None:
    project = study.project
    if confirmed != study.total:
        raise ConflictError(f"The total is {money(project, study.total)}. Confirm that amount to publish the study.")
    covered, left = study.places * project.covered_hits, budget.remaining(project)
    if left is not None and covered > left:
        raise ConflictError(f"The rewards pay for {covered:,} answers, and the budget has {left:,} left.")


def _longest_minutes(project: Project, minutes: int) -> int:
    """Room for a slow worker to do every HIT that they may, where Prolific would allow for the reward's alone."""
    hits = project.hits_per_worker or (supply.work_hits(project).count() if project.planning_done else inf)
    all_of_them = minutes * (hits + project.tutorial_hits + project.qualification_hits) / project.covered_hits
    wanted = max(SLOWEST_PACE * minutes + 10, ceil(min(SLOWEST_PACE * all_of_them, LONGEST_SITTING_MINUTES)))
    return min(wanted, MOST_MINUTES - 1)


def _draft(project: Project, worker_url: str, code: str, places: int, minutes: int, description: str) -> prolific.Json:
    query = "&".join(f"{name}={{{{%{name}%}}}}" for name in PROLIFIC_PARAMETERS)
    return {
        "name": project.name,
        "description": description,
        "external_study_url": f"{worker_url}?{query}",
        "prolific_id_option": "url_parameters",
        # Not approved automatically: money moves only when the requester confirms it.
        "completion_codes": [{"code": code, "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}],
        "total_available_places": places,
        # Prolific judges the reward by this time, so it is for the reward's HITs only.
        "estimated_completion_time": minutes,
        "maximum_allowed_time": _longest_minutes(project, minutes),
        "reward": reward(project),
        "filters": [],
    }
