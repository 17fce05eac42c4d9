"""The parts that a request may name."""

from collections.abc import Callable, Sequence

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.parts import CpuNode, Drive, ManagementNode, Part, StorageNode
from sizing.engine.catalog.rack_parts import Pdu
from sizing.engine.catalog.snapshot import Catalog


def _switches(catalog: Catalog) -> list[Switch]:
    return [switch for switch in catalog.on_sale(Switch) if switch.port_gbps > 1]


_ON_OFFER: dict[str, Callable[[Catalog], Sequence[Part]]] = {
    "server": lambda catalog: [platform.server for platform in catalog.servers.values()],
    "fabric_switch": _switches,
    "frontend_switch": _switches,
    "storage_node": lambda catalog: catalog.on_sale(StorageNode),
    "drive": lambda catalog: catalog.on_sale(Drive),
    "pdu": lambda catalog: catalog.on_sale(Pdu),
    "owned": lambda catalog: [platform.server for platform in catalog.every_server.values()],
    "equipment": lambda catalog: [*catalog.on_sale(CpuNode), *catalog.on_sale(ManagementNode)],
}


@once_per_catalog
def on_offer(catalog: Catalog, use: str) -> dict[str, Part]:
    """By SKU, for one of the pins, `owned` or `equipment`."""
    return {part.sku: part for part in _ON_OFFER[use](catalog)}
