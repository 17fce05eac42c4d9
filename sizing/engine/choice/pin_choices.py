"""Every part that a pin could name, with what it does to the design."""

from decimal import Decimal
from typing import NamedTuple

from sizing.engine.catalog.pinnable import on_offer
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.brief import Brief
from sizing.engine.choice.ranking import recommend
from sizing.engine.common.words import count, listing
from sizing.engine.compute.pools import Compute
from sizing.engine.design.trace import Trace
from sizing.engine.request.overrides import PinName
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError


class PinChoice(NamedTuple):
    """With no `sku`, the engine chooses. `reason` says why there is no `total`, or what a server changes."""

    sku: str | None
    name: str
    total: Decimal | None
    reason: str = ""


def _gpus_at_work(compute: Compute) -> str:
    """A lower total may only mean fewer GPUs."""
    working = listing([f"{pool.gpus:,} × {pool.gpu.name}" for pool in compute.working_pools])
    idle = sum(pool.gpus for pool in compute.pools if pool.is_idle)
    return working + f"; {count(idle, 'owned GPU')} would stand idle" * bool(idle)


def pin_patch(requirement: Requirement, catalog: Catalog, pin: PinName, sku: str | None) -> Patch:
    """A server of another GPU replaces the platform too."""
    patch: Patch = {f"pins.{pin}": sku}
    brief = Brief.of(requirement, catalog, Trace(explains=False))
    if pin == "server" and brief.requirement.platform != (sku and catalog.servers[sku].gpu.sku):
        patch |= brief.keeping_measurements | CLOUD_PRICES_CLEARED
        if sku or not requirement.platform:
            patch["platform"] = None
    return patch


def pin_choices(requirement: Requirement, catalog: Catalog, pin: PinName) -> list[PinChoice]:
    """The engine's own choice, then the cheapest first. Raises `RequestError`."""
    brief = Brief.of(requirement, catalog, Trace(explains=False))

    def sized(sku: str | None, name: str) -> PinChoice:
        try:
            # The brief's platform may be one that its server implies, which the request doesn't state.
            patch = {"platform": requirement.platform} | pin_patch(requirement, catalog, pin, sku)
            cluster = recommend(brief.changed(patch)).chosen.day_one
        except RequestError as error:
            return PinChoice(sku, name, None, error.errors[0]["message"])
        unused = [f for f in cluster.trace.findings if f.code == "pin_unused" and f"({sku})" in f.message]
        if faults := cluster.trace.blockers or unused:
            return PinChoice(sku, name, None, faults[0].message)
        return PinChoice(sku, name, cluster.total, _gpus_at_work(cluster.compute) if pin == "server" else "")

    choices = [sized(sku, part.name) for sku, part in on_offer(catalog, pin).items()]
    choices.sort(key=lambda choice: (choice.total is None, choice.total or 0))
    return [sized(None, "Let the engine choose"), *choices]
