"""The engineering behind a result, a part to a page."""

from sizing.documents.sections.view import DesignView

PART_NAMES = (
    *("compute", "box", "networks", "storage", "racks", "facilities", "bill", "growth"),
    *("alternatives", "ownership", "caveats", "working"),
)


def parts_of(view: DesignView) -> dict[str, str]:
    """The title of each part that this design has, by its address."""
    others = (
        ("facilities", "Facilities", view.facilities),
        ("bill", "Bill", view.bill.groups),
        ("growth", "Growth", view.growth),
        ("alternatives", "Alternatives", view.buying.comparison),
        ("ownership", "Cost of owning", view.buying.ownership),
        ("caveats", "Caveats", view.design.findings),
        ("working", "Assumptions and working", True),
    )
    hardware = {section.id: section.title for section in view.hardware}
    return hardware | {name: title for name, title, content in others if content}
