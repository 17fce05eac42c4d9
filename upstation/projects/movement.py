"""What an edit moved, in a few words."""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from sizing.engine.common.words import count, kilowatts
from sizing.quote.currency import USD, Currency
from upstation.projects.models import Revision, Scenario

# Typing "256" saves 2, 25 and 256. Saves of one field this close together are one edit.
ONE_EDIT = timedelta(seconds=3)
# The edit before is nearly always among the first few revisions.
LOOK_BACK = (4, 40)
_TOLD_FROM = (
    *("scenario", "author", "automatic", "event", "tab", "changed", "created_at"),
    *("gpus", "nodes", "racks", "kw", "total_cents"),
)
# Once someone has edited the design, how long its other readers are still told that the engine moved it.
NEWS_FOR = timedelta(days=14)


def _signed(change: float | Decimal, size: str) -> str:
    return f"{'+' if change > 0 else '−'}{size}"


def money_moved(change: Decimal, currency: Currency = USD) -> str:
    return _signed(change, currency.write(abs(change)).removesuffix(".00"))


def moved(before: Revision, after: Revision) -> list[str]:
    """Such as ["+16 GPUs", "+2 nodes", "+20.4 kW", "+$663,000"]; empty if either has no design."""
    if before.total is None or after.total is None:
        return []
    counts = {
        "GPU": (after.gpus or 0) - (before.gpus or 0),
        "node": (after.nodes or 0) - (before.nodes or 0),
        "rack": (after.racks or 0) - (before.racks or 0),
    }
    words = [_signed(change, count(abs(change), noun)) for noun, change in counts.items() if change]
    if kw := round((after.kw or 0) - (before.kw or 0), 2):
        words.append(_signed(kw, kilowatts(abs(kw))))
    if after.total != before.total:
        words.append(money_moved(after.total - before.total))
    return words


def recomputed(scenario: Scenario) -> tuple[Revision, Revision] | None:
    """The revisions before and after a newer engine moved the total, for as long as that is news."""
    if scenario.recomputed is None:
        return None
    upto = scenario.revisions.filter(number__lte=scenario.recomputed).defer("answers", "commercials")
    after, before = upto.order_by("-number")[:2]
    is_news = after.number == scenario.version or timezone.now() - after.created_at < NEWS_FOR
    return (before, after) if is_news and before.total not in (None, after.total) else None


def edits(newest_first: list[Revision]) -> list[list[Revision]]:
    """Groups revisions into edits, keeping their order."""
    groups: list[list[Revision]] = []
    for revision in newest_first:
        later = groups[-1][-1] if groups else None
        if (
            later
            and not (later.event or revision.event)
            and (later.author_id, later.tab, later.changed)
            == (revision.author_id, revision.tab, revision.changed)
            and later.created_at - revision.created_at < ONE_EDIT
        ):
            groups[-1].append(revision)
        else:
            groups.append([revision])
    return groups


def last_move(scenario: Scenario) -> tuple[Revision, list[str] | None]:
    """The latest revision, and what its edit moved; None if there was no design before it, or is none now."""
    recent = scenario.revisions.filter(number__lte=scenario.version).order_by("-number")
    light = recent.only(*_TOLD_FROM)
    for depth in LOOK_BACK:
        revisions = list(light[:depth])
        latest, *earlier = edits(revisions)
        before = next((edit[0] for edit in earlier if edit[0].total is not None), None)
        if before or len(revisions) < depth:
            break
    return latest[0], moved(before, latest[0]) if before and latest[0].total is not None else None
