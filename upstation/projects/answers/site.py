"""The questions about the room."""

from sizing.readers import numbers as units
from sizing.readers.numbers import counting
from upstation.projects.answers.ownership import in_colocation
from upstation.projects.answers.question import (
    Question,
    convention,
    for_clusters,
    only_for_clusters,
)

SITE = (
    Question(
        "site.rack_kw",
        "Power for one rack",
        "What the hall can feed and cool.",
        units.KILOWATTS,
        default=convention("rack_kw"),
        when=for_clusters,
    ),
    Question(
        "site.voltage",
        "Voltage",
        choices={415: "415 V three-phase", 400: "400 V three-phase (Europe)", 208: "208 V three-phase"},
        default=convention("voltage"),
        when=for_clusters,
    ),
    Question(
        "site.total_kw", "Power for everything", "", units.KILOWATTS, otherwise="enough", when=for_clusters
    ),
    Question(
        "site.facility_water", "Cooling water at the racks", "For liquid-cooled servers.", when=for_clusters
    ),
    Question(
        "site.rack_positions",
        "Room for racks",
        unit=counting("racks", "12", "positions"),
        otherwise="enough",
        when=for_clusters,
    ),
    Question(
        "site.floor_kg_m2",
        "Floor rating",
        unit=units.FLOOR_LOAD,
        otherwise="to be checked",
        when=for_clusters,
    ),
    Question(
        "site.racks_from",
        "Racks",
        choices={
            "upstation": "Include them in the estimate",
            "customer": "We have our own",
            "colo": "Rented, in colocation",
        },
        when=for_clusters,
        reshapes=True,
    ),
    Question(
        "site.colo_years",
        "Colocation term",
        choices={1: "1 year", 3: "3 years", 5: "5 years"},
        otherwise="Not sure",
        when=in_colocation,
    ),
)

FLOOR_PLAN = only_for_clusters(
    Question(
        "site.racks_per_row",
        "Racks in a row",
        "With this, the room is drawn and each cable is measured on it.",
        counting("racks", "10"),
        otherwise="no floor plan",
    ),
    Question(
        "site.tray_height_m",
        "Height of the cable tray",
        unit=units.METRES,
        default=convention("tray_height_m"),
    ),
    Question(
        "site.row_pitch_m",
        "From row to row",
        "A rack’s depth and an aisle.",
        units.METRES,
        default=convention("row_pitch_m"),
    ),
)
