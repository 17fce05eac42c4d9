"""Render first, then commit: a crash at any moment leaves a whole proposal or none."""

from dataclasses import dataclass

from django.db import transaction

from upstation.accounts.models import User
from upstation.projects.models import Project, Proposal, Scenario, Status
from upstation.projects.outcome import outcome_of
from upstation.projects.proposals.content import Draft, draft_of
from upstation.projects.services.lifecycle import change


class IssueRefusedError(ValueError):
    """Says why nothing was issued."""


@dataclass(frozen=True)
class Issued:
    proposal: Proposal
    is_new: bool
    warning: str = ""


def next_revision(project: Project, latest: Proposal | None) -> int:
    return max(latest.revision if latest else 0, project.spent_revision) + 1


def _commit(scenario: Scenario, draft: Draft, pdf: bytes, user: User) -> tuple[Proposal, bool]:
    with transaction.atomic():
        # Writing to the project's row makes a second issuer wait here until the first has committed.
        change(scenario.project)
        project = Project.objects.get(pk=scenario.project_id)
        latest = project.proposals.first()
        if latest and latest.fingerprint == draft.fingerprint:
            return latest, False
        if latest and latest.revision >= draft.letter.revision:
            raise IssueRefusedError(
                f"{latest.issued_by} has just issued {latest}. Read it before you issue another."
            )
        proposal = project.proposals.create(
            number=project.number,
            revision=draft.letter.revision,
            answers=scenario.answers,
            commercials=scenario.commercials,
            catalog_version=scenario.catalog_version,
            content=draft.content.model_dump(mode="json"),
            pdf=pdf,
            gpus=draft.content.design.headline.gpus,
            total_cents=int(draft.content.quote.total * 100),
            blocker_reason=draft.letter.blocker_reason,
            fingerprint=draft.fingerprint,
            issued_by=user,
            valid_until=draft.letter.valid_until,
        )
        change(
            project,
            main=scenario,
            owner=project.owner or user,
            status=Status.WON if project.status == Status.WON else Status.ISSUED,
            valid_until=proposal.valid_until,
            gpus=proposal.gpus,
            total_cents=proposal.total_cents,
        )
    return proposal, True


def issue(scenario: Scenario, user: User, blocker_reason: str = "") -> Issued:
    """Freezes the scenario as the project's next revision, unless the latest already says the same."""
    outcome = outcome_of(scenario)
    if outcome.design is None or outcome.quote is None or not outcome.design.pools:
        raise IssueRefusedError("There is no design to propose yet. Complete the answers first.")
    reason = "" if outcome.design.buildable else blocker_reason.strip()
    if not (outcome.design.buildable or reason):
        raise IssueRefusedError("This design has a blocker. Resolve it, or say why it goes out anyway.")
    latest = scenario.project.proposals.first()
    draft = draft_of(
        scenario,
        outcome.design,
        outcome.quote,
        user,
        revision=next_revision(scenario.project, latest),
        reason=reason,
        preview=False,
    )
    if latest and latest.fingerprint == draft.fingerprint:
        return Issued(latest, is_new=False)
    pdf = draft.render()
    return Issued(*_commit(scenario, draft, pdf.content, user), warning=pdf.warning)
