"""How much of a tier's raw capacity can be planned on."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.common.exact import exact
from sizing.engine.request.requirement import Protection

PARITY = 2
PROTECTION_NAMES: dict[Protection, str] = {
    "erasure": "Ceph with erasure coding",
    "replica3": "Ceph with three copies",
    "nas": "scale-out NAS that survives two failures",
    "raid": "RAID 6 in each node",
}


def data_chunks(nodes: int, c: Conventions) -> int:
    """One node stays out of the stripe, as the spare that a lost node is rebuilt on."""
    return min(c.erasure_max_data_chunks, nodes - PARITY - 1)


def plannable_tb(protection: Protection, nodes: int, drives: int, drive_tb: float, c: Conventions) -> float:
    """For `nodes` with `drives` each.

    >>> plannable_tb("erasure", 5, 10, 10, Conventions())  # 500 x 4/5 x 2/4 x 0.85
    170.0
    """
    raw_tb = nodes * drives * drive_tb
    if protection == "erasure":
        chunks = data_chunks(nodes, c)
        usable_tb = raw_tb * (nodes - 1) / nodes * chunks / (chunks + PARITY)
    elif protection == "replica3":
        usable_tb = raw_tb * (nodes - 1) / nodes / 3
    elif protection == "nas":
        efficiency = c.nas_wide_efficiency if nodes >= c.nas_wide_from_nodes else (nodes - PARITY) / nodes
        usable_tb = (raw_tb * efficiency - nodes * drive_tb) * c.nas_efficiency
    else:
        usable_tb = raw_tb * (drives - PARITY) / drives
    return exact(usable_tb * c.storage_fill)
