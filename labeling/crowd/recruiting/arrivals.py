"""Who a link says has come, and whether it is true. Nothing is stored here."""

from collections.abc import Mapping
from dataclasses import dataclass

from labeling.crowd.joining import checked_id
from labeling.crowd.recruiting import invitations, prolific
from labeling.crowd.recruiting.refusals import TryLaterError, TurnedAwayError
from labeling.models import Invitation, Project, Recruiter, Study

PROLIFIC_PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
OPEN_ON_PROLIFIC = ("RESERVED", "ACTIVE")
NOT_THIS_STUDY = "This link does not belong to this study. Go back to Prolific and open the study from there."


@dataclass(frozen=True)
class Arrival:
    recruiter: str
    # The worker's id, if the link gives one.
    name: str = ""
    invitation: Invitation | None = None
    study: Study | None = None
    submission: str = ""

    @property
    def is_vouched_for(self) -> bool:
        """Whether the link proves who they are, and so may open earlier work."""
        return bool(self.invitation or self.study)


def id_parameters(project: Project) -> list[str]:
    """The parts of a link that name a person."""
    named = {Recruiter.GENERIC.value: [project.id_parameter], Recruiter.PROLIFIC.value: [PROLIFIC_PARAMETERS[0]]}
    return [invitations.PARAMETER, *named.get(project.recruiter, [])]


def arrival_of(project: Project, parameters: Mapping[str, str]) -> Arrival:
    if secret := parameters.get(invitations.PARAMETER):
        invitation = invitations.invitation_for(project, secret)
        return Arrival(Recruiter.INVITED, invitation.name, invitation=invitation)
    if project.recruiter == Recruiter.INVITED:
        raise TurnedAwayError("This project takes invited people only. Ask the requester for a personal link.")
    if project.recruiter == Recruiter.PROLIFIC:
        return _from_prolific(project, parameters)
    if project.recruiter == Recruiter.GENERIC:
        if name := checked_id(parameters.get(project.id_parameter, "")):
            return Arrival(Recruiter.GENERIC, name)
        raise TurnedAwayError(
            f"The link lacks your id ({project.id_parameter}). Open it again from the site that sent you."
        )
    return Arrival(Recruiter.OPEN)


def _from_prolific(project: Project, parameters: Mapping[str, str]) -> Arrival:
    participant, study_id, submission = ids = [parameters.get(name, "") for name in PROLIFIC_PARAMETERS]
    study = project.studies.filter(external_id=study_id).first() if all(map(prolific.ID.fullmatch, ids)) else None
    if study is None:
        raise TurnedAwayError(NOT_THIS_STUDY)
    if not study.workers.filter(name=participant, submission=submission).exists():
        _verify(study, participant, submission)
    return Arrival(Recruiter.PROLIFIC, participant, study=study, submission=submission)


def _verify(study: Study, participant: str, submission: str) -> None:
    try:
        found = prolific.Prolific.of(study).submission(submission, patient=False)
    except (prolific.RefusedError, prolific.NoReplyError) as error:
        if isinstance(error, prolific.RefusedError) and error.reply_status in (400, 403, 404):
            raise TurnedAwayError(NOT_THIS_STUDY) from None
        raise TryLaterError("Prolific could not confirm your place just now. Try again in a moment.", 5) from None
    if (found.get("participant"), found.get("study_id")) != (participant, study.external_id):
        raise TurnedAwayError(NOT_THIS_STUDY)
    if prolific.status_of(found) not in OPEN_ON_PROLIFIC:
        raise TurnedAwayError("Your place in this study has ended on Prolific, so work here could not be paid.")
