"""Project -> scenario -> revisions, with the project's links, notes, mail, proposals and their replies."""

from upstation.projects.models.link import Link
from upstation.projects.models.project import Change, DeletedProject, Note, Project, Status
from upstation.projects.models.proposal import KeptPdf, Proposal
from upstation.projects.models.reply import Acceptance, Reply
from upstation.projects.models.scenario import Revision, Scenario
from upstation.projects.models.sent import Mail, Opening
from upstation.projects.models.stored import FORMAT, Fields

__all__ = [
    "FORMAT",
    "Acceptance",
    "Change",
    "DeletedProject",
    "Fields",
    "KeptPdf",
    "Link",
    "Mail",
    "Note",
    "Opening",
    "Project",
    "Proposal",
    "Reply",
    "Revision",
    "Scenario",
    "Status",
]
