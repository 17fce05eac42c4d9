"""How many MLAG pairs a set of hosts takes, and how each leaf's ports are divided."""

from collections.abc import Sequence
from dataclasses import replace

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.ports import Port, port_of
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.networks.kits import Need, fitting_kits
from sizing.engine.common.exact import divide_up, round_down, round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.design.inventory import Bank
from sizing.engine.design.networks import Shape

SQUARE_PORTS = 2  # on each leaf: one to each leaf of the other pair
_FANOUTS = (4, 2)


@record
class Hosts:
    """Hosts with one port on each leaf of a pair. With no `devices`, the ports are only kept free."""

    devices: str | None
    label: str
    hosts: int
    gbps: int
    bank: Bank = "frontend"
    is_storage: bool = False
    port: Port | None = None
    a_rack: int = 1  # how many one rack holds
    fills_racks: bool = False  # whether each rack must hold that many, whatever the breakouts
    fanout: int = 1
    may_split: bool = True
    per_device: int = 1  # an appliance with more than two ports counts as several hosts
    sides: int = 2  # 1 for its odd port

    @lazy
    def cages(self) -> int:
        """On one side of the pairs."""
        return divide_up(self.hosts, self.fanout)

    def reach_m(self, catalog: Catalog, leaf: Switch, fanout: int = 1, *, may_split: bool = True) -> float:
        """How far parts on sale can join it to a leaf. 0 where none fit."""
        return _longest_m(catalog, self.port, leaf.sku, self.gbps, fanout, may_split) if self.port else 0

    def legs_in_one_rack(self, legs: int) -> int:
        """How many legs of each breakout can be used, so that they all end in one rack."""
        if self.hosts <= self.a_rack:
            return legs
        usable = range(min(legs, self.a_rack), 0, -1)
        return next(used for used in usable if not self.fills_racks or self.a_rack % used == 0)


@record
class PairRun:
    """Pairs whose leaves are divided alike."""

    pairs: int
    host_ports: int
    uplinks: int = 0


@once_per_catalog
def _longest_m(catalog: Catalog, port: Port, leaf: str, gbps: int, fanout: int, may_split: bool) -> float:
    need = Need(port, port_of(catalog.switch(leaf)), gbps, fanout, to_server=True, may_split=may_split)
    return max((kit.cable.length_m for kit in fitting_kits(catalog, need)), default=0)


def with_breakouts(hosts: Sequence[Hosts], leaf: Switch, catalog: Catalog, reach_m: float) -> list[Hosts]:
    """Slower hosts share a port where parts for that reach them; otherwise each has one, run at its speed."""
    ports, port_gbps = leaf.ports, leaf.port_gbps
    most_links = leaf.logical_ports or ports * _FANOUTS[0]
    spare_links, shared = most_links - ports, []
    for each in hosts:
        way = None
        for fanout in _FANOUTS if each.hosts > 1 else ():
            if each.gbps * fanout <= port_gbps and (
                fanout * ports <= most_links or each.hosts <= spare_links
            ):
                way = way or _sharing(each, fanout, leaf, catalog, reach_m)
        shared.append(way or each)
        spare_links -= each.hosts - shared[-1].cages
    return shared


def _sharing(hosts: Hosts, fanout: int, leaf: Switch, catalog: Catalog, reach_m: float) -> Hosts | None:
    """The two fibres of a twin-port module may go to different racks, and a breakout's legs may not."""
    legs = hosts.legs_in_one_rack(fanout)
    if legs < fanout and hosts.reach_m(catalog, leaf, fanout, may_split=False) >= reach_m:
        return replace(hosts, fanout=fanout, may_split=False)
    return replace(hosts, fanout=legs) if legs > 1 and hosts.reach_m(catalog, leaf, legs) >= reach_m else None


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
    cages = sum([each.cages for each in hosts])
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
