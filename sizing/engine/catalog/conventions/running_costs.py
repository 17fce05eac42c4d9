from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class RunningCosts(Frozen):
    electricity_usd_kwh: float = convention(
        0.1437, 0, 2, "USD a kWh", "Electricity", "US commercial mean (EIA, February 2026)"
    )
    pue: float = convention(
        1.54, 1, 3, "times", "PUE", "The building's power over the equipment's (Uptime Institute, 2025)"
    )
    job_utilization: float = convention(
        0.8,
        0.01,
        1,
        "fraction",
        "Utilisation of jobs",
        "An estimate of the hours in which GPUs bought for training, fine-tuning or HPC are busy",
    )
    idle_power_fraction: float = convention(
        0.25, 0, 1, "fraction", "Power when idle", "An estimate, as a share of the power when busy"
    )
    support_fraction: float = convention(
        0.05, 0, 0.5, "fraction", "Support a year", "An estimate, as a share of the hardware's list price"
    )
