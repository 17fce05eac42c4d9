from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class RunningCosts(Frozen):
    electricity_usd_kwh: float = convention(
        0.1437, 0, 2, "USD a kWh", "Electricity", "US commercial mean (EIA, February 2026)"
    )
    pue: float = convention(
        1.54, 1, 3, "times", "PUE", "The building's power over the equipment's (Uptime Institute, 2025)"
    )
