"""Every change to a scenario goes through here, and leaves a revision."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from sizing.engine.values import RequestError
from sizing.quote.adjustments import MAX_ADJUSTED_LINES, MAX_CUSTOM_LINES
from upstation.accounts.models import User
from upstation.catalog.models import CatalogVersion
from upstation.core import operations
from upstation.projects.commercials import PREFIX as COMMERCIAL_PREFIX
from upstation.projects.commercials import adjustments_from
from upstation.projects.models import Fields, Project, Revision, Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.services.lifecycle import lock

MAX_FIELDS = 3000
MAX_STORED_BYTES = 2**20
MAX_TOTAL_USD = 10**11


class SaveRefusedError(ValueError):
    """Says, in words for the person typing, why nothing was saved."""


@dataclass(frozen=True)
class Conflict:
    """Somebody else changed this field first. Their value stands."""

    theirs: Any
    who: str


@dataclass(frozen=True)
class Saved:
    version: int
    changed: list[str]
    conflicts: dict[str, Conflict] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


def differing(before: Fields, after: Fields) -> list[str]:
    return [key for key in {**after, **before} if before.get(key) != after.get(key)]


def _merged(fields: Fields, changes: Mapping[str, Any]) -> Fields:
    merged = {key: value for key, value in {**fields, **changes}.items() if value is not None}
    if len(merged) > MAX_FIELDS or len(json.dumps(merged)) > MAX_STORED_BYTES:
        raise SaveRefusedError(
            f"A design holds at most {MAX_FIELDS:,} answers and 1 MB. Remove something first."
        )
    return merged


def written_by_others(scenario: Scenario, since: int, tab: str) -> dict[str, Revision]:
    """The keys that another page was the last to change after version `since`, each with that revision."""
    if since >= scenario.version:
        return {}
    revisions = scenario.revisions.filter(number__gt=since, number__lte=scenario.version).order_by("number")
    last_writer = {
        key: revision
        for revision in revisions.only("scenario", "number", "tab", "changed", "author", "automatic")
        for key in revision.changed
    }
    # A page has seen its own saves, even if their replies were lost.
    return {key: last for key, last in last_writer.items() if not (tab and last.tab == tab)}


def _conflicts(scenario: Scenario, changes: Mapping[str, Any], base: int, tab: str) -> dict[str, Conflict]:
    """The changes that would overwrite a value that their sender never saw."""
    unseen, current = written_by_others(scenario, base, tab), scenario.fields
    return {
        key: Conflict(current.get(key), unseen[key].who)
        for key, value in changes.items()
        if key in unseen and value != current.get(key)
    }


def new_revision(
    scenario: Scenario, fields: Fields, catalog_version: CatalogVersion, **about: Any
) -> Revision:
    """An unsaved revision with its totals. Sizing happens here, before any lock is taken."""
    revision = Revision(
        scenario=scenario,
        answers={key: value for key, value in fields.items() if not key.startswith(COMMERCIAL_PREFIX)},
        commercials={key: value for key, value in fields.items() if key.startswith(COMMERCIAL_PREFIX)},
        catalog_version=catalog_version,
        **about,
    )
    try:
        adjustments_from(revision.commercials)
    except RequestError:
        limits = f"{MAX_ADJUSTED_LINES} adjusted lines and {MAX_CUSTOM_LINES} custom lines"
        raise SaveRefusedError(f"A quote holds at most {limits}.") from None
    outcome = outcome_of(revision, explain=False)
    if outcome.design and outcome.quote:
        if outcome.quote.total > MAX_TOTAL_USD:
            raise SaveRefusedError(f"That would take the total past ${MAX_TOTAL_USD:,}.")
        headline = outcome.design.headline
        revision.gpus, revision.nodes = headline.gpus, headline.nodes
        revision.racks, revision.kw = headline.racks, headline.kw
        revision.total_cents = int(outcome.quote.total * 100)
    return revision


def _next_revision(
    scenario: Scenario, fields: Fields, prices: CatalogVersion, **about: Any
) -> Revision | None:
    """None if it would change nothing."""
    changed = differing(scenario.fields, fields)
    if not changed and prices.pk == scenario.catalog_version_id:
        return None
    return new_revision(scenario, fields, prices, number=scenario.version + 1, changed=changed, **about)


def _commit(scenario: Scenario, revision: Revision | None, author: User | None) -> bool:
    """Inside a transaction. False if another save got in first: `scenario` is then read afresh."""
    project = Project.objects.filter(pk=scenario.project_id)
    # The project's row is always locked first, so that no two transactions wait for each other.
    lock(scenario.project)
    stamp = timezone.now() if revision else F("updated_at")
    if not (project if author else project.filter(owner=None)).update(updated_at=stamp):
        raise SaveRefusedError("A sales engineer has taken this project over, so it can't be edited here.")
    latest = revision or scenario
    state = {
        "version": revision.number if revision else scenario.version,
        "answers": latest.answers,
        "commercials": latest.commercials,
        "catalog_version": latest.catalog_version,
    }
    if not Scenario.objects.filter(pk=scenario.pk, version=scenario.version).update(**state):
        try:
            scenario.refresh_from_db(fields=list(state))
        except Scenario.DoesNotExist:
            raise SaveRefusedError("This scenario has just been deleted.") from None
        return False
    if revision:
        revision.save()
        unissued = project.filter(main=scenario, valid_until=None)
        unissued.update(gpus=revision.gpus, total_cents=revision.total_cents)
    for name, value in state.items():
        setattr(scenario, name, value)
    return True


def _page(scenario: Scenario, tab: str) -> str:
    return f"{scenario.pk}:{tab}"


def save(
    scenario: Scenario,
    changes: Mapping[str, Any],
    *,
    base: int,
    author: User | None = None,
    tab: str = "",
    turn: int = 0,
    together: bool = False,
    errors: Mapping[str, str] | None = None,
) -> Saved:
    """Merges cleaned `changes`, made while looking at version `base`, and brings `scenario` up to date.

    None removes a key. A field that somebody else has changed since `base` is left alone and reported. The
    others are saved, unless they only make sense `together`. With no `author` it is the customer who writes.

    `tab` names the open page, and `turn` counts its saves from 1: one that arrives after a later one
    changes nothing. `errors` tell of what it sent and couldn't be read, and are kept for `earlier_reply`.
    """
    if author is None and any(key.startswith(COMMERCIAL_PREFIX) for key in changes):
        raise SaveRefusedError("Only a sales engineer can change prices and terms.")
    tab = tab[:32]
    # A miss means that another save succeeded, so this ends.
    while True:
        conflicts = _conflicts(scenario, changes, base, tab)
        kept = {} if together and conflicts else {k: v for k, v in changes.items() if k not in conflicts}
        fields = _merged(scenario.fields, kept)
        revision = _next_revision(scenario, fields, scenario.catalog_version, author=author, tab=tab)
        saved = Saved(scenario.version, [], conflicts, dict(errors or {}))
        if revision:
            saved = replace(saved, version=revision.number, changed=revision.changed)
        elif not turn:
            return saved
        with transaction.atomic():
            if turn and not operations.take_turn(_page(scenario, tab), turn, asdict(saved)):
                now = scenario.fields
                overtaken = {key: Conflict(now.get(key), "A later save") for key in saved.changed}
                return Saved(scenario.version, [], conflicts | overtaken)
            if _commit(scenario, revision, author):
                return saved
            transaction.set_rollback(True)


def earlier_reply(scenario: Scenario, tab: str, turn: int) -> Saved | None:
    """What this very save came to, if it has been here before."""
    reply = operations.reply_to_turn(_page(scenario, tab), turn) if turn else None
    if reply is None:
        return None
    conflicts = {key: Conflict(**conflict) for key, conflict in reply["conflicts"].items()}
    return Saved(reply["version"], reply["changed"], conflicts, reply["errors"])


def own_last_change(scenario: Scenario) -> tuple[Revision | None, list[str]]:
    """If the customer made the latest change: the revision before it, and the answers that it changed."""
    latest, *earlier = scenario.revisions.filter(number__lte=scenario.version).order_by("-number")[:2]
    return (earlier[0], latest.changed) if earlier and not (latest.author_id or latest.event) else (None, [])


def _replace_state(
    scenario: Scenario, fields: Fields, prices: CatalogVersion, *, base: int, author: User, event: str
) -> None:
    """Only for someone who has seen the latest version, since it overwrites every field."""
    revision = _next_revision(scenario, fields, prices, author=author, event=event)
    with transaction.atomic():
        if base != scenario.version or not _commit(scenario, revision, author):
            who = scenario.revisions.latest("number").who
            raise SaveRefusedError(f"{who} changed the design meanwhile, so nothing was done. Look again.")


def restore(scenario: Scenario, revision: Revision, author: User, *, base: int) -> None:
    """Goes back to an earlier state, prices included, as a new revision: history only grows."""
    event = f"Restored version {revision.number}"
    _replace_state(scenario, revision.fields, revision.catalog_version, base=base, author=author, event=event)


def reprice(scenario: Scenario, prices: CatalogVersion, author: User) -> None:
    event = "Repriced against the latest catalog"
    _replace_state(scenario, scenario.fields, prices, base=scenario.version, author=author, event=event)
