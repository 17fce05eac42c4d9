"""Whether a design has a fast tier and an object tier, and of what kind."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sizing.engine.catalog.conventions.storage import FEWEST_NODES
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Drive, StorageNode
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.nodes import Node
from sizing.engine.cluster.storage.built import PARALLEL, built_tier
from sizing.engine.cluster.storage.checkpoints import checkpoint_costs
from sizing.engine.cluster.storage.converged import converged_tier
from sizing.engine.cluster.storage.demand import (
    Demand,
    archive_tb,
    explain_demand,
    storage_demand,
    storage_needed_tb,
)
from sizing.engine.cluster.storage.nodes import Fill, cheapest_fill, fill_for
from sizing.engine.cluster.storage.protection import PROTECTION_NAMES
from sizing.engine.common.exact import exact
from sizing.engine.common.records import record
from sizing.engine.common.words import number
from sizing.engine.compute.pools import Compute
from sizing.engine.design.storage import Tier
from sizing.engine.request.requirement import Protection, Requirement
from sizing.engine.values import ZERO


@record
class Storage:
    fast: Tier | None = None
    archive: Tier | None = None
    fill: Fill | None = None  # of the fast tier
    own_network: bool = False

    @property
    def supplied_gb_s(self) -> float | None:
        """The demand, where the customer supplies the storage."""
        tier = self.fast or self.archive
        return max(tier.read_gb_s, tier.write_gb_s) if tier and not tier.quoted else None


def add_storage(assembly: Assembly, compute: Compute, nodes: list[Node], horizon: Storage | None) -> Storage:
    answers, c = assembly.requirement.storage, assembly.conventions
    needed_tb = storage_needed_tb(assembly, compute)
    wanted = _wants_fast_tier(assembly, compute, nodes, needed_tb) or _starts_a_tier(compute, horizon)
    archived_tb = archive_tb(answers, compute, c)
    if not wanted and answers.supplied_by == "upstation":
        _warn_of_homeless_checkpoints(assembly, compute)
    if not (wanted or archived_tb):
        return Storage()
    protection = answers.protection or "erasure"
    if not answers.protection and answers.supplied_by == "upstation":
        assembly.trace.assume("storage.protection", "Storage protection", PROTECTION_NAMES[protection])
    storage = Storage(own_network=bool(horizon and horizon.own_network))
    if wanted:
        demand = storage_demand(assembly, compute, needed_tb)
        explain_demand(demand, assembly, compute)
        own_network = (
            demand.peak_gb_s
            >= min(c.storage_network_total_gb_s, exact(c.storage_network_node_gb_s * compute.nodes))
            if horizon is None
            else horizon.own_network
        )
        fast, fill = _fast_tier(assembly, compute, nodes[0], demand, protection, horizon)
        advice = tuple(_advice(compute, demand, quoted=fast.quoted))
        fast = replace(fast, checkpoints=checkpoint_costs(assembly, compute, fast), advice=advice)
        storage = Storage(fast, None, fill, own_network)
    if archived_tb:
        storage = replace(storage, archive=_archive(assembly, Demand(needed_tb=archived_tb), protection))
    return storage


def _advice(compute: Compute, demand: Demand, *, quoted: bool) -> Iterator[str]:
    if demand.training_gpus:
        yield "Write checkpoints asynchronously, so that training does not wait for them."
        yield "Pack small files into shards: they read many times faster."
        yield "Back up datasets and final models, and not intermediate checkpoints."
    elif demand.weights_tb:
        yield "Back up your data, and any model that can't be downloaded again."
    if any(plan.task.storage_unknown for plan in compute.plans):
        yield "Back up input decks and results, and not scratch or restart files."
    if quoted:
        yield "Storage nodes are quoted without software, which the buyer supplies and supports."


def _warn_of_homeless_checkpoints(assembly: Assembly, compute: Compute) -> None:
    if any(pool.nodes > 1 and pool.job_spans_nodes(assembly.requirement) for pool in compute.pools):
        assembly.trace.warn(
            "no_shared_storage",
            "A job spans servers, and its checkpoints have no shared home. When a server fails, its part of "
            "the checkpoint goes with it, and the job can't restart.",
            "Put the fast tier back, or supply your own shared storage.",
        )


def _wants_fast_tier(assembly: Assembly, compute: Compute, nodes: list[Node], needed_tb: float) -> bool:
    answers = assembly.requirement.storage
    # Without a shared tier, every node needs its own copy.
    local_tb = min([node.nvme_tb for node in nodes])
    outgrown = needed_tb > local_tb
    if answers.fast_tier is False and outgrown:
        message = (
            f"The fast tier is left out, but {number(needed_tb)} TB of data outgrows a server's "
            f"{number(local_tb)} TB."
        )
        assembly.trace.warn(
            "local_nvme_short", message, "Add the fast tier or more local NVMe, or supply storage."
        )
    if answers.fast_tier is not None:
        return answers.fast_tier
    return outgrown or bool(answers.read_gb_s) or usually_shares_storage(compute, assembly.requirement)


def usually_shares_storage(compute: Compute, requirement: Requirement) -> bool:
    pool = compute.pools[0]
    if not (pool.platform.is_hgx and pool.nodes > 1):
        return False
    if not compute.build.only_what_is_used or pool.jobs_spread:
        return True
    spanning = (plan for plan in pool.plans if plan.together > pool.platform.server_gpus)
    return any(not plan.task.serves for plan in spanning) if pool.plans else pool.spans_nodes(requirement)


def _starts_a_tier(compute: Compute, horizon: Storage | None) -> bool:
    """The first servers of a platform whose jobs will share storage start with it, in any build."""
    pool = compute.pools[0]
    return bool(horizon and horizon.fast and pool.platform.is_hgx and pool.nodes > 1)


def _specified(demand: Demand, protection: Protection, description: str) -> Tier:
    return Tier(
        read_gb_s=demand.read_gb_s,
        write_gb_s=demand.write_gb_s,
        checkpoint_gb=demand.checkpoint_gb,
        needed_tb=demand.needed_tb,
        protection=protection,
        description=description,
        quoted=False,
    )


def _fast_tier(
    assembly: Assembly,
    compute: Compute,
    node: Node,
    demand: Demand,
    protection: Protection,
    horizon: Storage | None,
) -> tuple[Tier, Fill | None]:
    c, answers = assembly.conventions, assembly.requirement.storage
    if answers.supplied_by == "customer":
        rates = f"{number(demand.read_gb_s)} GB/s of reads, {number(demand.write_gb_s)} GB/s of writes"
        return _specified(
            demand, protection, f"Supplied by the customer: {rates} and {number(demand.needed_tb)} TB usable."
        ), None
    reads = horizon.fast.read_gb_s if horizon and horizon.fast else demand.read_gb_s
    parallel = _is_parallel(assembly, compute, reads)
    kept = horizon.fill if horizon else None
    if parallel and answers.parallel_file_system == "converged" and not kept:
        bare = _specified(demand, protection, PARALLEL)
        if tier := converged_tier(assembly, compute.pools[0].nodes, node, bare, reads):
            return tier, None
    fewest = c.parallel_min_nodes if parallel else 1
    if kept:
        fill = fill_for(kept.filled, demand, fewest, c)
    else:
        fill = cheapest_fill("nvme", demand, protection, fewest, assembly)
    return built_tier(assembly, "storage", fill, demand, protection, parallel=parallel), fill


def _is_parallel(assembly: Assembly, compute: Compute, read_gb_s: float) -> bool:
    c, asked = assembly.conventions, assembly.requirement.storage.parallel_file_system
    allowed = compute.pools[0].platform.is_hgx and read_gb_s >= c.parallel_optional_gb_s
    if asked and not allowed:
        message = (
            f"A parallel file system is for HGX clusters that read {number(c.parallel_optional_gb_s)} "
            "GB/s or more, so none is planned."
        )
        assembly.trace.note("parallel_not_needed", message)
    return allowed and (bool(asked) or read_gb_s > c.parallel_required_gb_s)


def _archive(assembly: Assembly, demand: Demand, protection: Protection) -> Tier:
    if assembly.requirement.storage.supplied_by == "customer":
        return _specified(
            demand, protection, f"Supplied by the customer: {number(demand.needed_tb)} TB of object storage."
        )
    return built_tier(
        assembly, "archive", cheapest_fill("hdd", demand, protection, 1, assembly), demand, protection
    )


def least_storage_usd(compute: Compute, requirement: Requirement, catalog: Catalog) -> Decimal:
    """The fewest nodes that the protection allows, each as cheap as one can be."""
    answers = requirement.storage
    wanted = usually_shares_storage(compute, requirement) if answers.fast_tier is None else answers.fast_tier
    if not wanted or answers.supplied_by == "customer" or answers.parallel_file_system == "converged":
        return ZERO
    return FEWEST_NODES[answers.protection or "erasure"] * _storage_node_usd(catalog)


@once_per_catalog
def _storage_node_usd(catalog: Catalog) -> Decimal:
    drive_usd = next((drive.price for drive in catalog.on_sale(Drive) if drive.media == "nvme"), ZERO)
    nodes = (node for node in catalog.on_sale(StorageNode) if node.media == "nvme")
    return min((node.price + node.drive_count * drive_usd for node in nodes), default=ZERO)
