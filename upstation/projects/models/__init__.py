"""Project -> scenario -> revisions, with the project's links, notes, kept PDFs and issued proposals."""

from upstation.projects.models.link import Link
from upstation.projects.models.project import Change, DeletedProject, Note, Project, Status
from upstation.projects.models.proposal import KeptPdf, Proposal
from upstation.projects.models.scenario import Revision, Scenario
from upstation.projects.models.stored import FORMAT, Fields

__all__ = [
    "FORMAT",
    "Change",
    "DeletedProject",
    "Fields",
    "KeptPdf",
    "Link",
    "Note",
    "Project",
    "Proposal",
    "Revision",
    "Scenario",
    "Status",
]
