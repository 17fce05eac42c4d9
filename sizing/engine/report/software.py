"""What each maker's GPUs run, and the tests that show that the hardware itself is sound."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, rough
from sizing.engine.design.compute import Pool


class Software(NamedTuple):
    board: str  # what a board that joins all of a server's GPUs needs, and why
    diagnostics: str
    consumer_diagnostics: str
    all_reduce: str


SOFTWARE = {
    "cuda": Software(
        board="NVIDIA Fabric Manager, at the driver’s version: CUDA won’t start without it",
        diagnostics="DCGM diagnostics at level 3 (dcgmi diag -r 3)",
        consumer_diagnostics="DCGM diagnostics at level 1 (GeForce runs no other) and an hour of gpu-burn",
        all_reduce="NCCL’s all_reduce_perf",
    ),
}


def software_of(gpu: Gpu) -> Software:
    return SOFTWARE.get(gpu.software_stack, SOFTWARE["cuda"])


def _boards(pools: Sequence[Pool], catalog: Catalog) -> list[tuple[Pool, Platform]]:
    return [(pool, catalog.servers[pool.server]) for pool in pools if pool.hgx and pool.server]


def board_software(pools: Sequence[Pool], catalog: Catalog) -> str:
    """Empty where the GPUs are cards in slots."""
    needs = []
    for _, platform in _boards(pools, catalog):
        also = platform.server.also_needs
        needs += [software_of(platform.gpu).board, f"This server also needs {also}" if also else ""]
    return ". ".join(filter(None, needs))


def hardware_steps(pools: Sequence[Pool], catalog: Catalog, *, has_fabric: bool) -> Iterator[tuple[str, str]]:
    """Each test, with its pass mark."""
    for pool in pools:
        gpu = catalog.gpus[pool.platform]
        software = software_of(gpu)
        where = f" on every {pool.name} server" if pool.nodes > 1 or len(pools) > 1 else ""
        yield (
            f"Run {software.consumer_diagnostics if gpu.consumer else software.diagnostics}{where}",
            f"{count(pool.gpus, 'GPU')} seen, with no error or throttling. A skipped test counts as failed",
        )
    share = catalog.sizing.all_reduce_fraction
    for pool, platform in _boards(pools, catalog):
        test = f"Run {software_of(platform.gpu).all_reduce} with 8 GB messages"
        inside_gb_s = platform.gpu.link_gb_s
        yield f"{test}, inside each server", _bus_mark(inside_gb_s, share, "GPU links")
        if has_fabric and platform.fabric_gbps:
            # Every port of a server carries part of the ring, and the links inside it carry them all.
            across_gb_s = min(inside_gb_s, platform.server_gpus * platform.fabric_gbps / 8)
            yield (
                f"{test}, across all {pool.nodes:,} servers",
                f"{_bus_mark(across_gb_s, share, 'links')}, with every link up at its rated speed",
            )


def _bus_mark(rated_gb_s: float, share: float, links: str) -> str:
    """
    >>> _bus_mark(400, 0.75, "links")
    'A bus bandwidth of at least 300 GB/s (an estimate: 75% of the links’ rating)'
    """
    return (
        f"A bus bandwidth of at least {rough(rated_gb_s * share)} GB/s "
        f"(an estimate: {share:.0%} of the {links}’ rating)"
    )
