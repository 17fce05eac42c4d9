from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen

# By the kind of protection. They follow from how each works, so staff can't edit them.
FEWEST_NODES = {"erasure": 5, "replica3": 4, "nas": 5, "raid": 1}


class StorageConventions(Frozen):
    read_text_gb_s: float = convention(
        0.15, 0.01, 5, "GB/s a GPU", "Reads: text", "Cluster-wide rate for a training GPU"
    )
    read_compressed_gb_s: float = convention(
        0.5, 0.01, 5, "GB/s a GPU", "Reads: compressed media", "Cluster-wide rate for a training GPU"
    )
    read_uncompressed_gb_s: float = convention(
        0.8, 0.01, 5, "GB/s a GPU", "Reads: uncompressed vision", "Cluster-wide rate for a training GPU"
    )
    read_ceiling_gb_s: float = convention(
        0.8, 0.01, 5, "GB/s a GPU", "Reads: ceiling", "No kind of data is planned above this"
    )
    fine_tuning_read_fraction: float = convention(
        0.5, 0.05, 1, "fraction", "Reads: fine-tuning", "Share of the training rate"
    )
    model_load_minutes: float = convention(
        10, 1, 120, "minutes", "Model load time", "Every serving node reads its weights within this"
    )
    write_fraction: float = convention(
        0.5, 0.05, 2, "fraction", "Writes against reads", "Least write bandwidth, as a share of reads"
    )
    token_bytes: float = convention(
        4, 0.5, 100, "bytes a token", "Dataset size", "For each token trained on, where no dataset is stated"
    )
    checkpoint_bytes: float = convention(
        16, 2, 32, "bytes a parameter", "Checkpoint size", "Weights and optimiser state"
    )
    checkpoint_pause_s: float = convention(
        60, 1, 3600, "s", "Checkpoint pause", "How long training may stop for a checkpoint"
    )
    checkpoint_interval_min: float = convention(
        60, 1, 1440, "minutes", "Checkpoint interval", "Time between checkpoints"
    )
    async_write_low_gb_s: float = convention(
        50, 1, 1000, "GB/s", "Asynchronous writes, least", "Floor for asynchronous checkpoints"
    )
    async_write_high_gb_s: float = convention(
        200, 1, 5000, "GB/s", "Asynchronous writes, most", "Ceiling for asynchronous checkpoints"
    )
    retained_checkpoints: int = convention(
        3, 1, 5, "checkpoints", "Checkpoints kept", "Held on the fast tier at once"
    )
    failures_per_1000_node_days: float = convention(
        4.4, 0.1, 50, "failures", "Failure rate", "Middle of the 2.3 to 6.5 that large clusters report"
    )
    storage_fill: float = convention(
        0.85, 0.5, 0.95, "fraction", "Storage fill", "Most of the usable capacity planned for"
    )
    erasure_max_data_chunks: int = convention(
        8, 2, 16, "chunks", "Erasure coding: widest stripe", "Data chunks beside the two of parity"
    )
    nas_efficiency: float = convention(
        0.97, 0.8, 1, "fraction", "NAS file system", "Capacity left after the file system's own use"
    )
    nas_wide_efficiency: float = convention(
        0.89, 0.875, 0.95, "fraction", "NAS: large clusters", "Capacity left after protection"
    )
    nas_wide_from_nodes: int = convention(
        16, 5, 16, "nodes", "NAS: large from", "Size from which that figure applies"
    )
    storage_oversized_multiple: float = convention(
        2, 1.1, 10, "times", "Oversized storage", "Explain a tier that holds this much more than is needed"
    )
    ceph_nvme_cores: float = convention(4, 1, 16, "cores", "Ceph: cores an NVMe drive", "Least for each OSD")
    ceph_nvme_ram_gb: float = convention(8, 2, 64, "GB", "Ceph: RAM an NVMe drive", "Least for each OSD")
    ceph_nvme_port_gbps: int = convention(
        100, 10, 800, "Gb/s", "Ceph: NVMe node ports", "Least speed for each of two"
    )
    ceph_hdd_cores: float = convention(1, 0.25, 8, "cores", "Ceph: cores an HDD", "Least for each OSD")
    ceph_hdd_ram_gb: float = convention(5, 2, 32, "GB", "Ceph: RAM an HDD", "Least for each OSD")
    ceph_hdd_base_ram_gb: float = convention(
        16, 0, 256, "GB", "Ceph: RAM an HDD node", "Added for the system"
    )
    ceph_hdds_per_db_drive: int = convention(
        6, 1, 24, "HDDs", "Ceph: HDDs a DB/WAL drive", "Most that share one NVMe drive"
    )
    ceph_hdd_port_gbps: int = convention(
        25, 10, 800, "Gb/s", "Ceph: HDD node ports", "Least speed for each of two"
    )
    ceph_five_monitors_from: int = convention(
        20, 5, 200, "nodes", "Ceph: five monitors", "Size from which three monitors become five"
    )
    parallel_optional_gb_s: float = convention(
        1000,
        10,
        100_000,
        "GB/s",
        "Parallel file system: optional",
        "Reads from which one is worth asking for",
    )
    parallel_required_gb_s: float = convention(
        4000, 10, 100_000, "GB/s", "Parallel file system: required", "Reads above which nothing else will do"
    )
    parallel_min_nodes: int = convention(
        8, 5, 64, "nodes", "Parallel file system: fewest nodes", "Smallest cluster that one is built on"
    )
