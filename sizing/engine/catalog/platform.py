"""A server with its GPU: what the engine chooses between."""

from dataclasses import dataclass

from sizing.engine.catalog.parts import Gpu, GpuServer

STANDARD_SERVER_GPUS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Platform:
    """A catalog makes each of its platforms once, so they compare by identity."""

    server: GpuServer
    gpu: Gpu

    @property
    def server_gpus(self) -> int:
        return self.server.gpu_count

    @property
    def is_hgx(self) -> bool:
        """Whether the GPUs sit on a board that joins them all, and not in PCIe slots, even with bridges."""
        return self.gpu.interconnect != "pcie" and self.gpu.link_domain_gpus >= STANDARD_SERVER_GPUS

    @property
    def linked_gpus(self) -> int:
        """How many of a server's GPUs a fast link joins."""
        return 1 if self.gpu.interconnect == "pcie" else min(self.server_gpus, self.gpu.link_domain_gpus)

    @property
    def fabric_gbps(self) -> int | None:
        """The speed of each GPU's port to the fabric. None where no work can span servers."""
        return self.server.fabric_port_gbps if self.is_hgx else None
