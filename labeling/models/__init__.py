from labeling.models.audits import Audit
from labeling.models.crowd import Recruiter
from labeling.models.files import Chunk, StoredFile
from labeling.models.hits import Assignment, Hit
from labeling.models.integrations import ReconciliationKey, Webhook
from labeling.models.items import Item
from labeling.models.jobs import Job, Pulse
from labeling.models.model_workers import ModelWorker
from labeling.models.pay import Payment, Payout
from labeling.models.projects import Membership, Project
from labeling.models.recruiting import Invitation, Study
from labeling.models.reports import ItemReport
from labeling.models.users import ApiToken, User
from labeling.models.workers import Worker

__all__ = [
    "ApiToken",
    "Assignment",
    "Audit",
    "Chunk",
    "Hit",
    "Invitation",
    "Item",
    "ItemReport",
    "Job",
    "Membership",
    "ModelWorker",
    "Payment",
    "Payout",
    "Project",
    "Pulse",
    "ReconciliationKey",
    "Recruiter",
    "StoredFile",
    "Study",
    "User",
    "Webhook",
    "Worker",
]
