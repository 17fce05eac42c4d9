"""Whether the servers' links can carry their share of the fast tier's traffic."""

from typing import cast

from sizing.engine.catalog.parts import Host
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.common.exact import exact
from sizing.engine.common.words import count, number
from sizing.engine.design.storage import Tier


def check_storage_links(assembly: Assembly, fast: Tier) -> None:
    demand_gb_s = max(fast.read_gb_s, fast.write_gb_s)
    sides = [
        (assembly.with_role("gpu_node"), assembly.ports.get(("gpu", "storage")), "GPU server"),
        ([group for group in assembly.with_role("storage") if group.id == "storage"], None, "storage node"),
    ]
    for groups, added_port, noun in sides:
        if not groups:
            continue
        nodes = sum(group.count for group in groups)
        listed_gbps = min(cast(Host, assembly.part(group.sku)).port_gbps for group in groups)
        links_gb_s = 2 * (added_port.gbps if added_port else listed_gbps) / 8
        if exact(demand_gb_s / nodes) > links_gb_s:
            assembly.trace.warn(
                "storage_links_short",
                f"Spread over {count(nodes, noun)}, storage traffic is "
                f"{number(round(demand_gb_s / nodes, 1))} GB/s each, and their links carry "
                f"{number(links_gb_s)}.",
                "Allow a longer checkpoint pause, write checkpoints asynchronously, or lower the "
                "stated read rate.",
            )
