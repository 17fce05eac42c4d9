"""Each type of rack against the site's power limit."""

from collections.abc import Sequence
from itertools import groupby

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.bars import Bar, Limit, bar_chart
from sizing.documents.drawings.rack_names import RACK_ROLES, rack_numbers
from sizing.engine.common.words import kilowatts
from sizing.engine.design.site import Racks, RackType


def _bar(kinds: Sequence[RackType], limit_kw: float) -> Bar:
    kw = max(kind.kw for kind in kinds)
    label = f"{RACK_ROLES[kinds[0].role]}, {rack_numbers(kinds[0], kinds[-1])}"
    return (
        Bar(label, kw, f"{kilowatts(kw)}, over", palette.RED)
        if kw > limit_kw
        else Bar(label, kw, kilowatts(kw))
    )


def rack_power(racks: Racks, width: int = svg.WIDE) -> SafeString:
    """Neighbouring types that would look the same share a bar."""
    alike = groupby(racks.types, lambda kind: (kind.role, kilowatts(kind.kw), kind.kw > racks.limit_kw))
    bars = [_bar(list(kinds), racks.limit_kw) for _, kinds in alike]
    limit = Limit(f"Limit: {kilowatts(racks.limit_kw)} a rack", racks.limit_kw)
    return bar_chart("Power a rack", bars, width, limit)
