"""The three ways to build one cluster. Stages read a build's row, and never ask which one it is."""

from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.platform import STANDARD_SERVER_GPUS, Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.values import BuildName


class Build(NamedTuple):
    """The defaults are the standard build's."""

    name: BuildName
    purpose: str
    any_server: bool = False  # the cheapest of any size, whose cards may share a model over PCIe
    only_what_is_used: bool = False  # no fabric, fast tier or rails that the work leaves idle
    survives_a_server: bool = False
    redundant_fabric: bool = False
    switchless_servers: int = 1  # this many plug into the customer's switches
    few_managers: int = 0  # the management nodes of a cluster smaller than `few_managers_below`
    few_managers_below: int = 0

    def takes(self, platform: Platform) -> bool:
        """Whether this is a server of the build's kind, to recommend or to list as an alternative."""
        server = platform.server
        usual = server.in_standard_build and platform.server_gpus == STANDARD_SERVER_GPUS
        return self.any_server or usual or server.only_when_pinned

    def recommends(self, platform: Platform) -> bool:
        return self.takes(platform) and not platform.server.only_when_pinned

    def shared_gpus(self, platform: Platform) -> int:
        """How many of a server's cards may serve one model together. Bridges are used where there are any."""
        return platform.server_gpus if self.any_server and platform.linked_gpus == 1 else platform.linked_gpus


@once_per_catalog
def builds_of(catalog: Catalog) -> dict[BuildName, Build]:
    c = catalog.sizing
    small = Build(
        "lean",
        "For this work and no more",
        any_server=True,
        only_what_is_used=True,
        switchless_servers=c.switchless_servers,
    )
    return {
        "standard": Build("standard", "For a cluster that will train, or grow"),
        "lean": small._replace(
            few_managers=c.lean_management_nodes, few_managers_below=c.lean_large_from_nodes
        ),
        "resilient": small._replace(
            name="resilient",
            purpose="For a service that must stay up",
            survives_a_server=True,
            redundant_fabric=True,
        ),
    }
