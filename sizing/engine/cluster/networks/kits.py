"""The cheapest set of parts that joins two ports over a distance."""

from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import Cable, Optic
from sizing.engine.catalog.ports import Plug, Port, Protocol, speaks
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import divide_up
from sizing.engine.common.records import record
from sizing.engine.common.words import number
from sizing.engine.values import ZERO

FIBRES = ("multimode", "single-mode")
COPPER = ("dac", "acc", "aec")


class Need(NamedTuple):
    """Links of `gbps` each. `upper` is the switch's port, and `lower` the one nearer the servers."""

    lower: Port
    upper: Port
    gbps: int
    fanout: int = 1  # links that share one upper port
    lower_fanout: int = 1  # links that share one lower port
    protocol: Protocol = "ethernet"
    to_server: bool = False
    may_split: bool = True  # whether one cable may carry several links, which must then end in one rack
    fabric: bool = False  # takes short-reach optics where they reach
    copper: bool = True

    def described(self, length_m: float) -> str:
        """What the catalog lacks where nothing will do."""
        cable = "a cable" if self.copper else "an optical cable"
        lower, upper = (f"the {port.label} port of the {port.owner}" for port in (self.lower, self.upper))
        reach = f"at {self.gbps}G over {number(length_m)} m"
        return f"{cable}, or modules and fibre, to join {lower} to {upper} {reach}"


@record
class Kit:
    """A cable with its own plugs, or fibre with a module at each end."""

    cable: Cable
    checked: bool  # False where the catalog doesn't describe a plug or a port
    legs: int = 1  # links on one cable
    upper: Optic | None = None
    lower: Optic | None = None
    strands: int = 1  # cables for one link: 2 where it fills both halves of twin-port modules

    @property
    def withdrawn(self) -> bool:
        return any(part and part.withdrawn for part in (self.cable, self.upper, self.lower))

    def link_usd(self, need: Need) -> Decimal:
        upper, lower = (module.price if module else ZERO for module in (self.upper, self.lower))
        cables = divide_up(need.fanout, self.legs) * self.strands
        return (upper + cables * self.cable.price) / need.fanout + lower / need.lower_fanout


def join(catalog: Catalog, need: Need, length_m: float, like: Kit | None = None) -> Kit | None:
    """The first choice that reaches, with the modules of `like` if given. None where nothing fits."""
    if like:
        alike = (
            kit for kit in fitting_kits(catalog, need) if kit.upper is like.upper and kit.lower is like.lower
        )
        return next((kit for kit in alike if kit.cable.length_m >= length_m), None)
    lengths_m, best = _by_length(catalog, need)
    at = bisect_left(lengths_m, length_m)
    return best[at] if at < len(best) else None


@once_per_catalog
def fitting_kits(catalog: Catalog, need: Need) -> list[Kit]:
    """Every set of parts that fits, of any length, first choice first."""
    ends = (need.lower, need.lower_fanout), (need.upper, need.fanout)
    if not all(speaks(port, need.protocol) and need.gbps * links <= port.gbps for port, links in ends):
        return []
    cables = [cable for cable in catalog.best_buys(Cable) if need.copper or cable.medium not in COPPER]
    kits = [*_plugged_cables(need, cables), *_fibre_kits(need, cables, catalog.best_buys(Optic))]
    return sorted(
        (kit for kit in kits if need.may_split or kit.legs == 1),
        key=lambda kit: (
            not kit.checked,
            kit.withdrawn,
            need.fabric and kit.cable.medium == "single-mode",
            kit.link_usd(need),
            not kit.cable.part_number,
        ),
    )


@once_per_catalog
def _by_length(catalog: Catalog, need: Need) -> tuple[list[float], list[Kit]]:
    """The kits that are the first choice for some distance, shortest first."""
    best: list[Kit] = []
    for kit in fitting_kits(catalog, need):
        if not best or kit.cable.length_m > best[-1].cable.length_m:
            best.append(kit)
    return [kit.cable.length_m for kit in best], best


