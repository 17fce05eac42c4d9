"""What the drawings call a type of rack. The numbers are those of the cable schedule."""

from sizing.engine.design.site import RackRole, RackType

RACK_ROLES: dict[RackRole, str] = {
    "compute": "Compute",
    "network": "Network",
    "central": "Central",
    "storage": "Storage",
    "management": "Management",
    "mixed": "Mixed",
}


def rack_numbers(first: RackType, last: RackType) -> str:
    """From the first rack of one type to the last rack of another, or of the same."""
    end = last.first + last.count - 1
    return f"R{first.first}–R{end}" if end > first.first else f"R{end}"
