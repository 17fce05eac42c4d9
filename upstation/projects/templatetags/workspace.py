from decimal import Decimal

from django import template
from django.conf import settings

from sizing.documents import formats
from sizing.engine.common.words import dollars, kilowatts
from upstation.projects.access import Access
from upstation.projects.models import Scenario
from upstation.projects.movement import recomputed
from upstation.projects.proposals.content import content_of
from upstation.projects.proposals.listed import listed

register = template.Library()

_TONES = {
    **dict.fromkeys(["issued", "current"], "badge-note"),
    **dict.fromkeys(["won", "accepted"], "badge-success"),
    **dict.fromkeys(["expired", "declined"], "badge-warning"),
}

register.filter("percent", formats.percent)
register.filter("power", kilowatts)


@register.filter
def money(amount: Decimal | None) -> str:
    return "–" if amount is None else dollars(amount, cents=True)


@register.filter
def whole_dollars(amount: Decimal | None) -> str:
    return "–" if amount is None else dollars(amount)


@register.filter
def tone(standing: str) -> str:
    return _TONES.get(standing, "")


@register.simple_tag
def draft_expiry_days() -> int:
    return int(settings.DRAFT_EXPIRY_DAYS)


@register.simple_tag
def latest_proposal(access: Access) -> dict[str, object] | None:
    if not (access.project.valid_until and (revisions := listed(access))):
        return None
    return {"entry": revisions[0], "revisions": revisions, "content": content_of(revisions[0].proposal)}


@register.inclusion_tag("projects/recomputed.html")
def recomputed_notice(scenario: Scenario) -> dict[str, object]:
    if revisions := recomputed(scenario):
        return {
            "before": revisions[0],
            "after": revisions[1],
            "edited": revisions[1].number < scenario.version,
        }
    return {}
