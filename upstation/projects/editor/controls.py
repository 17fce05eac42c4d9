"""The commercial fields as the pricing and proposal panes draw them."""

import secrets
from dataclasses import dataclass

from sizing.engine.design.bill import GROUP_NAMES
from sizing.quote.pricing import CUSTOM_GROUP, Quote, QuoteLine
from upstation.projects.commercials import CUSTOM, LINES, items_under
from upstation.projects.commercials.entries import entry_for
from upstation.projects.models import Fields


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    text: str
    placeholder: str = ""


def control(key: str, commercials: Fields, usual: object = None) -> Control:
    """`usual` is what holds while the field is empty."""
    entry = entry_for(key)
    return Control(key, entry.label, entry.write(commercials.get(key)), entry.write(usual))


@dataclass(frozen=True)
class PricedRow:
    line: QuoteLine
    item: str
    controls: dict[str, Control]
    short: bool

    @property
    def adjusted(self) -> bool:
        return any(each.text for each in self.controls.values())


def _row(line: QuoteLine, commercials: Fields, short: set[str]) -> PricedRow:
    usual: dict[str, object] = {"discount_pct": 0, "optional": None}
    if line.group == CUSTOM_GROUP:
        item = CUSTOM + line.key.partition(":")[2]
        usual |= {"quantity": 1, "unit_price": 0, "kind": None, "description": None}
    else:
        item = LINES + line.key
        usual |= {"quantity": line.computed_quantity, "unit_price": line.computed_unit_price}
    controls = {name: control(f"{item}.{name}", commercials, value) for name, value in usual.items()}
    return PricedRow(line, item, controls, short=line.key in short)


def priced_groups(quote: Quote, commercials: Fields) -> dict[str, list[PricedRow]]:
    """Rows by group name. An optional line stays in its group, so that ticking it moves no field."""
    short = {shortfall.key for shortfall in quote.shortfalls}
    lines = (*quote.lines, *quote.optional_lines)
    groups = {}
    for group, name in (*GROUP_NAMES.items(), (CUSTOM_GROUP, "Services and other items")):
        members = [line for line in lines if line.group == group]
        members.sort(
            key=lambda line: (-(line.computed_quantity or 0) * (line.computed_unit_price or 0), line.key)
        )
        if members:
            groups[name] = [_row(line, commercials, short) for line in members]
    return groups


def new_item(prefix: str, commercials: Fields) -> str:
    """Sorts last, and differs from one that a colleague adds at the same moment."""
    place = max((int(line_id[:4], 16) for line_id in items_under(prefix, commercials)), default=0) + 1
    return f"{prefix}{min(place, 0xFFFF):04x}{secrets.token_hex(2)}"
