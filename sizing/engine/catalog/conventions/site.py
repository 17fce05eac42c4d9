from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class SiteConventions(Frozen):
    rack_kw: float = convention(
        40, 2, 300, "kW", "Rack power", "Assumed limit for each rack until the site states its own"
    )
    rack_usable_ru: int = convention(
        40,
        10,
        56,
        "U",
        "Rack space",
        "Height planned for servers and switches; the out-of-band switch goes above it",
    )
    voltage: int = convention(415, 100, 600, "V", "Site voltage", "Assumed until the site states its own")
    cord_m: float = convention(
        2, 0.5, 5, "m", "Power cord", "Shortest that is planned, from a supply to its PDU"
    )
    room_air_kw: float = convention(
        10, 2, 50, "kW a rack", "Cooling: room air", "Most that an uncontained hall removes"
    )
    dense_air_kw: float = convention(
        30, 5, 100, "kW a rack", "Cooling: dense air", "From here, containment needs checking with care"
    )
    contained_air_kw: float = convention(
        40,
        5,
        100,
        "kW a rack",
        "Cooling: air's limit",
        "Most that aisle containment or in-row coolers remove",
    )
    rear_door_kw: float = convention(
        75, 20, 200, "kW a rack", "Cooling: rear door", "Most that an active rear-door heat exchanger removes"
    )
    coolant_lpm_a_kw: float = convention(
        1.5, 0.5, 5, "l/min a kW", "Coolant flow", "For servers whose maker gives none; 1.2 to 1.5 is usual"
    )
    equipment_kg_a_u: float = convention(
        20, 1, 60, "kg a U", "Weight of other equipment", "An estimate, until the request states it"
    )
    raised_floor_kg_m2: float = convention(
        732,
        200,
        5000,
        "kg/m²",
        "Standard raised floor",
        "What one usually carries; heavier racks get a warning",
    )
    default_lead_time_weeks: int = convention(
        4, 0, 104, "weeks", "Lead time", "Assumed for parts that state none"
    )
    facilities_weeks: int = convention(
        6,
        0,
        104,
        "weeks",
        "Facilities work",
        "Estimate for running circuits and checking cooling in a hall that has the power",
    )
    facilities_upgrade_weeks: int = convention(
        26, 1, 208, "weeks", "Power or cooling upgrade", "Estimate where the building itself must change"
    )
    installation_weeks: int = convention(
        2, 0, 52, "weeks", "Installation", "Estimate for racking, cabling and the acceptance test"
    )
    colo_1_year_usd_kw: float = convention(
        225, 10, 2000, "USD a kW a month", "Colocation, 1 year", "An estimate; electricity is apart"
    )
    colo_3_year_usd_kw: float = convention(
        196,
        10,
        2000,
        "USD a kW a month",
        "Colocation, 3 years",
        "CBRE's wholesale figure for the second half of 2025; electricity is apart",
    )
    colo_5_year_usd_kw: float = convention(
        180, 10, 2000, "USD a kW a month", "Colocation, 5 years", "An estimate; electricity is apart"
    )
