"""A request on its way to a design. Savings, remedies and alternatives all change one and size it again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.candidates import Candidate
from sizing.engine.choice.pins import with_checked_pins
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.pools import Placement
from sizing.engine.compute.resolve import resolve_tasks
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch, patched
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import ModelWork


@dataclass(frozen=True)
class Brief:
    requirement: Requirement
    tasks: Sequence[Task]
    planner: Planner
    _candidates: dict[Placement, Candidate] = field(default_factory=dict, init=False)

    @property
    def catalog(self) -> Catalog:
        return self.planner.catalog

    @property
    def pinned(self) -> Sequence[Platform]:
        """The platforms that the request names, if it names any."""
        if server := self.requirement.pins.server:
            return [self.catalog.servers[server]]
        return self.catalog.platforms.get(self.requirement.platform or "", ())

    @cached_property
    def _completed(self) -> Requirement:
        """A count or a budget with no workload means training, unless it is pinned to PCIe."""
        if self.tasks or self.requirement.coupled is not None:
            return self.requirement
        return self.requirement.model_copy(update={"coupled": not self.pinned or self.pinned[0].is_hgx})

    def on(self, placement: Placement) -> Candidate:
        """Always the same candidate for a placement, so that none is built twice."""
        if placement not in self._candidates:
            self._candidates[placement] = Candidate(self._completed, self.tasks, placement, self.planner)
        return self._candidates[placement]

    def changed(self, patch: Patch) -> "Brief":
        """Raises `RequestError`. Tasks that the patch leaves alone are kept, and with them their plans."""
        requirement = with_checked_pins(patched(self.requirement, patch), self.catalog)
        tasks = resolve_tasks(requirement, self.catalog, Trace(explains=False))
        kept = [old if old == new else new for old, new in zip(self.tasks, tasks, strict=True)]
        return Brief(requirement, kept, self.planner)

    def pinning(self, candidate: Candidate) -> Patch:
        """What makes a candidate with one pool the design, with all else as it was sized."""
        asked, platform = self.requirement, candidate.placement.main
        patch: Patch = {"platform": platform.gpu.sku}
        if self.catalog.shares_gpu(platform):
            patch["pins.server"] = platform.server.sku
        elif asked.pins.server:
            patch["pins.server"] = None
        coupled = candidate.requirement.coupled
        if not self.tasks and asked.coupled is None and coupled != platform.is_hgx:
            patch["coupled"] = coupled
        return patch if platform.gpu.sku == asked.platform else patch | self.keeping_measurements

    def moving_to(self, candidate: Candidate) -> Patch:
        """`pinning`, for a candidate on other hardware than the design's."""
        patch = {"deployment": "cluster", **self.pinning(candidate), **CLOUD_PRICES_CLEARED}
        if self.requirement.deployment == "workstation" and self.requirement.nodes == 1:
            patch |= {"nodes": None, "gpus": self.requirement.stated_gpus(1)}
        return patch

    @property
    def keeping_measurements(self) -> Patch:
        """A measurement that names no GPU was taken on the platform, and must not follow a change of it."""
        return {
            f"workloads.{index}.measured_on": self.requirement.platform
            for index, work in enumerate(self.requirement.workloads)
            if isinstance(work, ModelWork) and work.measured_tokens_per_s_per_gpu and not work.measured_on
        }
