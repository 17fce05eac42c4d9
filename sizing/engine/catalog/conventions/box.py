from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class BoxConventions(Frozen):
    box_vram_margin: float = convention(
        0.25, 0.2, 0.3, "fraction", "Box: spare GPU memory", "Added to weights, activations and KV cache"
    )
    box_large_model_b: float = convention(
        10, 1, 1000, "billion parameters", "Box: a large model", "Above this, small cards are ruled out"
    )
    box_least_card_gb: float = convention(
        32, 8, 512, "GB", "Box: smallest card", "The least that a large model is put on"
    )
    box_preferred_card_gb: float = convention(
        48, 8, 512, "GB", "Box: preferred card", "What a large model is better off on"
    )
    box_preference_premium: float = convention(
        0.1,
        0,
        1,
        "fraction",
        "Box: price of a preference",
        "The most that is paid for the preferred cards, or to do without a special circuit",
    )
    box_several_cards_b: float = convention(
        50, 1, 1000, "billion parameters", "Box: a very large model", "Above this, one card gets a note"
    )
    box_ram_ratio: float = convention(1, 1, 4, "times", "Box: RAM", "Least system RAM, over the GPUs' memory")
    box_system_ram_gb: float = convention(
        16, 0, 256, "GB", "Box: RAM for the system", "Kept clear of offloaded and cached weights"
    )
    box_channel_gb_s: float = convention(
        44.8, 10, 200, "GB/s", "Box: one memory channel", "DDR5-5600. Each card gets a filled channel"
    )
    box_lanes_per_gpu: int = convention(16, 4, 16, "lanes", "Box: PCIe lanes a card", "A full-width slot")
    box_lanes_per_drive: int = convention(4, 1, 8, "lanes", "Box: PCIe lanes a drive", "For each NVMe drive")
    box_pcie_share: float = convention(
        0.7, 0.1, 1, "fraction", "Box: PCIe efficiency", "Estimate of the link's rate that copies reach"
    )
    box_scratch_tb: float = convention(
        1, 0.1, 16, "TB", "Box: scratch space", "For the system, containers and temporary files"
    )
    box_hot_data_tb: float = convention(
        4, 0, 64, "TB", "Box: data kept on NVMe", "Data beyond this may go on hard drives"
    )
    box_drive_fill: float = convention(
        0.85, 0.5, 1, "fraction", "Box: drive fill", "Most of a drive that is planned for"
    )
    box_base_w: float = convention(100, 0, 500, "W", "Box: board and fans", "An estimate of their power")
    box_module_w: float = convention(10, 0, 50, "W", "Box: each DIMM or drive", "An estimate of its power")
    box_psu_spare: float = convention(
        0.2, 0.1, 0.5, "fraction", "Box: spare power", "The share of its rating that the supply keeps in hand"
    )
    box_typical_power: float = convention(
        0.8, 0.3, 1, "fraction", "Box: power when busy", "An estimate, as a share of the peak"
    )
    box_room_w: float = convention(
        1000, 100, 5000, "W", "Box: heat an office takes", "An estimate; above it the room needs cooling"
    )
