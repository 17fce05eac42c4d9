from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class NetworkConventions(Frozen):
    peer_ports: int = convention(
        2, 1, 4, "ports", "MLAG peer link", "Ports that each leaf keeps for its partner"
    )
    customer_ports: int = convention(
        2, 2, 4, "ports", "Customer uplink", "Front-end ports left free for the customer's network"
    )
    frontend_oversubscription: float = convention(
        3, 1, 8, "to 1", "Front-end oversubscription", "Host bandwidth over uplink bandwidth on a leaf"
    )
    storage_oversubscription: float = convention(
        4 / 3, 1, 3, "to 1", "Storage oversubscription", "The same, on leaves that have storage nodes"
    )
    storage_network_node_gb_s: float = convention(
        40,
        1,
        1000,
        "GB/s",
        "Storage network, by node",
        "Demand a GPU node from which storage gets its own network",
    )
    storage_network_total_gb_s: float = convention(
        300,
        10,
        100_000,
        "GB/s",
        "Storage network, in all",
        "Total demand from which storage gets its own network",
    )
    storage_nic_gbps: int = convention(
        200,
        25,
        1600,
        "Gb/s",
        "Storage NIC speed",
        "Each of the two ports added to a GPU node for a storage network",
    )
    equipment_port_gbps: int = convention(
        25, 1, 800, "Gb/s", "Ports of other equipment", "Assumed until the request states their speed"
    )
    fabric_managers: int = convention(
        2, 1, 4, "appliances", "Fabric managers", "Offered beside an InfiniBand fabric, outside the total"
    )
    in_rack_m: float = convention(2, 0.5, 5, "m", "Link inside a rack", "Planned cable length")
    in_rack_far_m: float = convention(
        3, 0.5, 5, "m", "Long link inside a rack", "Planned cable length where the shorter one won't reach"
    )
    host_to_leaf_m: float = convention(20, 3, 50, "m", "Host to leaf", "Planned cable length between racks")
    leaf_to_spine_m: float = convention(
        30, 3, 50, "m", "Leaf to spine", "Planned cable length, also from spine to super-spine"
    )
    oob_uplink_m: float = convention(
        30,
        3,
        100,
        "m",
        "Out-of-band uplink",
        "Planned cable length from a rack to the next out-of-band switch",
    )
    hall_racks: int = convention(
        100,
        10,
        10_000,
        "racks",
        "Reach of the planned cables",
        "Most racks that those lengths can join; more get a warning",
    )
    floor_plan_racks: int = convention(
        600, 10, 2000, "racks", "Largest floor plan", "Most racks that are laid out as one room"
    )
    tray_height_m: float = convention(
        2.7, 2, 8, "m", "Cable tray height", "An estimate, until the site states it"
    )
    row_pitch_m: float = convention(
        2.4,
        1.5,
        10,
        "m",
        "From row to row",
        "A rack's depth and an aisle; an estimate, until the site states it",
    )
    dressing_m: float = convention(
        1, 0, 5, "m", "Cable dressing", "Added to each run, for the bends at its ends"
    )
    cable_slack: float = convention(1.1, 1, 2, "times", "Cable slack", "Each run is multiplied by this")
    copper_fraction: float = convention(
        0.25,
        0,
        1,
        "fraction",
        "Likely copper",
        "Fabric links that usually prove short enough for copper, noted outside the total",
    )
