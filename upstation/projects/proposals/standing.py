"""Where an issued proposal stands, which decides what a customer can still do with it."""

from enum import StrEnum

from upstation.projects.models import Proposal, Reply, Status


class Standing(StrEnum):
    CURRENT = "current"
    ACCEPTED = "accepted"
    SUPERSEDED = "superseded"
    DECLINED = "declined"
    EXPIRED = "expired"
    CLOSED = "closed"


WHY_NOT_OPEN = {
    Standing.ACCEPTED: "It has been accepted already.",
    Standing.SUPERSEDED: "A later revision replaces it.",
    Standing.DECLINED: "It was declined. A sales engineer can open it again.",
    Standing.EXPIRED: "Its prices no longer hold. It takes a new revision to confirm them.",
    Standing.CLOSED: "It is no longer on offer. A sales engineer can renew it.",
}


def _is_declined(proposal: Proposal) -> bool:
    """A decline stands until staff next change the project's status."""
    decline = proposal.replies.filter(kind=Reply.Kind.DECLINE).last()
    changes = proposal.project.changes.filter(column="status")
    return decline is not None and not changes.filter(created_at__gt=decline.created_at).exists()


def standing_of(proposal: Proposal, latest: Proposal) -> Standing:
    project = proposal.project
    if hasattr(proposal, "acceptance"):
        return Standing.ACCEPTED
    if proposal.revision < max(latest.revision, project.lost_revision):
        return Standing.SUPERSEDED
    if _is_declined(proposal):
        return Standing.DECLINED
    if proposal.past_its_date:
        # An offer that staff have marked as won doesn't lapse, though it is too late to accept it here.
        return Standing.CLOSED if project.status == Status.WON else Standing.EXPIRED
    return Standing.CLOSED if project.status == Status.LOST else Standing.CURRENT
