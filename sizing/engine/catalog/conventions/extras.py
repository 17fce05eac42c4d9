from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class ExtrasConventions(Frozen):
    support_years: int = convention(3, 1, 7, "years", "Term of support", "Licences take the nearest term")
    spare_links_fraction: float = convention(
        0.05, 0, 0.5, "fraction", "Spare modules and cables", "Of each type; 5 to 10% is usual"
    )
    fewest_spare_links: int = convention(2, 1, 20, "parts", "Fewest spare modules or cables", "Of each type")
    spare_drives_fraction: float = convention(
        0.03, 0, 0.5, "fraction", "Spare drives", "Of each type; an estimate"
    )
    spare_nics_fraction: float = convention(
        0.02, 0, 0.5, "fraction", "Spare network cards", "Of each type; an estimate"
    )
    one_rack_bring_up_days: int = convention(
        3,
        0,
        100,
        "engineer-days",
        "Bringing up one rack",
        "An estimate for the software and the acceptance test",
    )
    bring_up_days: int = convention(10, 0, 500, "engineer-days", "Bringing up several racks", "The same")
    all_reduce_fraction: float = convention(
        0.75,
        0.1,
        1,
        "fraction",
        "All-reduce pass mark",
        "An estimate of the share of its links' rated bandwidth that a healthy system exceeds",
    )
    mesh_all_reduce_fraction: float = convention(
        0.65,
        0.1,
        1,
        "fraction",
        "All-reduce pass mark in a mesh",
        "The same, inside a server whose GPUs are joined each to each, with no switch between them",
    )
