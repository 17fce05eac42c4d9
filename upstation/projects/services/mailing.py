"""A project's mail, and sending a proposal. Each recipient gets a link of their own."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from post_office.models import Email

from upstation.accounts.models import Company, User
from upstation.core.mail import outbox
from upstation.projects.models import Link, Mail, Opening, Project, Proposal
from upstation.projects.proposals.standing import WHY_NOT_OPEN, Standing, standing_of
from upstation.projects.services.details import locked
from upstation.projects.services.lifecycle import change, lock

# Fetches that are closer together than this are one reading, and cost no second write.
ONE_READING = timedelta(minutes=10)


class NotOpenError(ValueError):
    """Says why a proposal can no longer be sent, accepted or declined."""


def emails_of(mails: QuerySet[Mail]) -> QuerySet[Email]:
    return Email.objects.filter(pk__in=mails.values("email"))  # type: ignore[no-any-return]


@transaction.atomic
def mail_about(
    project: Project,
    recipients: Iterable[str],
    template: str,
    context: Mapping[str, Any],
    *,
    reply_to: str = "",
    **ties: Any,
) -> None:
    """The template's first line is the subject. `ties` are columns of `Mail`."""
    lock(project)
    known = {"project": project, "company": Company.current(), **context}
    subject, body = render_to_string(f"projects/mail/{template}.txt", known).strip().split("\n", 1)
    for recipient in dict.fromkeys(filter(None, recipients)):
        email = outbox.send(subject, f"{body.strip()}\n", recipient, reply_to=reply_to)
        project.mails.create(email=email, **ties)


def all_staff() -> list[str]:
    return list(User.objects.filter(is_active=True).values_list("email", flat=True))


def sellers_of(proposal: Proposal) -> list[str]:
    """Who hears from the customer: the owner and the issuer or, if both have left, everyone."""
    people = proposal.project.owner, proposal.issued_by
    return [person.email for person in people if person and person.is_active] or all_staff()


def still_open(proposal: Proposal) -> Proposal:
    """The proposal as it stands now, and will until the transaction ends. Raises `NotOpenError`."""
    proposals = locked(proposal.project).proposals
    now = proposals.get(pk=proposal.pk)
    if (standing := standing_of(now, proposals.all()[0])) != Standing.CURRENT:
        raise NotOpenError(WHY_NOT_OPEN[standing])
    return now


@transaction.atomic
def revoke_mailed(links: QuerySet[Link]) -> None:
    live = links.filter(revoked_at=None).exclude(recipient="")
    outbox.withdraw(emails_of(Mail.objects.filter(link__in=live)), "Its link was revoked before it went.")
    live.update(revoked_at=timezone.now())


def proposal_url(site: str, link: Link, proposal: Proposal) -> str:
    return site + reverse("projects:proposal", args=[link.token, proposal.revision])


@transaction.atomic
def send_proposal(proposal: Proposal, kinds: Mapping[str, str], message: str, user: User, site: str) -> None:
    """`kinds` has each address with the kind of link that it gets, and `site` is what links start with."""
    proposal = still_open(proposal)
    project = proposal.project
    for recipient, kind in kinds.items():
        revoke_mailed(project.links.filter(recipient=recipient).exclude(kind=kind))
        link, _ = project.links.get_or_create(recipient=recipient, kind=kind, revoked_at=None)
        earlier = emails_of(link.mails.exclude(proposal=None))
        outbox.withdraw(earlier, "A later mail took its place.")
        url = proposal_url(site, link, proposal)
        context = {"proposal": proposal, "link": link, "url": url, "message": message, "user": user}
        ties = {"link": link, "proposal": proposal, "sent_by": user}
        mail_about(project, [recipient], "proposal", context, reply_to=user.email, **ties)
    change(project)


def note_opening(proposal: Proposal, link: Link) -> None:
    now = timezone.now()
    if not proposal.openings.filter(link=link, last_at__gt=now - ONE_READING).exists():
        with transaction.atomic():
            lock(proposal.project)
            Opening.objects.update_or_create(proposal=proposal, link=link, defaults={"last_at": now})
