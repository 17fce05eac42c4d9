"""Each network: its switches, its links and its topology."""

from functools import partial
from typing import get_args

from sizing.documents.drawings.topology import NETWORK_NAMES, topology
from sizing.documents.sections.blocks import Fact, Panel, Section
from sizing.documents.sections.room import DrawingKind
from sizing.documents.sections.source import Source, joined, sentence
from sizing.engine.common.words import count, listing
from sizing.engine.design.networks import Network, NetworkName

_DRAWING_KINDS: dict[NetworkName, DrawingKind] = {"gpu_fabric": "fabric", "oob": "oob"}


def networks_section(source: Source) -> Section:
    networks = source.design.networks
    panels = [
        _panel(source, name, network)
        for name in get_args(NetworkName)
        if (network := getattr(networks, name))
    ]
    lede = "" if networks.gpu_fabric else f"This design has no GPU fabric{in_place_of_a_fabric(source)}."
    if not panels:
        lede = "No switches are needed: the design plugs into your own network."
    if source.design.customer_ports:
        ports = " ".join(sentence(port) for port in source.design.customer_ports)
        panels.append(Panel("What your network must provide", lede=ports))
    return Section("networks", "Networks", panels, lede)


def in_place_of_a_fabric(source: Source) -> str:
    """The end of a sentence, where a rack-scale system's own link does a fabric's job."""
    pool = next(iter(source.design.pools), None)
    is_joined = pool and pool.nodes > 1 and pool.linked_gpus == pool.gpus
    return f": the rack’s own link joins all {pool.gpus} GPUs" if pool and is_joined else ""


def _panel(source: Source, name: NetworkName, network: Network) -> Panel:
    path = f"networks.{name}"
    facts = [*_switches(source, name, network), *_links(source, name, network)]
    supplier = "" if network.quoted else " You supply this network, so it is not on the bill."
    kind = _DRAWING_KINDS.get(name, "other_networks")
    if name == "frontend" and not source.design.networks.gpu_fabric:
        kind = "fabric"
    return Panel(
        NETWORK_NAMES[name],
        lede=sentence(network.description) + supplier,
        facts=facts,
        drawings=source.drawing(kind, "", partial(topology, source.design, name)),
        steps=source.other_steps(path),
        folded=name == "oob",
    )


def _switches(source: Source, name: NetworkName, network: Network) -> list[Fact]:
    leaves, spines = ("Rack switches", "Gathering switches") if name == "oob" else ("Leaves", "Spines")
    spine = source.name(network.spine_switch or network.switch)
    tiers = (
        ("leaves", leaves if network.spines else "Switches", network.leaves, source.name(network.switch)),
        ("spines", spines, network.spines, spine),
        ("super_spines", "Super-spines", network.super_spines, f"Joining {count(network.pods, 'pod')}"),
    )
    return [
        Fact(label, f"{switches:,}", note, source.steps(f"networks.{name}.{field}"))
        for field, label, switches, note in tiers
        if switches
    ]


def _links(source: Source, name: NetworkName, network: Network) -> list[Fact]:
    path = f"networks.{name}"
    speeds = listing([f"{gbps}G" for gbps in sorted({host.gbps for host in network.hosts}, reverse=True)])
    upward = f"At {network.uplink_gbps}G" if network.uplink_gbps else ""
    ports = f"{network.ports_used:,} of {network.ports_available:,} ports used"
    tiers = (
        ("host_links", "Links to devices", network.host_links, joined([speeds and f"At {speeds}", ports])),
        ("uplinks", "Uplinks", network.uplinks, upward),
        ("core_links", "Links to super-spines", network.core_links, upward),
    )
    return [
        Fact(label, f"{links:,}", note, source.steps(f"{path}.{field}"))
        for field, label, links, note in tiers
        if links
    ]
