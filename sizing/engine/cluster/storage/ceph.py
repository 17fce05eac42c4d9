"""What Ceph asks of its nodes, and how its daemons are laid out."""

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import StorageNode
from sizing.engine.cluster.storage.protection import PARITY, data_chunks
from sizing.engine.common.exact import divide_up, exact
from sizing.engine.common.words import number
from sizing.engine.request.requirement import Protection


def shortfalls(node: StorageNode, c: Conventions) -> list[str]:
    """Where a node has less than one OSD a drive needs."""
    osds = node.drive_count
    if node.media == "nvme":
        cores, ram_gb, gbps, db_drives = (
            osds * c.ceph_nvme_cores,
            osds * c.ceph_nvme_ram_gb,
            c.ceph_nvme_port_gbps,
            0,
        )
    else:
        cores, ram_gb = osds * c.ceph_hdd_cores, osds * c.ceph_hdd_ram_gb + c.ceph_hdd_base_ram_gb
        gbps, db_drives = c.ceph_hdd_port_gbps, divide_up(osds, c.ceph_hdds_per_db_drive)
    figures = (
        (node.cpu_cores, cores, "cores"),
        (node.ram_gb, ram_gb, "GB of RAM"),
        (node.port_gbps, gbps, "Gb/s a port"),
        (node.db_nvme_count, db_drives, "DB/WAL drives"),
    )
    return [
        f"{has} {what} where {number(needs)} are needed" for has, needs, what in figures if has < exact(needs)
    ]


def layout(
    nodes: int, drives: int, protection: Protection, write_gb_s: float, c: Conventions, *, files: bool
) -> tuple[str, ...]:
    chunks = data_chunks(nodes, c)
    scheme, copies = (
        ("three copies", 3.0)
        if protection == "replica3"
        else (f"{chunks}+{PARITY} erasure coding", 1 + PARITY / chunks)
    )
    monitors = 5 if nodes >= c.ceph_five_monitors_from else 3
    carried = (
        f"about {number(round(write_gb_s * copies, 1))} GB/s"
        if write_gb_s
        else f"{number(copies)} times the writes"
    )
    return (
        f"{nodes * drives:,} OSDs, one a drive, with {scheme} and room to rebuild a lost node",
        f"{monitors} monitors, 2 managers and 2 or more {'metadata servers' if files else 'object gateways'}",
        f"A public and a cluster network on the same ports; the second carries {carried}",
    )
