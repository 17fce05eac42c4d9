"""The design: everything that a page, PDF or spreadsheet needs, with no catalog beside it."""

from typing import Literal

from pydantic import Field

from sizing.engine.catalog.snapshot import DesignPart
from sizing.engine.design.advice import AcceptanceStep, Alternative, BuildOption, GrowthPlan, Headline, Saving
from sizing.engine.design.bill import Bill
from sizing.engine.design.box import Box, BoxOffer
from sizing.engine.design.compute import Pool, WorkloadResult
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Networks
from sizing.engine.design.notes import Assumption, Finding, Input, Step
from sizing.engine.design.ownership import Comparison, Ownership
from sizing.engine.design.site import Facilities, Racks
from sizing.engine.design.storage import Tier
from sizing.engine.values import BuildName, Frozen


class Design(Frozen):
    format: Literal[1] = 1
    deployment: Literal["cluster", "workstation"] = "cluster"
    build: BuildName = "standard"
    buildable: bool = Field(description="False when any finding is a blocker")
    summary: str = Field(description="The recommendation in one sentence")
    platform_reason: str = ""
    headline: Headline
    asked: tuple[Input, ...] = Field((), description="The answers that are not about one workload")
    pools: tuple[Pool, ...]
    workloads: tuple[WorkloadResult, ...]
    management_nodes: int = 0
    networks: Networks = Networks()
    customer_ports: tuple[str, ...] = Field((), description="What the customer's own network must provide")
    storage: Tier | None = None
    archive: Tier | None = None
    racks: Racks | None = Field(None, description="Null for a desk-side box, or if the catalog lacks a part")
    facilities: Facilities | None = None
    bom: Bill
    growth: GrowthPlan | None = None
    horizon: "Design | None" = None
    box: Box | None = None
    box_offer: BoxOffer | None = None
    ownership: Ownership | None = None
    comparison: Comparison | None = None
    builds: tuple[BuildOption, ...] = Field((), description="Of a cluster: standard, lean and resilient")
    alternatives: tuple[Alternative, ...] = ()
    savings: tuple[Saving, ...] = ()
    further_weeks: tuple[Saving, ...] = Field((), description="With every deadline 1, 2, 3 and 4 weeks later")
    stack: tuple[Input, ...] = Field((), description="Suggested software, which is not on the bill")
    acceptance: tuple[AcceptanceStep, ...] = ()
    findings: tuple[Finding, ...] = Field(description="Blockers first; the first is the largest caveat")
    assumptions: tuple[Assumption, ...] = ()
    working: tuple[Step, ...] = ()
    inventory: Inventory = Inventory()
    parts: dict[str, DesignPart] = Field({}, description="The catalog's entry for every SKU named here")

    @property
    def node_noun(self) -> str:
        """What its GPU nodes are called."""
        nouns = {pool.noun for pool in self.pools}
        return "node" if len(nouns) > 1 else next(iter(nouns), "server")

    @property
    def has_power_plan(self) -> bool:
        """A design that was stored before outlets were planned names no PDU."""
        return bool(self.racks and all(kind.pdu or kind.system for kind in self.racks.types))
