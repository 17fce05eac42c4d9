"""A customer's question, decline or acceptance. Each is stored with its mail, or not at all."""

import hashlib
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import reverse

from upstation.projects.models import Acceptance, Link, Proposal, Reply, Status
from upstation.projects.proposals.content import content_of
from upstation.projects.services.details import edit_project
from upstation.projects.services.lifecycle import change, lock
from upstation.projects.services.mailing import mail_about, proposal_url, sellers_of, still_open


@dataclass(frozen=True)
class Sender:
    link: Link
    name: str
    email: str
    # What the links in mail start with.
    site: str


def _check_link(proposal: Proposal, link: Link) -> None:
    """It may have been revoked since the request began."""
    if not (link.can_reply and proposal.project.links.filter(pk=link.pk, revoked_at=None).exists()):
        raise PermissionDenied


def _tell_sellers(proposal: Proposal, sender: Sender, template: str, **context: object) -> None:
    url = sender.site + reverse("projects:staff_proposal", args=[proposal.project_id, proposal.revision])
    context |= {"proposal": proposal, "sender": sender, "staff_url": url}
    mail_about(proposal.project, sellers_of(proposal), template, context, reply_to=sender.email)


def _reply(proposal: Proposal, sender: Sender, kind: Reply.Kind, text: str) -> None:
    _check_link(proposal, sender.link)
    reply = proposal.replies.create(
        link=sender.link, kind=kind, name=sender.name, email=sender.email, text=text
    )
    change(proposal.project)
    _tell_sellers(proposal, sender, "reply", reply=reply)


@transaction.atomic
def ask(proposal: Proposal, sender: Sender, text: str) -> None:
    """Any revision can be asked about, also to have it renewed."""
    lock(proposal.project)
    edit_project(proposal.project, {"archived": False}, None)
    _reply(proposal, sender, Reply.Kind.QUESTION, text)


@transaction.atomic
def decline(proposal: Proposal, sender: Sender, text: str) -> None:
    proposal = still_open(proposal)
    # Declining a later revision leaves what was won.
    if proposal.project.status != Status.WON:
        edit_project(proposal.project, {"status": Status.LOST}, None)
    _reply(proposal, sender, Reply.Kind.DECLINE, text)


def mark_won(acceptance: Acceptance) -> None:
    worth = {"gpus": acceptance.gpus, "total_cents": acceptance.total_cents}
    edit_project(acceptance.proposal.project, {"status": Status.WON, "archived": False, **worth}, None)
    change(acceptance.proposal.project)


@transaction.atomic
def accept(
    proposal: Proposal, sender: Sender, *, option: int, title: str, order_number: str, entered_by: str = ""
) -> Acceptance:
    proposal, link = still_open(proposal), sender.link
    _check_link(proposal, link)
    project, chosen = proposal.project, content_of(proposal).options[option]
    acceptance = Acceptance.objects.create(
        proposal=proposal,
        option=option,
        option_name=chosen.name,
        price=chosen.price,
        gpus=chosen.design.headline.gpus,
        total_cents=int(chosen.usd_total * 100),
        name=sender.name,
        title=title,
        order_number=order_number,
        pdf_sha256=hashlib.sha256(proposal.pdf).hexdigest(),
        link=link,
        entered_by=entered_by,
    )
    mark_won(acceptance)
    _tell_sellers(proposal, sender, "accepted", acceptance=acceptance)
    context, seller = {"proposal": proposal, "acceptance": acceptance}, sellers_of(proposal)[:1]
    for address in dict.fromkeys(each.lower() for each in (sender.email, project.contact_email)):
        # A link goes only to the address that it was made for: any other may be mistyped.
        own = link if address == link.recipient else None
        url = proposal_url(sender.site, own, proposal) if own else ""
        mail_about(project, [address], "accepted", context | {"url": url}, reply_to="".join(seller), link=own)
    return acceptance
