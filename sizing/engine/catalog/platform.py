"""A server with its GPU: what the engine chooses between."""

from dataclasses import dataclass

from sizing.engine.catalog.parts import Gpu, GpuServer, RackSystem
from sizing.engine.common.records import lazy

STANDARD_SERVER_GPUS = 8


@dataclass(eq=False)
class Platform:
    """A catalog makes each of its platforms once, so they compare by identity."""

    server: GpuServer  # of a rack-scale system, one tray
    gpu: Gpu
    rack: RackSystem | None = None

    @classmethod
    def of(cls, server: GpuServer, gpu: Gpu) -> "Platform":
        return cls(server.tray(), gpu, server) if isinstance(server, RackSystem) else cls(server, gpu)

    @lazy
    def on_sale(self) -> bool:
        return self.gpu.for_sale and not (self.gpu.retired or self.server.retired)

    @lazy
    def sold_in(self) -> int:
        """Servers come in multiples of this."""
        return self.rack.trays if self.rack else 1

    @lazy
    def noun(self) -> str:
        """What one of its servers is called."""
        return "tray" if self.rack else "server"

    @lazy
    def unit_gpus(self) -> int:
        """The GPUs of a server, or of a whole rack-scale system. More need a fabric to act as one."""
        return self.sold_in * self.server_gpus

    @lazy
    def server_gpus(self) -> int:
        return self.server.gpu_count

    @lazy
    def is_hgx(self) -> bool:
        """Whether the GPUs sit on a board that joins them all, and not in PCIe slots, even with bridges."""
        return self.gpu.interconnect != "pcie" and self.gpu.link_domain_gpus >= STANDARD_SERVER_GPUS

    @lazy
    def linked_gpus(self) -> int:
        """How many GPUs a fast link joins."""
        return 1 if self.gpu.interconnect == "pcie" else min(self.unit_gpus, self.gpu.link_domain_gpus)

    @lazy
    def fabric_gbps(self) -> int | None:
        """The speed of each GPU's port to the fabric. None where no work can span servers."""
        return self.server.fabric_port_gbps if self.is_hgx else None
