"""What a buyer must ask for, in a few words, beside or in place of a part number."""

from sizing.engine.catalog.network_parts import Cable, Nic, Optic, Switch
from sizing.engine.catalog.parts import Appliance, Drive, GpuServer, Host, Part, RackSystem, StorageNode
from sizing.engine.catalog.rack_parts import OUTLET_FOR, Cdu, Circuit, Cord, Manifold, Pdu, Rack, Whip
from sizing.engine.common.words import number

_FIBRES = {"multimode": "multimode", "single-mode": "OS2 single-mode"}


def _host(host: Host) -> list[str]:
    """A server is configured to order, so its chassis's number alone doesn't say what to send."""
    words = [f"{host.height_ru}U", f"{host.cpu_cores} cores", f"{host.ram_gb:,} GB of RAM"]
    if isinstance(host, GpuServer):
        words[1] = f"{host.cpu_count} x {host.cpu_model}"
        words.append(f"{host.nvme_count} x {number(host.nvme_drive_tb)} TB NVMe")
    if isinstance(host, RackSystem):
        tray = f"{host.trays} trays, each with {host.gpu_count} GPUs"
        return [words[0], tray, *words[1:], f"{host.power_shelves} power shelves"]
    if isinstance(host, StorageNode):
        words.append(f"{host.drive_count} empty {host.drive_form or host.media.upper()} bays")
        words += [f"{host.db_nvme_count} NVMe DB/WAL drives"] if host.db_nvme_count else []
    return [*words, f"{host.psu_count} supplies ({host.psu_inlet})"]


def _switch(switch: Switch) -> list[str]:
    ports = f"{switch.ports} x {switch.port_gbps}G {switch.cage}"
    if switch.uplink_ports:
        ports += f" and {switch.uplink_ports} x {switch.uplink_gbps}G {switch.uplink_cage or ''}".rstrip()
    lanes = f"{switch.lane_gbps}G lanes" if switch.lane_gbps and switch.lane_gbps > 1 else ""
    return [ports, lanes, "RoCE and MLAG" if switch.protocols == "ethernet" and switch.port_gbps > 1 else ""]


def _optic(optic: Optic) -> list[str]:
    signal = f"{optic.fibres} x " * (optic.fibres > 1) + (optic.signal or "")
    lanes = (
        f"{optic.speed_gbps // optic.lane_gbps} x {optic.lane_gbps}G to the cage" if optic.lane_gbps else ""
    )
    return [optic.cage, signal if optic.signal else "", lanes, optic.fibre_end or optic.connector.upper()]


def _cable(cable: Cable) -> list[str]:
    legs = f"{cable.fanout} x " * (cable.fanout > 1)
    ends = f"{cable.end_a} to {legs}{cable.end_b}" if cable.end_a and cable.end_b else ""
    if cable.medium in _FIBRES:
        is_mpo = (cable.end_a or "").startswith("MPO")
        return [ends, _FIBRES[cable.medium], "type B, unpinned" if is_mpo else ""]
    return [ends, f"{cable.lane_gbps}G lanes" if cable.lane_gbps and cable.lane_gbps > 1 else ""]


def _words(part: Part) -> list[str]:
    match part:
        case Host():
            return _host(part)
        case Switch():
            return _switch(part)
        case Optic():
            return _optic(part)
        case Cable():
            return _cable(part)
        case Nic():
            return [f"{part.ports} x {part.port_gbps}G {part.cage or ''}".rstrip()]
        case Drive():
            return [part.form or ""]
        case Cord():
            return [f"for a {part.inlet} inlet and a {OUTLET_FOR[part.inlet]} outlet"]
        case Rack():
            size = f"{part.width_mm:,.0f} x {part.depth_mm:,.0f} mm"
            return [size, f"for {number(part.static_load_kg)} kg"]
        case Pdu():
            return [
                f"{number(part.rated_kw)} kW",
                f"{part.c13_outlets} C13 and {part.c19_outlets} C19 outlets",
            ]
        case Appliance():
            return ["as described", f"{part.height_ru}U", f"{number(part.power_w / 1000)} kW"]
        case Whip():
            return [f"{number(part.length_m)} m"]
    return _cooling(part)


def _cooling(part: Part) -> list[str]:
    if isinstance(part, Cdu):
        return [f"{number(part.capacity_kw)} kW", f"{number(part.flow_lpm)} l/min"]
    if isinstance(part, Manifold):
        return [f"supply and return for {part.servers} servers, with their maker's couplings"]
    return []


def specification(part: Part, circuit: Part | None = None) -> str:
    """`circuit` is a PDU's or a whip's. A part number says it all, but for a server that is configured."""
    if part.part_number:
        return ""
    plug = [circuit.plug] if isinstance(circuit, Circuit) else []
    return ", ".join(filter(None, [*_words(part), *plug]))
