"""The search over cards and card counts."""

from collections.abc import Sequence
from decimal import Decimal

from sizing.engine.bill.extras import support_of, total_of
from sizing.engine.box.bill import box_purchase
from sizing.engine.box.fit import Fit, fit_work, stated_cards, with_box_margin
from sizing.engine.box.parts import CARD_COUNTS, Machine, NoBoxError, assemble, box_gpus
from sizing.engine.box.power import ordinary_outlet
from sizing.engine.catalog.box_parts import WallCircuit
from sizing.engine.catalog.parts import Gpu, Part
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.records import record
from sizing.engine.common.words import listing, number
from sizing.engine.compute.tasks import ModelTask, Task
from sizing.engine.design.advice import Headline
from sizing.engine.design.box import StorageNeed
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError

_NONE_ON_SALE = "The catalog has no cards for a desk-side box."


@record
class Option:
    fit: Fit
    machine: Machine

    @property
    def needed_cards(self) -> int:
        return self.fit.needed_cards or self.machine.cards

    @property
    def name(self) -> str:
        return f"Garnet box, {self.machine.cards} × {self.machine.gpu.name}"

    @property
    def description(self) -> str:
        machine = self.machine
        cold = f", {number(machine.cold.tb)} TB of hard drives" if machine.cold else ""
        return (
            f"{number(machine.cards * machine.gpu.memory_gb)} GB of GPU memory, {machine.ram_gb:,} GB of RAM"
            f"{cold} and {number(machine.hot.tb)} TB of NVMe, on a {machine.power.circuit.name} circuit"
        )

    def headline(self, requirement: Requirement, catalog: Catalog) -> Headline:
        purchase = box_purchase(self.machine, requirement, catalog)
        c, kw = catalog.sizing, self.machine.power.wall_w / 1e3
        latencies = [plan.latencies_ms for plan in self.fit.plans]
        return Headline(
            gpus=self.machine.cards,
            nodes=1,
            racks=0,
            kw=kw,
            typical_kw=round(kw * c.box_typical_power, 3),
            total=total_of(purchase),
            support=support_of(purchase),
            needed_gpus=self.needed_cards,
            lead_time_weeks=max(_weeks(part, catalog) for part, _ in self.machine.parts),
            ttft_ms=max((ms for ms, _ in latencies if ms), default=None),
            itl_ms=max((ms for _, ms in latencies if ms), default=None),
        )


def _weeks(part: Part, catalog: Catalog) -> int:
    return catalog.sizing.default_lead_time_weeks if part.lead_time_weeks is None else part.lead_time_weeks


def room_outlet(requirement: Requirement, catalog: Catalog) -> WallCircuit | None:
    sku = requirement.box.outlet
    outlet = catalog.by_sku.get(sku) if sku else None
    if sku and not isinstance(outlet, WallCircuit):
        known = listing([circuit.sku for circuit in catalog.on_sale(WallCircuit)], "or")
        raise RequestError.at("box.outlet", f"The catalog has no outlet '{sku}'. Choose {known}.")
    return outlet if isinstance(outlet, WallCircuit) else None


class Search:
    def __init__(
        self, requirement: Requirement, tasks: Sequence[Task], needs: Sequence[StorageNeed], catalog: Catalog
    ) -> None:
        self._requirement, self._tasks, self._needs, self._catalog = requirement, tasks, needs, catalog
        self.outlet = room_outlet(requirement, catalog)
        on_sale = box_gpus(catalog)
        self.gpus = [gpu for gpu in on_sale if gpu.sku == requirement.platform] or on_sale
        serves = not tasks or any(task.serves for task in tasks)
        self._latency_first = requirement.box.priority == "latency"
        self._larger_first = self._latency_first and serves
        self.params_b = max((task.model.params_b for task in tasks if isinstance(task, ModelTask)), default=0)
        self.passed_over: list[Option] = []

    def on(self, gpu: Gpu, cards: int | None = None) -> Option:
        """The box of this card. Raises `NoBoxError`."""
        fit = fit_work(self._requirement, self._tasks, gpu, with_box_margin(self._catalog))
        least = cards or stated_cards(self._requirement) or fit.needed_cards
        cards = next(size for size in CARD_COUNTS if size >= least)
        ram_gb = fit.offloaded_gb + sum(plan.host_ram_gb for plan in fit.plans)
        return Option(fit, assemble(gpu, cards, self._needs, self.outlet, self._catalog, ram_gb))

    def best(self) -> Option:
        """Raises `NoBoxError`, with the reason why the largest card won't do."""
        stated, budget = stated_cards(self._requirement), self._requirement.budget_usd
        if budget and not (self._tasks or stated):
            return self._largest_under(Decimal(str(budget)))
        best: Option | None = None
        options: list[Option] = []
        refusals: list[tuple[float, str]] = []
        for gpu in self.gpus:
            if best and self._is_beyond_reach(gpu, best):
                break
            try:
                option = self.on(gpu)
            except NoBoxError as error:
                refusals.append((gpu.memory_gb, str(error)))
            else:
                options.append(option)
                best = min(options, key=self._rank)
        if best:
            self.passed_over = [option for option in options if option.machine.price < best.machine.price]
            return best
        raise NoBoxError(max(refusals, key=lambda each: each[0])[1] if refusals else _NONE_ON_SALE)

    def has_small_cards(self, machine: Machine) -> bool:
        c = self._catalog.sizing
        return self.params_b > c.box_large_model_b and machine.gpu.memory_gb < c.box_preferred_card_gb

    def _handicapped_usd(self, machine: Machine) -> float:
        """A saving of a few percent is not worth cramped cards, or an electrician."""
        awkward = self.has_small_cards(machine) or not machine.suits(
            self.outlet or ordinary_outlet(self._catalog)
        )
        return float(machine.price) * (1 + awkward * self._catalog.sizing.box_preference_premium)

    def _faults(self, option: Option) -> tuple[float, ...]:
        fit, machine, budget = option.fit, option.machine, self._requirement.budget_usd
        return (
            max(0, fit.needed_cards - machine.cards),
            0 if fit.meets_limits else fit.offloaded_gb + 1,
            not machine.suits(self.outlet),
            max(0, float(machine.price) - budget) if budget else 0,
        )

    def _rank(self, option: Option) -> tuple[float, ...]:
        machine = option.machine
        fewer = (machine.cards,) if self._latency_first else ()
        larger = (-machine.gpu.memory_gb, -machine.gpu.bf16_tflops) if self._larger_first else ()
        return (*self._faults(option), *fewer, *larger, self._handicapped_usd(machine))

    def _is_beyond_reach(self, gpu: Gpu, best: Option) -> bool:
        """Cards come cheapest first, so once one alone costs more than a sound box, the search is over."""
        sound = not (self._latency_first or any(self._faults(best)))
        return sound and float(gpu.price or 0) >= self._handicapped_usd(best.machine)

    def _largest_under(self, budget: Decimal) -> Option:
        options, refusal = [], _NONE_ON_SALE
        for gpu in self.gpus:
            for cards in CARD_COUNTS:
                try:
                    options.append(self.on(gpu, cards))
                except NoBoxError as error:
                    refusal = str(error)
        if not options:
            raise NoBoxError(refusal)
        return max(
            (option for option in options if option.machine.price <= budget),
            key=lambda c: (
                c.machine.suits(self.outlet),
                c.machine.cards * c.machine.gpu.memory_gb,
                -c.machine.price,
            ),
            default=min(options, key=lambda option: option.machine.price),
        )
