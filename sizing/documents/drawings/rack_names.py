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


def rack_numbers(kind: RackType) -> str:
    return f"R{kind.first}" + (f"–R{kind.first + kind.count - 1}" if kind.count > 1 else "")
