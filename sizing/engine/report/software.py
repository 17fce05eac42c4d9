"""What each maker's GPUs run, and the tests that show that the hardware itself is sound."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, rough
from sizing.engine.design.compute import Pool


class Software(NamedTuple):
    driver: str
    containers: str
    operator: str
    serving: str
    decoding: str
    reinforcement: str
    hpc: str
    exporter: str
    board: str  # what a board that joins all of a server's GPUs needs, and why
    rack: str  # the same for a link that joins a whole rack
    diagnostics: str
    consumer_diagnostics: str | None
    all_reduce: str


SOFTWARE = {
    "cuda": Software(
        driver="the NVIDIA driver and CUDA",
        containers="the NVIDIA Container Toolkit",
        operator="the NVIDIA GPU Operator",
        serving="vLLM, SGLang or TensorRT-LLM",
        decoding="DALI",
        reinforcement="verl or NeMo RL",
        hpc="The NVIDIA HPC SDK, a CUDA-aware MPI, and Apptainer",
        exporter="DCGM exporter",
        board="NVIDIA Fabric Manager, at the driver’s version: CUDA won’t start without it",
        rack="NVIDIA Fabric Manager on the switch trays, and the IMEX service on every compute tray: "
        "without them, GPUs in different trays can’t use the link",
        diagnostics="DCGM diagnostics at level 3 (dcgmi diag -r 3)",
        consumer_diagnostics="DCGM diagnostics at level 1 (GeForce runs no other) and an hour of gpu-burn",
        all_reduce="NCCL’s all_reduce_perf",
    ),
    "rocm": Software(
        driver="the amdgpu driver and ROCm",
        containers="the AMD Container Toolkit",
        operator="the AMD GPU Operator",
        serving="vLLM or SGLang, built for ROCm",
        decoding="rocAL",
        reinforcement="verl",
        hpc="ROCm’s HIP compilers and libraries, a ROCm-aware MPI, and Apptainer",
        exporter="AMD Device Metrics Exporter",
        board="",
        rack="",
        diagnostics="the ROCm Validation Suite’s stress, memory, PCIe and peer-to-peer tests (rvs)",
        consumer_diagnostics=None,
        all_reduce="RCCL’s all_reduce_perf (rccl-tests)",
    ),
}


def software_of(gpu: Gpu) -> Software:
    return SOFTWARE[gpu.software_stack]


def _boards(pools: Sequence[Pool], catalog: Catalog) -> list[tuple[Pool, Platform]]:
    return [(pool, catalog.every_server[pool.server]) for pool in pools if pool.hgx and pool.server]


def board_software(pools: Sequence[Pool], catalog: Catalog) -> str:
    """Empty where the GPUs are cards in slots, or their board needs nothing."""
    needs = []
    for _, platform in _boards(pools, catalog):
        software, also = software_of(platform.gpu), platform.server.also_needs
        needs += [software.rack if platform.rack else software.board]
        needs += [f"Each {platform.noun} also needs {also}" if also else ""]
    return ". ".join(filter(None, dict.fromkeys(needs)))


def hardware_steps(pools: Sequence[Pool], catalog: Catalog, *, has_fabric: bool) -> Iterator[tuple[str, str]]:
    """Each test, with its pass mark."""
    for pool in pools:
        gpu = catalog.gpus[pool.platform]
        software = software_of(gpu)
        tests = (software.consumer_diagnostics if gpu.consumer else None) or software.diagnostics
        where = f" on every {pool.name} {pool.noun}" if pool.nodes > 1 or len(pools) > 1 else ""
        yield (
            f"Run {tests}{where}",
            f"{count(pool.gpus, 'GPU')} seen, with no error or throttling. A skipped test counts as failed",
        )
    for pool, platform in _boards(pools, catalog):
        yield from _all_reduces(pool, platform, catalog.sizing, has_fabric=has_fabric)


def _all_reduces(
    pool: Pool, platform: Platform, c: Conventions, *, has_fabric: bool
) -> Iterator[tuple[str, str]]:
    gpu, share = platform.gpu, c.all_reduce_fraction
    test = f"Run {software_of(gpu).all_reduce} with 8 GB messages"
    inside = gpu.link_gb_s, c.mesh_all_reduce_fraction if gpu.interconnect == "infinity_fabric" else share
    unit = f"{pool.name} {'rack' if platform.rack else 'server'}"
    yield f"{test}, inside each {unit}", _bus_mark(*inside, "GPU links")
    if has_fabric and platform.fabric_gbps and pool.gpus > platform.unit_gpus:
        # Every port of a server carries part of the ring, and the links inside it carry them all.
        ports = platform.server_gpus * platform.fabric_gbps / 8, share
        yield (
            f"{test}, across all {count(pool.nodes, pool.noun)}",
            f"{_bus_mark(*min(inside, ports, key=prod), 'links')}, with every link up at its rated speed",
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
