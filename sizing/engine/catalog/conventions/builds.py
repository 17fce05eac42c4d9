from pydantic import Field

from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import BuildName, Frozen


class BuildConventions(Frozen):
    opening_build: BuildName = Field(
        "standard",
        title="The wizard opens on",
        description="The build of a project that has chosen none. The API's default is always standard",
    )
    lean_management_nodes: int = convention(
        1, 1, 3, "nodes", "Lean: management nodes", "In a managed cluster that is not yet large"
    )
    lean_large_from_nodes: int = convention(
        16, 1, 1024, "GPU nodes", "Lean: a large cluster", "Size from which it has the usual management nodes"
    )
    switchless_servers: int = convention(
        2,
        1,
        8,
        "servers",
        "Lean and resilient: no front-end",
        "Up to this many, with no storage nodes, plug into the customer's own switches",
    )
