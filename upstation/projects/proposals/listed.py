"""A project's proposals, as its pages list them."""

from dataclasses import dataclass

from django.http import Http404
from django.urls import reverse

from upstation.projects.access import Access
from upstation.projects.models import Proposal
from upstation.projects.proposals.standing import WHY_NOT_OPEN, Standing, standing_of


@dataclass(frozen=True)
class Listed:
    proposal: Proposal
    url: str
    standing: Standing

    @property
    def superseded(self) -> bool:
        return self.standing == Standing.SUPERSEDED

    @property
    def is_open(self) -> bool:
        return self.standing == Standing.CURRENT

    @property
    def why_not_open(self) -> str:
        return WHY_NOT_OPEN.get(self.standing, "")


def address(access: Access, name: str, *args: int) -> str:
    if access.link:
        return reverse(f"projects:{name}", args=[access.token, *args])
    return reverse(f"projects:staff_{name}", args=[access.project.pk, *args])


def listed(access: Access) -> list[Listed]:
    """The latest first."""
    proposals = access.project.proposals.select_related("issued_by", "acceptance")
    found = list(proposals.defer("answers", "commercials"))
    return [
        Listed(each, address(access, "proposal", each.revision), standing_of(each, found[0]))
        for each in found
    ]


def pick(revisions: list[Listed], revision: object) -> Listed:
    for entry in revisions:
        if str(entry.proposal.revision) == str(revision):
            return entry
    raise Http404
