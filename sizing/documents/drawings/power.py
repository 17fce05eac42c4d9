"""Each type of rack against the site's power limit."""

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.bars import Bar, Limit, bar_chart
from sizing.documents.drawings.rack_names import RACK_ROLES, rack_numbers
from sizing.documents.formats import power
from sizing.engine.design.site import Racks, RackType


def _bar(kind: RackType, limit_kw: float) -> Bar:
    label, figure = f"{RACK_ROLES[kind.role]}, {rack_numbers(kind)}", power(kind.kw)
    if kind.kw > limit_kw:
        return Bar(label, kind.kw, f"{figure}, over", palette.RED)
    return Bar(label, kind.kw, figure)


def rack_power(racks: Racks, width: int = svg.WIDE) -> SafeString:
    bars = [_bar(kind, racks.limit_kw) for kind in racks.types]
    limit = Limit(f"Limit: {power(racks.limit_kw)} a rack", racks.limit_kw)
    return bar_chart("Power a rack", bars, width, limit)
