"""The cheapest medium that covers each link."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Cable, Optic
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.cluster.assembly import Assembly, Wiring
from sizing.engine.cluster.networks.clos import BILL_GROUPS
from sizing.engine.common.exact import round_down
from sizing.engine.common.words import dollars
from sizing.engine.design.inventory import BillGroup, Fitting, LinkGroup

ANY_MEDIUM = ("dac", "aec", "aoc", "cat6", "multimode", "single-mode")
# Dense nodes spread over many racks, so no fabric link is planned on copper.
FABRIC_MEDIA = ("aoc", "multimode")
_FIBRES = ("multimode", "single-mode")


class Need(NamedTuple):
    """`gbps` is the speed of one link; a breakout's switch port runs at `fanout` times that."""

    gbps: int
    length_m: float
    fanout: int = 1
    to_server: bool = False
    media: tuple[str, ...] = ANY_MEDIUM


class Kit(NamedTuple):
    """What one switch port's worth of links is made of."""

    medium: str
    per_cable: tuple[tuple[Cable | Optic, int], ...]
    per_link: tuple[tuple[Optic, int], ...] = ()

    def price(self, fanout: int) -> Decimal:
        parts = [*self.per_cable, *((optic, count * fanout) for optic, count in self.per_link)]
        return sum((part.price * count for part, count in parts), Decimal(0))


@once_per_catalog
def cheapest_kit(catalog: Catalog, need: Need) -> Kit | None:
    kits = [*_assemblies(need, catalog), *_fibre_kits(need, catalog)]
    return min(kits, key=lambda kit: kit.price(need.fanout), default=None)


def _long_enough(need: Need, catalog: Catalog) -> list[Cable]:
    return [c for c in catalog.best_buys(Cable) if c.medium in need.media and c.length_m >= need.length_m]


def _assemblies(need: Need, catalog: Catalog) -> Iterator[Kit]:
    """Cables with their ends built in."""
    for cable in _long_enough(need, catalog):
        if cable.medium not in _FIBRES and (cable.speed_gbps, cable.fanout) == (
            need.gbps * need.fanout,
            need.fanout,
        ):
            yield Kit(cable.medium, ((cable, 1),))


def _fibre_kits(need: Need, catalog: Catalog) -> Iterator[Kit]:
    optics = [optic for optic in catalog.best_buys(Optic) if optic.reach_m >= need.length_m]
    uppers = [o for o in optics if o.speed_gbps == need.gbps * need.fanout and o.side != "server"]
    lowers = [
        o
        for o in optics
        if o.speed_gbps == need.gbps and o.side != ("switch" if need.to_server else "server")
    ]
    cables = _long_enough(need, catalog)
    for upper in uppers:
        for lower in lowers:
            # Each lane must find its partner: 200G on four lanes can't feed two four-lane 100G optics.
            if (upper.fibre, upper.lanes) != (lower.fibre, lower.lanes * need.fanout):
                continue
            # A twin-port optic breaks out over its own two fibres; any other needs a harness.
            shape = upper.fibre, lower.connector, max(1, need.fanout // upper.fibres)
            reach_m = min(upper.reach_m, lower.reach_m)
            fitting = (
                c for c in cables if (c.medium, c.connector, c.fanout) == shape and c.length_m <= reach_m
            )
            if fibre := next(fitting, None):
                yield Kit(upper.fibre, ((upper, 1), (fibre, upper.fibres)), ((lower, 1),))


@once_per_catalog
def _fittings(
    catalog: Catalog, need: Need, group: BillGroup
) -> tuple[str, tuple[Fitting, ...], tuple[Fitting, ...]]:
    """The cheapest kit's medium, and its parts for each cable and for each link."""
    kit = cheapest_kit(catalog, need)
    if not kit:
        cable = "an optical cable" if need.media == FABRIC_MEDIA else "a cable"
        raise CatalogGapError(
            f"{cable}, or optics and fibre, for {need.gbps}G links over {need.length_m:g} m"
        )
    per_cable, per_link = (
        tuple(Fitting(sku=part.sku, quantity=count, group=group) for part, count in parts)
        for parts in (kit.per_cable, kit.per_link)
    )
    return kit.medium, per_cable, per_link


def link_group(assembly: Assembly, wiring: Wiring, *, one_rack: bool) -> LinkGroup:
    c = assembly.conventions
    lengths_m = {
        "host_to_leaf": c.host_to_leaf_m,
        "leaf_to_spine": c.leaf_to_spine_m,
        "oob_uplink": c.oob_uplink_m,
    }
    length_m = c.in_rack_m if one_rack else lengths_m.get(wiring.run, c.in_rack_m)
    media: tuple[str, ...] = FABRIC_MEDIA if wiring.network == "gpu_fabric" else ANY_MEDIUM
    if wiring.lower.bank == "mgmt" or wiring.network == "oob":
        media = ("cat6",)
    need = Need(wiring.gbps, length_m, wiring.fanout, wiring.role == "host", media)
    group = BILL_GROUPS[wiring.network]
    medium, per_cable, per_link = _fittings(assembly.catalog, need, group)
    return LinkGroup(
        network=wiring.network,
        role=wiring.role,
        count=wiring.count,
        gbps=wiring.gbps,
        lower=wiring.lower,
        upper=wiring.upper,
        medium=medium,
        length_m=length_m,
        fanout=wiring.fanout,
        per_cable=per_cable,
        per_link=per_link,
        quoted=assembly.is_quoted(group),
    )


def note_cables(assembly: Assembly, links: Sequence[LinkGroup], racks: int) -> None:
    c = assembly.conventions
    if racks > c.hall_racks:
        assembly.trace.warn(
            "cables_provisional",
            f"Cables are priced at {c.leaf_to_spine_m:g} m or less, and {racks:,} racks will "
            "stand further apart than that.",
            "Draw a floor plan before ordering: longer runs need single-mode optics, which changes the "
            "networks' price.",
        )
    elif links:
        message = "Cable lengths are planning figures, and switches and NICs may take different connectors."
        assembly.trace.note(
            "cables_provisional", message, "Confirm each cable's length and both its ends on order."
        )
    _note_copper(assembly, links)


def _note_copper(assembly: Assembly, links: Sequence[LinkGroup]) -> None:
    """What copper would save on the fabric links that prove short. It stays outside the total."""
    c, catalog, saving = assembly.conventions, assembly.catalog, Decimal(0)
    for group in links:
        if group.network == "gpu_fabric" and group.quoted:
            optical = cheapest_kit(
                catalog, Need(group.gbps, group.length_m, 1, group.role == "host", FABRIC_MEDIA)
            )
            copper = cheapest_kit(catalog, Need(group.gbps, c.in_rack_m, media=("dac",)))
            if optical and copper:
                saving += (optical.price(1) - copper.price(1)) * round_down(group.count * c.copper_fraction)
    if saving > 0:
        assembly.trace.note(
            "copper_saving",
            "Every fabric link is priced as optical. Once the racks are laid out, "
            f"{c.copper_fraction:.0%} or more usually prove short enough for copper, which would save "
            f"about {dollars(float(f'{saving:.2g}'))}.",
        )
