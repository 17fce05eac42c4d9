"""Every change to a scenario goes through here, and leaves a revision."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone

from sizing.engine.values import RequestError
from sizing.quote.adjustments import MAX_ADJUSTED_LINES, MAX_CUSTOM_LINES
from upstation.accounts.models import User
from upstation.catalog.models import CatalogVersion
from upstation.projects.commercials import PREFIX as COMMERCIAL_PREFIX
from upstation.projects.commercials import adjustments_from
from upstation.projects.models import Fields, Project, Revision, Scenario
from upstation.projects.outcome import outcome_of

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


def differing(before: Fields, after: Fields) -> list[str]:
    return [key for key in {**after, **before} if before.get(key) != after.get(key)]


def _merged(fields: Fields, changes: Mapping[str, Any]) -> Fields:
    merged = {key: value for key, value in {**fields, **changes}.items() if value is not None}
    if len(merged) > MAX_FIELDS or len(json.dumps(merged)) > MAX_STORED_BYTES:
        raise SaveRefusedError(
            f"A design holds at most {MAX_FIELDS:,} answers and 1 MB. Remove something first."
        )
    return merged


def _conflicts(
    scenario: Scenario, changes: Mapping[str, Any], base: int, tab: str, turn: int
) -> dict[str, Conflict]:
    """The changes that would overwrite a value that their sender never saw."""
    if base >= scenario.version:
        return {}
    since = scenario.revisions.filter(number__gt=base, number__lte=scenario.version).order_by("number")
    last_writer = {
        key: revision
        for revision in since.select_related("author").defer("answers", "commercials")
        for key in revision.changed
    }
    # A page has seen its own earlier saves, even if their replies were lost. It has not seen its later
    # ones, which overtake a request that was given up on and then arrives after all.
    unseen = {
        key: last for key, last in last_writer.items() if not (tab and last.tab == tab and last.turn <= turn)
    }
    current = scenario.fields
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


def _commit(scenario: Scenario, revision: Revision) -> bool:
    """False if another save got in first."""
    state = {
        "version": revision.number,
        "answers": revision.answers,
        "commercials": revision.commercials,
        "catalog_version": revision.catalog_version,
    }
    project = Project.objects.filter(pk=scenario.project_id)
    with transaction.atomic():
        # The project's row is always locked first, so that no two transactions wait for each other.
        if not (project if revision.author else project.filter(owner=None)).update(updated_at=timezone.now()):
            raise SaveRefusedError(
                "A sales engineer has taken this project over, so it can't be edited here."
            )
        if not Scenario.objects.filter(pk=scenario.pk, version=scenario.version).update(**state):
            return False
        revision.save()
        unissued = project.filter(main=scenario, valid_until=None)
        unissued.update(gpus=revision.gpus, total_cents=revision.total_cents)
    for name, value in state.items():
        setattr(scenario, name, value)
    return True


def _advance(
    scenario: Scenario,
    edit: Callable[[], Fields],
    catalog_version: CatalogVersion | None = None,
    **about: Any,
) -> list[str]:
    """Applies `edit` to the latest state, again if need be. A miss means that another save succeeded."""
    while True:
        fields = edit()
        changed = differing(scenario.fields, fields)
        prices = catalog_version or scenario.catalog_version
        if not changed and prices.pk == scenario.catalog_version_id:
            return []
        revision = new_revision(
            scenario, fields, prices, number=scenario.version + 1, changed=changed, **about
        )
        if _commit(scenario, revision):
            return changed
        scenario.refresh_from_db(fields=["version", "answers", "commercials", "catalog_version"])


def save(
    scenario: Scenario,
    changes: Mapping[str, Any],
    *,
    base: int,
    author: User | None = None,
    tab: str = "",
    turn: int = 0,
) -> Saved:
    """Merges cleaned `changes`, made while looking at version `base`, and brings `scenario` up to date.

    None removes a key. A field that somebody else has changed since `base` is left alone and reported;
    the other fields are saved. With no `author` it is the customer who writes. `tab` names the open
    page, and `turn` counts its saves.
    """
    if author is None and any(key.startswith(COMMERCIAL_PREFIX) for key in changes):
        raise SaveRefusedError("Only a sales engineer can change prices and terms.")
    conflicts: dict[str, Conflict] = {}

    def edit() -> Fields:
        nonlocal conflicts
        conflicts = _conflicts(scenario, changes, base, tab, turn)
        return _merged(scenario.fields, {key: changes[key] for key in changes if key not in conflicts})

    changed = _advance(scenario, edit, author=author, tab=tab[:32], turn=turn)
    return Saved(scenario.version, changed, conflicts)


def restore(scenario: Scenario, revision: Revision, author: User) -> None:
    """Goes back to an earlier state, prices included, as a new revision: history only grows."""
    event = f"Restored version {revision.number}"
    _advance(scenario, lambda: revision.fields, revision.catalog_version, author=author, event=event)


def reprice(scenario: Scenario, catalog_version: CatalogVersion, author: User) -> None:
    event = "Repriced against the latest catalog"
    _advance(scenario, lambda: scenario.fields, catalog_version, author=author, event=event)