def _plugged_cables(need: Need, cables: list[Cable]) -> Iterator[Kit]:
    for cable in cables:
        if cable.medium in FIBRES or not cable.speed_gbps or not speaks(cable, need.protocol):
            continue
        leg_gbps = cable.speed_gbps // cable.fanout
        if leg_gbps == need.gbps and need.fanout <= cable.fanout and need.lower_fanout == 1:
            legs = cable.fanout
        elif cable.fanout == 1 and need.fanout == need.lower_fanout and leg_gbps == need.gbps * need.fanout:
            legs = need.fanout  # between two twin-port cages
        else:
            continue
        near, far = (
            Plug(cable.end_a, cable.speed_gbps, cable.lane_gbps),
            Plug(cable.end_b, leg_gbps, cable.lane_gbps),
        )
        for upper, lower in [(near, far), (far, near)] if cable.fanout == 1 else [(near, far)]:
            fits = need.upper.takes(upper), need.lower.takes(lower)
            if False not in fits:
                yield Kit(cable, None not in fits, legs)
                break


def _modules(port: Port, side: str, optics: list[Optic], protocol: Protocol) -> list[tuple[Optic, bool]]:
    """Those that go into the port, each with whether that is certain."""
    verdicts = ((o, port.takes(Plug(o.cage, o.speed_gbps, o.lane_gbps))) for o in optics)
    return [
        (optic, bool(fits))
        for optic, fits in verdicts
        if speaks(optic, protocol) and (fits or (fits is None and optic.side in ("any", side)))
    ]


def _shape(upper: Optic, lower: Optic, need: Need) -> tuple[int, int] | None:
    """The legs of each fibre and the fibres of each link; None where these modules can't carry them."""
    if upper.fibre != lower.fibre:
        return None
    upper_gbps, upper_lanes = upper.speed_gbps // upper.fibres, upper.lanes // upper.fibres
    lower_gbps, lower_lanes = lower.speed_gbps // lower.fibres, lower.lanes // lower.fibres
    alike = (upper_gbps, upper_lanes) == (lower_gbps, lower_lanes) and (
        upper.signal == lower.signal or not (upper.signal and lower.signal)
    )
    if alike and upper_gbps == need.gbps:
        return (1, 1) if need.fanout <= upper.fibres and need.lower_fanout <= lower.fibres else None
    if alike and need.gbps == upper.speed_gbps == lower.speed_gbps:
        return (1, upper.fibres) if need.fanout == need.lower_fanout == 1 else None
    legs, odd = divmod(upper_gbps, need.gbps)
    if odd or legs < 2 or need.fanout > legs * upper.fibres or lower.fibres > 1 or need.lower_fanout > 1:
        return None
    # A leg lights its share of the lanes: all that a slower module has, or half of a like one's.
    slower = lower_gbps == need.gbps and lower_lanes * legs == upper_lanes
    return (legs, 1) if slower or (alike and legs == 2 and upper.splits and lower.splits) else None


def _mates(end: str | None, module: Optic) -> bool | None:
    """Angled (APC) and flat (UPC) polish never mate."""
    return end == module.fibre_end if end and module.fibre_end and module.signal else None


def _fibre_kits(need: Need, cables: list[Cable], optics: list[Optic]) -> Iterator[Kit]:
    uppers = _modules(need.upper, "switch", optics, need.protocol)
    lowers = _modules(need.lower, "server" if need.to_server else "switch", optics, need.protocol)
    for (upper, upper_fits), (lower, lower_fits) in product(uppers, lowers):
        if not (shape := _shape(upper, lower, need)):
            continue
        legs, strands = shape
        reach_m = min(upper.reach_m, lower.reach_m)
        for cable in cables:
            if (cable.medium, cable.fanout) != (upper.fibre, legs) or cable.length_m > reach_m:
                continue
            mates = _mates(cable.end_a, upper), _mates(cable.end_b, lower)
            if all(mates) or (False not in mates and cable.connector == lower.connector):
                yield Kit(cable, upper_fits and lower_fits and all(mates), legs, upper, lower, strands)
