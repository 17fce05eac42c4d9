"""Render first, then commit: a crash at any moment leaves a whole proposal or none."""

from dataclasses import dataclass

from django.db import transaction

from sizing.documents.pdf import Pdf
from upstation.accounts.models import User
from upstation.projects.models import Acceptance, Project, Proposal, Scenario, Status
from upstation.projects.outcome import outcome_of
from upstation.projects.proposals.content import Draft, draft_of
from upstation.projects.proposals.options import OfferError
from upstation.projects.services.details import edit_project, locked

CHANGED = "The draft changed after this page showed it. Check it again."


class IssueRefusedError(ValueError):
    """Says why nothing was issued."""


class UnseenError(IssueRefusedError):
    """Something has happened that its author's page didn't show."""


class MissingGlyphsError(IssueRefusedError):
    """The PDF would show these `characters` as boxes, and its author hasn't said that it may."""

    def __init__(self, pdf: Pdf) -> None:
        super().__init__(pdf.warning)
        self.characters = code_points(pdf)


def code_points(pdf: Pdf) -> str:
    return " ".join(sorted(f"{ord(character):X}" for character in pdf.missing_characters))


@dataclass(frozen=True)
class Issued:
    proposal: Proposal
    is_new: bool


def next_revision(project: Project, latest: Proposal | None) -> int:
    return max(latest.revision if latest else 0, project.spent_revision) + 1


def _overtaken(latest: Proposal | None) -> UnseenError:
    if latest is None:
        return UnseenError(CHANGED)
    return UnseenError(f"{latest.issued_by} has just issued {latest}. Read it before you issue another.")


def _commit(
    scenario: Scenario, draft: Draft, files: dict[str, bytes] | None, user: User
) -> tuple[Proposal, bool]:
    """There are no `files` if the latest revision said the same a moment ago."""
    with transaction.atomic():
        # A second issuer waits here until the first has committed.
        project = locked(scenario.project)
        if not project.scenarios.filter(pk=scenario.pk).exists():
            raise IssueRefusedError("This scenario has just been deleted.")
        latest, taken = project.proposals.first(), {"main": scenario, "owner": project.owner or user}
        if latest and latest.fingerprint == draft.fingerprint:
            edit_project(project, taken, user)
            return latest, False
        if files is None or (latest and latest.revision >= draft.letter.revision):
            raise _overtaken(latest)
        proposal = project.proposals.create(
            number=project.number,
            revision=draft.letter.revision,
            answers=scenario.answers,
            commercials=scenario.commercials,
            catalog_version=scenario.catalog_version,
            content=draft.content.model_dump(mode="json"),
            **files,
            price=draft.content.price,
            gpus=draft.content.design.headline.gpus,
            total_cents=int(draft.content.quote.usd.total * 100),
            blocker_reason=draft.letter.blocker_reason,
            fingerprint=draft.fingerprint,
            issued_by=user,
            valid_until=draft.letter.valid_until,
        )
        standing = {
            "status": Status.WON if project.status == Status.WON else Status.ISSUED,
            "valid_until": proposal.valid_until,
            "gpus": proposal.gpus,
            "total_cents": proposal.total_cents,
            "updated_at": proposal.issued_at,
        }
        if Acceptance.objects.filter(proposal__project=project).exists():
            # It is worth what was accepted, until this one is.
            del standing["gpus"], standing["total_cents"]
        edit_project(project, taken | standing, user)
    return proposal, True


def issue(
    scenario: Scenario,
    user: User,
    blocker_reason: str = "",
    *,
    shown: str = "",
    revision: int = 0,
    boxes: str = "",
) -> Issued:
    """Freezes the scenario as the project's next revision, unless the latest already says the same.

    Either way it becomes the main design. `shown` and `revision` are what the author's page showed, and
    `boxes` the characters that they accept are missing.
    """
    outcome = outcome_of(scenario)
    if outcome.design is None or not outcome.design.pools:
        raise IssueRefusedError("There is no design to propose yet. Complete the answers first.")
    latest = scenario.project.proposals.first()
    number = next_revision(scenario.project, latest)
    try:
        draft = draft_of(
            scenario, outcome.design, user, revision=number, reason=blocker_reason.strip(), preview=False
        )
    except OfferError as error:
        raise IssueRefusedError(str(error)) from None
    if shown and shown != draft.shown:
        raise UnseenError(CHANGED)
    if not (draft.content.buildable or draft.letter.blocker_reason):
        raise IssueRefusedError("This design has a blocker. Resolve it, or say why it goes out anyway.")
    if latest and latest.fingerprint == draft.fingerprint:
        return Issued(*_commit(scenario, draft, None, user))
    if revision and revision != draft.letter.revision:
        raise _overtaken(latest)
    pdf = draft.render()
    if pdf.missing_characters and boxes != code_points(pdf):
        raise MissingGlyphsError(pdf)
    return Issued(*_commit(scenario, draft, {"pdf": pdf.content, "docx": draft.word_file()}, user))
