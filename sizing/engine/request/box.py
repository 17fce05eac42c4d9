"""The extra answers that a desk-side box and the cost of ownership take.

A box also reads the storage answers: the dataset, its growth, the archive, and versions and checkpoints kept.
"""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.values import WHOLE, Flag, Frozen, Name, real, whole

Priority = Literal["throughput", "latency"]
Oversize = Literal["split", "offload"]
CloudPrice = Annotated[float, real(0.01, 1000)]


class BoxAnswers(Frozen):
    priority: Priority | None = Field(
        None,
        title="What comes first",
        description="Throughput takes the cheapest cards for the load; latency takes fewer, larger ones",
    )
    oversize: Oversize | None = Field(
        None,
        title="A model larger than one card",
        description="Split it across cards, or offload part of it to RAM, which is cheaper and far slower",
    )
    models_kept: Annotated[int, whole(1, 1000), WHOLE] | None = Field(
        None, title="Models kept", description="All the models stored on the box, the ones in use included"
    )
    output_tb: Annotated[float, real(0, 10_000)] | None = Field(
        None, title="Data produced (TB)", description="Results, embeddings and logs that stay on the box"
    )
    outlet: Name | None = Field(
        None, title="Outlet in the room", description="The wall circuit that the box will have to itself"
    )


class OwnershipAnswers(Frozen):
    must_own: Flag = Field(
        False,
        title="It must be owned",
        description="The data can't leave the premises: renting isn't compared",
    )
    utilization: Annotated[float, real(0.001, 1)] | None = Field(
        None, title="Utilisation", description="The share of all hours in which the GPUs you need are busy"
    )
    electricity_usd_kwh: Annotated[float, real(0, 2)] | None = Field(None, title="Electricity (USD a kWh)")
    pue: Annotated[float, real(1, 3)] | None = Field(
        None, title="PUE", description="The building's power over the equipment's, cooling included"
    )
    idle_power_fraction: Annotated[float, real(0, 1)] | None = Field(
        None, title="Power when idle", description="As a share of the power when busy"
    )
    support_fraction: Annotated[float, real(0, 0.5)] | None = Field(
        None, title="Support a year", description="As a share of the purchase price"
    )
    colo_usd_kw_month: Annotated[float, real(0, 2000)] | None = Field(
        None, title="Colocation (USD a kW a month)", description="Counts only when the racks are colocated"
    )
    cloud_on_demand_usd_h: CloudPrice | None = Field(None, title="Cloud, on demand (USD a GPU-hour)")
    cloud_long_term_usd_h: CloudPrice | None = Field(None, title="Cloud, long term (USD a GPU-hour)")
    second_cloud_on_demand_usd_h: CloudPrice | None = Field(
        None,
        title="Second pool: cloud, on demand (USD a GPU-hour)",
        description="Only for a design with two kinds of GPU",
    )
    second_cloud_long_term_usd_h: CloudPrice | None = Field(
        None,
        title="Second pool: cloud, long term (USD a GPU-hour)",
        description="Only for a design with two kinds of GPU",
    )
