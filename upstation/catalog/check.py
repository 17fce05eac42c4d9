"""The catalog check: whatever would stop a design, in words that say what to add."""

import logging
from collections.abc import Iterator

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.parts import Dimm, Drive, Gpu, GpuServer, ManagementNode, RackSystem, StorageNode
from sizing.engine.catalog.ports import MANAGEMENT_PORT
from sizing.engine.catalog.rack_parts import Circuit, Pdu, Rack, Whip
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.networks.clos import switches_from
from sizing.engine.cluster.networks.kits import Need, join
from sizing.engine.common.words import number
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import try_out
from sizing.engine.values import RequestError, parse

logger = logging.getLogger(__name__)

SITE_VOLTAGES = (208, 415)
MOST_SERVERS_TRIED = 60
# Between them these need a single switch, spines, both storage tiers and a storage network.
_TRIALS: tuple[dict[str, object], ...] = (
    {"gpus": 16},
    {"gpus": 64, "storage": {"fast_tier": True, "archive_tb": 500}},
    {"gpus": 1024, "storage": {"data_kind": "compressed_media"}},
)


def _platform_gaps(catalog: Catalog) -> Iterator[str]:
    if not catalog.platforms:
        yield "No GPU server is on sale."
    for server in (*catalog.on_sale(GpuServer), *catalog.on_sale(RackSystem)):
        gpu = catalog.gpus.get(server.gpu)
        if gpu is None or gpu.retired or not gpu.for_sale:
            yield f"The server {server.sku} holds {server.gpu}, which is not on sale."
    for gpu in catalog.on_sale(Gpu):
        if gpu.for_sale and not gpu.workstation and gpu.sku not in catalog.platforms:
            yield f"No server holds the GPU {gpu.sku}."
    if not catalog.on_sale(ManagementNode):
        yield "No management node is on sale."


def _network_gaps(catalog: Catalog) -> Iterator[str]:
    """Which ports meet depends on the design, so the trials find the cables that are missing."""
    servers = catalog.on_sale(GpuServer)
    hosts = [*servers, *catalog.on_sale(StorageNode), *catalog.on_sale(ManagementNode)]
    fabric = {server.fabric_port_gbps for server in servers if server.fabric_port_gbps}
    for gbps in sorted(fabric | {host.port_gbps for host in hosts}):
        if not switches_from(catalog, gbps):
            yield f"No switch has {gbps}G ports."
    if not any(switch.port_gbps == 1 for switch in catalog.on_sale(Switch)):
        yield "No 1G switch is on sale for the out-of-band network."
    if not join(catalog, Need(MANAGEMENT_PORT, MANAGEMENT_PORT, 1), catalog.sizing.oob_uplink_m):
        yield f"No Cat 6 cable reaches an out-of-band uplink ({number(catalog.sizing.oob_uplink_m)} m)."


def _storage_gaps(catalog: Catalog) -> Iterator[str]:
    for media, name in ("nvme", "NVMe"), ("hdd", "HDD"):
        if not any(node.media == media for node in catalog.on_sale(StorageNode)):
            yield f"No {name} storage node is on sale."
        if not any(drive.media == media for drive in catalog.on_sale(Drive)):
            yield f"No {name} drive is on sale."
    if not any(dimm.dimm_type == "rdimm" for dimm in catalog.on_sale(Dimm)):
        yield "No RDIMM is on sale, so servers can't be given more RAM."


def _power_gaps(catalog: Catalog) -> Iterator[str]:
    circuits = catalog.on_sale(Circuit)
    fitted = {
        "PDU": {pdu.circuit for pdu in catalog.on_sale(Pdu)},
        "power whip": {whip.circuit for whip in catalog.on_sale(Whip)},
    }
    for circuit in circuits:
        for name, served in fitted.items():
            if circuit.sku not in served:
                yield f"The circuit {circuit.sku} has no {name}."
    for volts in SITE_VOLTAGES:
        if not any(circuit.volts == volts for circuit in circuits):
            yield f"There is no {volts} V circuit."
    if not any(rack.height_ru > catalog.sizing.rack_usable_ru for rack in catalog.on_sale(Rack)):
        yield f"No rack is taller than the {catalog.sizing.rack_usable_ru} U that designs fill."


def _failure(catalog: Catalog, name: str, request: dict[str, object]) -> Iterator[str]:
    try:
        blockers = try_out(parse(Requirement, request), catalog).blockers
    except RequestError as refusal:
        yield f"{name} can't be sized. {refusal.errors[0]['message'].rstrip('.')}."
    except Exception:
        # Staff must still reach the pages with which they would undo the cause.
        logger.exception("The catalog check couldn't size %s", request)
        yield f"{name} can't be sized. Check its figures."
    else:
        yield from (finding.message for finding in blockers if finding.code == "catalog_gap")
        if others := [finding.message for finding in blockers if finding.code != "catalog_gap"]:
            yield f"{name} can't be built. {others[0]}"


def untried_servers(catalog: Catalog) -> int:
    return max(0, len(catalog.servers) - MOST_SERVERS_TRIED)


def _trial_gaps(catalog: Catalog) -> Iterator[str]:
    """What only shows when parts are put together, such as a server that no circuit can feed."""
    for sku, platform in list(catalog.servers.items())[:MOST_SERVERS_TRIED]:
        # A rack-scale system goes only where the site has been built for one.
        site = {"rack_kw": min(1000, 2 * platform.rack.provisioned_kw)} if platform.rack else {}
        requests = (trial | {"pins": {"server": sku}, "site": site} for trial in _TRIALS)
        failures = (list(_failure(catalog, f"A design of {r['gpus']:,} GPUs on {sku}", r)) for r in requests)
        # The smallest design that fails says it for the larger ones.
        yield from next(filter(None, failures), ())
    if any(gpu.workstation for gpu in catalog.on_sale(Gpu)):
        yield from _failure(catalog, "A desk-side box", {"deployment": "workstation", "gpus": 1})


@once_per_catalog
def gaps(catalog: Catalog) -> list[str]:
    checks = _platform_gaps, _network_gaps, _storage_gaps, _power_gaps, _trial_gaps
    return list(dict.fromkeys(gap for check in checks for gap in check(catalog)))


def new_gaps(before: Catalog, after: Catalog) -> list[str]:
    known = set(gaps(before))
    return [gap for gap in gaps(after) if gap not in known]
