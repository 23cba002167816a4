from labeling.models.files import Chunk, StoredFile
from labeling.models.hits import Assignment, Hit
from labeling.models.items import Item
from labeling.models.jobs import Job, Pulse
from labeling.models.projects import Membership, Project
from labeling.models.users import ApiToken, User
from labeling.models.workers import Worker

__all__ = [
    "ApiToken",
    "Assignment",
    "Chunk",
    "Hit",
    "Item",
    "Job",
    "Membership",
    "Project",
    "Pulse",
    "StoredFile",
    "User",
    "Worker",
]
