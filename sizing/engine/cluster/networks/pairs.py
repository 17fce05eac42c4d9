"""How many MLAG pairs a set of hosts takes, and how each leaf's ports are divided."""

from collections.abc import Sequence
from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Switch
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.networks.cables import Need, cheapest_kit
from sizing.engine.common.exact import divide_up, round_down, round_up
from sizing.engine.design.inventory import Bank
from sizing.engine.design.networks import Shape

SQUARE_PORTS = 2  # on each leaf: one to each leaf of the other pair
_FANOUTS = (4, 2)


class Hosts(NamedTuple):
    """Hosts with one port on each leaf of a pair. With no `devices`, the ports are only kept free."""

    devices: str | None
    label: str
    hosts: int
    gbps: int
    bank: Bank = "frontend"
    is_storage: bool = False
    fanout: int = 1

    @property
    def cages(self) -> int:
        """On one side of the pairs."""
        return divide_up(self.hosts, self.fanout)


class PairRun(NamedTuple):
    """Pairs whose leaves are divided alike."""

    pairs: int
    host_ports: int
    uplinks: int = 0


def with_breakout(hosts: Hosts, leaf: Switch, catalog: Catalog) -> Hosts:
    """Slower hosts share a port where a breakout reaches them; otherwise each has one, run at its speed."""
    for fanout in _FANOUTS if hosts.devices and hosts.hosts > 1 else ():
        need = Need(hosts.gbps, catalog.sizing.host_to_leaf_m, fanout, to_server=True)
        if hosts.gbps * fanout <= leaf.port_gbps and cheapest_kit(catalog, need):
            return hosts._replace(fanout=fanout)
    return hosts


def has_uplink_bank(leaf: Switch, c: Conventions) -> bool:
    """Whether separate uplink ports can take the peer link, the customer's uplink and a square."""
    return leaf.uplink_ports >= c.peer_ports + divide_up(c.customer_ports, 2) + SQUARE_PORTS


def divide_leaf(leaf: Switch, ratio: float, c: Conventions) -> tuple[int, int]:
    """The host ports and uplinks of a leaf that is oversubscribed by at most `ratio`."""
    if leaf.uplink_gbps and has_uplink_bank(leaf, c):
        hosts_an_uplink = ratio * leaf.uplink_gbps / leaf.port_gbps
        free = leaf.uplink_ports - c.peer_ports - divide_up(c.customer_ports, 2)
        uplinks = min(free, max(2, round_up(leaf.ports / hosts_an_uplink)))
        return max(1, min(leaf.ports, round_down(uplinks * hosts_an_uplink))), uplinks
    ports = leaf.ports - c.peer_ports
    uplinks = max(2, round_up(ports / (ratio + 1)))
    return ports - uplinks, uplinks


def plan_pairs(
    hosts: Sequence[Hosts], leaf: Switch, c: Conventions, *, all_storage: bool
) -> tuple[Shape, list[PairRun]]:
    """Hosts fill the pairs in order, so those with storage come first."""
    cages = sum(each.cages for each in hosts)
    if has_uplink_bank(leaf, c):
        alone = in_square = leaf.ports
    else:
        alone, in_square = leaf.ports - c.peer_ports, leaf.ports - c.peer_ports - SQUARE_PORTS
    if cages <= alone:
        return "mlag_pair", [PairRun(1, alone)]
    last_storage = max((index for index, each in enumerate(hosts) if each.is_storage), default=-1)
    storage_cages = cages if all_storage else sum(each.cages for each in hosts[: last_storage + 1])
    if cages <= 2 * in_square and not storage_cages:
        return "mlag_square", [PairRun(2, in_square)]
    runs: list[PairRun] = []
    for ratio, wanted in ((c.storage_oversubscription, storage_cages), (c.frontend_oversubscription, cages)):
        left = wanted - sum(run.pairs * run.host_ports for run in runs)
        if left > 0:
            host_ports, uplinks = divide_leaf(leaf, ratio, c)
            runs.append(PairRun(divide_up(left, host_ports), host_ports, uplinks))
    return "leaf_spine", runs
