"""Acceptances that were given after a backup, when it is restored."""

import hashlib
import tempfile
from datetime import datetime, timedelta

from django.conf import settings

from upstation.core.backup.carrying import Restored
from upstation.projects.models import Acceptance, Link, Proposal
from upstation.projects.services.replying import mark_won

# A backup is dated when it ends, and shows the database as it was when it began.
LONGEST_BACKUP = timedelta(days=1)


def _described(acceptance: Acceptance) -> str:
    option = f"{acceptance.option_name}, " if acceptance.option_name else ""
    return (
        f"{acceptance.proposal} ({option}{acceptance.price}) was accepted by {acceptance.name}, "
        f"{acceptance.title}, with order {acceptance.order_number}, "
        f"at {acceptance.accepted_at:%Y-%m-%d %H:%M:%S} UTC."
    )


def _set_aside(acceptance: Acceptance) -> str:
    """Its PDF may be the only copy of what was agreed."""
    proposal = acceptance.proposal
    name = f"accepted-{proposal.number}-r{proposal.revision}-"
    with tempfile.NamedTemporaryFile(dir=settings.DATA_DIR, prefix=name, suffix=".pdf", delete=False) as file:
        file.write(proposal.pdf)
    return (
        f"NOT IN THE BACKUP: {_described(acceptance)} Its PDF is now {file.name}, which holds private data. "
        "Tell the project's owner."
    )


class CarriedAcceptances:
    def __init__(self, taken_at: datetime) -> None:
        recent = Acceptance.objects.filter(accepted_at__gte=taken_at - LONGEST_BACKUP)
        self.acceptances = list(recent.select_related("proposal", "link").order_by("accepted_at"))
        earlier = Acceptance.objects.exclude(pk__in=recent)
        self.earlier = dict(earlier.values_list("pdf_sha256", "proposal__number"))

    def apply(self, restored: Restored) -> list[str]:
        said = []
        for acceptance in self.acceptances:
            proposal = Proposal.objects.filter(pk=acceptance.proposal_id).first()
            if proposal is None or hashlib.sha256(proposal.pdf).hexdigest() != acceptance.pdf_sha256:
                said.append(_set_aside(acceptance))
            elif not hasattr(proposal, "acceptance"):
                acceptance.pk, acceptance.proposal = None, proposal
                acceptance.link = acceptance.link and Link.objects.filter(token=acceptance.link.token).first()
                Acceptance.objects.bulk_create([acceptance])
                mark_won(acceptance)
                said.append(f"{proposal} was accepted since the backup, and stays so.")
            elif proposal.acceptance.accepted_at != acceptance.accepted_at:
                said.append(_set_aside(acceptance))
        # Only a backup of another site, or of a copy that went its own way, lacks these.
        if missing := self.earlier.keys() - set(Acceptance.objects.values_list("pdf_sha256", flat=True)):
            numbers = ", ".join(sorted({self.earlier[each] for each in missing}))
            said.append(f"NOT IN THE BACKUP, and now gone: the earlier acceptances of {numbers}.")
        if not restored.knows_what_followed:
            said.append(
                f"A proposal that was accepted, declined or replaced after {restored.when} may be open "
                "again. Each acceptance was mailed to the project's owner: have them mark it as won."
            )
        return said
