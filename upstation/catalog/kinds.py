"""What each kind of part is called, and which of its figures a short table shows."""

from sizing.engine.catalog.parts import Part
from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.catalog.columns import Column, columns_of

SHORT_TABLE_COLUMNS = 5
_NAMES = {
    "gpu": "GPU",
    "gpu_server": "GPU server",
    "rack_system": "Rack-scale system",
    "cpu_node": "CPU node",
    "cdu": "CDU",
    "manifold": "Coolant manifold",
    "dimm": "Memory module",
    "nic": "Network card",
    "pdu": "PDU",
    "whip": "Power whip",
    "cord": "Power cord",
    "service": "Installation service",
    "rear_door": "Rear-door cooler",
    "chassis": "Box chassis",
    "board": "Box motherboard",
    "power_supply": "Box power supply",
    "cooler": "Box cooler",
    "ai_model": "AI model",
}
_PLURALS = {"switch": "Switches", "chassis": "Box chassis", "power_supply": "Box power supplies"}
_HEADLINES = {
    "gpu": ("interconnect", "memory_gb", "memory_bandwidth_gb_s", "bf16_tflops", "tdp_w"),
    "gpu_server": ("height_ru", "provisioned_kw", "cpu_cores", "ram_gb", "fabric_port_gbps"),
    "rack_system": ("trays", "gpu_count", "provisioned_kw", "weight_kg", "fabric_port_gbps"),
    "cpu_node": ("height_ru", "provisioned_kw", "cpu_cores", "ram_gb", "port_gbps"),
    "cdu": ("placement", "capacity_kw", "flow_lpm", "needs_water", "power_w"),
    "management_node": ("height_ru", "provisioned_kw", "cpu_cores", "ram_gb", "port_gbps"),
    "storage_node": ("media", "drive_count", "read_ec_gb_s", "write_ec_gb_s", "port_gbps"),
    "switch": ("ports", "port_gbps", "cage", "height_ru", "power_w"),
    "nic": ("ports", "port_gbps", "cage", "protocols", "power_w"),
    "cable": ("medium", "length_m", "speed_gbps", "end_a", "end_b"),
    "optic": ("speed_gbps", "cage", "signal", "fibre_end", "reach_m"),
    "ai_model": ("params_b", "active_params_b", "native_precision", "max_context"),
}


def name_of(kind: str) -> str:
    return _NAMES.get(kind, kind.replace("_", " ").capitalize())


def plural_of(kind: str) -> str:
    return _PLURALS.get(kind, name_of(kind) + "s")


def in_sentence(name: str) -> str:
    return name if name[:2].isupper() else name[0].lower() + name[1:]


def kind_choices() -> list[tuple[str, str]]:
    return [(kind, plural_of(kind)) for kind in PART_KINDS]


def specification(kind: str) -> list[Column]:
    """The columns that only this kind has."""
    common = {*Part.model_fields, "cost", "slug"}
    return [column for name, column in columns_of(kind).items() if name not in common]


def headline(kind: str) -> list[Column]:
    if kind in _HEADLINES:
        return [columns_of(kind)[name] for name in _HEADLINES[kind]]
    return specification(kind)[:SHORT_TABLE_COLUMNS]
