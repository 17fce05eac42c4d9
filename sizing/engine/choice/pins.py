"""The parts that a request names: its GPU, its pins, the servers that it owns and its equipment."""

from collections.abc import Iterable

from sizing.engine.catalog.pinnable import on_offer
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import listing
from sizing.engine.request.overrides import PIN_NAMES, Pins
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import MAX_GPUS, RequestError


def with_checked_pins(requirement: Requirement, catalog: Catalog) -> Requirement:
    """The requirement, with a pinned server's GPU as its platform. Raises `RequestError`."""
    platform, server = requirement.platform, requirement.pins.server
    if requirement.deployment == "workstation":
        # A box has no server, and checks its own choice of cards.
        return requirement.model_copy(update={"pins": Pins(), "owned": (), "equipment": ()})
    _check_named(requirement, catalog)
    if platform not in (None, *catalog.platforms):
        message = f"No server with the GPU '{platform}' is on sale. {_choose_from(catalog.platforms)}"
        raise RequestError.at("platform", message)
    if not server:
        return requirement
    if server not in catalog.servers:
        message = f"No GPU server '{server}' is on sale. {_choose_from(catalog.servers)}"
        raise RequestError.at("pins.server", message)
    gpu = catalog.servers[server].gpu
    if platform and platform != gpu.sku:
        message = f"That server holds the {gpu.name}, and the {catalog.gpus[platform].name} was asked for"
        raise RequestError.at("pins.server", message)
    return requirement.model_copy(update={"platform": gpu.sku})


def _check_named(requirement: Requirement, catalog: Catalog) -> None:
    named = [
        *((f"pins.{pin}", pin, getattr(requirement.pins, pin)) for pin in PIN_NAMES[1:]),
        *((f"owned.{index}.server", "owned", each.server) for index, each in enumerate(requirement.owned)),
        *(
            (f"equipment.{index}.sku", "equipment", each.sku)
            for index, each in enumerate(requirement.equipment)
        ),
    ]
    for field, use, sku in named:
        if sku and sku not in on_offer(catalog, use):
            message = f"The catalog offers no '{sku}' for this. {_choose_from(on_offer(catalog, use))}"
            raise RequestError.at(field, message)
    gpus = 0
    for index, owned in enumerate(requirement.owned):
        if (gpus := gpus + owned.count * catalog.every_server[owned.server].unit_gpus) > MAX_GPUS:
            raise RequestError.at(f"owned.{index}.count", f"One cluster holds {MAX_GPUS:,} GPUs at most")


def _choose_from(skus: Iterable[str]) -> str:
    return f"Choose from: {listing(sorted(skus), 'or') or 'none is on sale'}"
