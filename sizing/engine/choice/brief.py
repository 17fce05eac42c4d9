"""A request on its way to a design. Savings, remedies and alternatives all change one and size it again."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from sizing.engine.catalog.builds import Build, builds_of
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.platform import Platform
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.choice.candidates import Candidate
from sizing.engine.choice.owned import beside_owned
from sizing.engine.choice.pins import with_checked_pins
from sizing.engine.common.records import lazy, record
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.pools import Placement, owned_nodes
from sizing.engine.compute.resolve import resolve_tasks
from sizing.engine.compute.tasks import Task
from sizing.engine.design.trace import Trace
from sizing.engine.request.patch import CLOUD_PRICES_CLEARED, Patch, patched
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import ModelWork
from sizing.engine.values import BuildName

_HARDWARE_ALONE = "options.", "site."  # no task depends on these answers


class Choice(NamedTuple):
    chosen: Candidate
    singles: list[Candidate]  # one for each platform
    suits_pcie: bool = False  # every workload fits one card and works alone
    pcie_too_dear: bool = False


@dataclass
class Known:
    """What has been worked out for a request in one build, so that nothing is sized twice.

    Nothing here refers back to the request's brief, and so all of it is freed the moment that the brief is.
    """

    requirement: Requirement
    candidates: dict[Placement, Candidate] = field(default_factory=dict)
    changed: dict[str, "Brief"] = field(default_factory=dict)
    choice: Choice | None = None


@record
class Brief:
    requirement: Requirement
    tasks: Sequence[Task]
    planner: Planner
    _by_build: dict[BuildName, Known] = field(default_factory=dict, repr=False, compare=False)

    @lazy
    def known(self) -> Known:
        return self._by_build.setdefault(self.requirement.options.build, Known(self.requirement))

    @classmethod
    def of(cls, requirement: Requirement, catalog: Catalog, trace: Trace) -> "Brief":
        """With its pins checked and its defaults recorded in `trace`. Raises `RequestError`."""
        requirement = with_checked_pins(requirement, catalog)
        return cls(requirement, resolve_tasks(requirement, catalog, trace), Planner(catalog))

    @property
    def catalog(self) -> Catalog:
        return self.planner.catalog

    @lazy
    def build(self) -> Build:
        return builds_of(self.catalog)[self.requirement.options.build]

    def as_build(self, name: BuildName) -> "Brief":
        """The same request in another build."""
        if name == self.known.requirement.options.build:
            return self
        if name not in self._by_build:
            options = self.requirement.options.model_copy(update={"build": name})
            self._by_build[name] = Known(self.requirement.model_copy(update={"options": options}))
        return Brief(self._by_build[name].requirement, self.tasks, self.planner, self._by_build)

    @lazy
    def platforms(self) -> list[Platform]:
        """Those that are weighed: the build's, and others where it has none of those that are asked for."""
        taken = _taken(self.catalog, self.build)
        wanted = self.pinned or taken or self.catalog.servers.values()
        if any(map(self.build.takes, wanted)):
            return taken
        return [each for each in self.catalog.servers.values() if each in taken or each in wanted]

    @lazy
    def pinned(self) -> Sequence[Platform]:
        """The platforms that the request names, if it names any."""
        if server := self.requirement.pins.server:
            return [self.catalog.servers[server]]
        return self.catalog.platforms.get(self.requirement.platform or "", ())

    @property
    def fills_budget(self) -> bool:
        """Whether only the budget says how much to buy. Beside work that is sized outright, a share does."""
        if not self.requirement.budget_usd or self.requirement.stated_gpus(1):
            return False
        shares_size = not all(task.is_flexible for task in self.tasks)
        return not self.tasks or any(t.fills_budget and not (t.share and shares_size) for t in self.tasks)

    @lazy
    def owned(self) -> list[Platform]:
        """The platforms that the customer has, those with the most arithmetic first."""
        nodes = owned_nodes(self.requirement, self.catalog)
        return sorted(nodes, key=lambda each: -nodes[each] * each.server_gpus * each.gpu.bf16_tflops)

    @lazy
    def _completed(self) -> Requirement:
        """A count or a budget with no workload means training, unless PCIe servers are pinned or owned."""
        if self.tasks or self.requirement.coupled is not None:
            return self.requirement
        named = self.pinned or self.owned
        return self.requirement.model_copy(update={"coupled": not named or named[0].is_hgx})

    def on(self, placement: Placement) -> Candidate:
        """Always the same candidate for a placement, so that none is built twice."""
        if not (found := self.known.candidates.get(placement)):
            found = Candidate(self._completed, self.tasks, placement, self.planner)
            if self.owned:
                found = beside_owned(found, self.owned)
            self.known.candidates[placement] = found
        return found

    def changed(self, patch: Patch) -> "Brief":
        """Raises `RequestError`. Tasks that the patch leaves alone are kept, and with them their plans."""
        if not patch:
            return self
        if patch.keys() == {"options.build"}:
            return self.as_build(cast(BuildName, patch["options.build"]))
        key = repr(patch)
        if key not in self.known.changed:
            requirement = with_checked_pins(patched(self.requirement, patch), self.catalog)
            kept = self.tasks
            if any(not path.startswith(_HARDWARE_ALONE) for path in patch):
                tasks = resolve_tasks(requirement, self.catalog, Trace(explains=False))
                kept = [old if old == new else new for old, new in zip(self.tasks, tasks, strict=True)]
            self.known.changed[key] = Brief(requirement, kept, self.planner)
        return self.known.changed[key]

    def to_build(self, name: BuildName) -> Patch:
        """Another build may take another GPU, unless one is pinned."""
        stated = () if self.pinned else self.requirement.ownership.model_fields_set
        prices = (field for field in CLOUD_PRICES_CLEARED if field.partition(".")[2] in stated)
        return {"options.build": name, **dict.fromkeys(prices)}

    def shares_gpu(self, platform: Platform) -> bool:
        """Whether naming its GPU might give another server."""
        return _named_by(self.catalog, self.build, platform.gpu.sku) != [platform]

    def pinning(self, candidate: Candidate) -> Patch:
        """What makes a candidate with one pool the design, with all else as it was sized."""
        asked, platform = self.requirement, candidate.placement.main
        if not platform.on_sale:
            return {}  # it is owned, which is what makes it the design
        patch: Patch = {"platform": platform.gpu.sku}
        if self.shares_gpu(platform):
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


@once_per_catalog
def _taken(catalog: Catalog, build: Build) -> list[Platform]:
    return list(filter(build.takes, catalog.servers.values()))


@once_per_catalog
def _named_by(catalog: Catalog, build: Build, gpu: str) -> list[Platform]:
    """Those that a request for this GPU may be given."""
    servers = catalog.platforms.get(gpu, ())
    return list(filter(build.recommends, servers)) or list(filter(build.takes, servers))
