"""The GPU and the server that a request chooses itself."""

from collections.abc import Iterable

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import listing
from sizing.engine.request.requirement import Pins, Requirement
from sizing.engine.values import RequestError


def with_checked_pins(requirement: Requirement, catalog: Catalog) -> Requirement:
    """The requirement, with a pinned server's GPU as its platform. Raises `RequestError`."""
    platform, server = requirement.platform, requirement.pins.server
    if requirement.deployment == "workstation":
        # A box has no server, and checks its own choice of cards.
        return requirement.model_copy(update={"pins": Pins()}) if server else requirement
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


def _choose_from(skus: Iterable[str]) -> str:
    return f"Choose from: {listing(sorted(skus), 'or') or 'none is on sale'}"
