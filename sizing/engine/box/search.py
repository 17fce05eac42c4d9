"""The search over cards and card counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from sizing.engine.box.fit import MOST_CARDS, Fit, fit_work, with_box_margin
from sizing.engine.box.parts import CARD_COUNTS, Build, NoBoxError, assemble, box_gpus
from sizing.engine.box.power import ordinary_outlet
from sizing.engine.catalog.box_parts import WallCircuit
from sizing.engine.catalog.parts import Gpu, Part
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import listing, number
from sizing.engine.compute.resolve import ModelTask, ServingTask, Task
from sizing.engine.compute.results import latencies_ms
from sizing.engine.design.box import StorageNeed
from sizing.engine.design.choices import Headline
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError


@dataclass(frozen=True)
class Choice:
    fit: Fit
    build: Build

    @property
    def needed_cards(self) -> int:
        return self.fit.needed_cards or self.build.cards

    @property
    def name(self) -> str:
        return f"Garnet box, {self.build.cards} × {self.build.gpu.name}"

    @property
    def description(self) -> str:
        build = self.build
        cold = f", {number(build.cold.tb)} TB of hard drives" if build.cold else ""
        return (
            f"{number(build.cards * build.gpu.memory_gb)} GB of GPU memory, {build.ram_gb:,} GB of RAM"
            f"{cold} and {number(build.hot.tb)} TB of NVMe, on a {build.power.circuit.name} circuit"
        )

    def headline(self, catalog: Catalog) -> Headline:
        c, kw = catalog.sizing, self.build.power.wall_w / 1e3
        latencies = [latencies_ms(plan) for plan in self.fit.plans]
        return Headline(
            gpus=self.build.cards,
            nodes=1,
            racks=0,
            kw=kw,
            typical_kw=round(kw * c.box_typical_power, 3),
            total=self.build.price,
            needed_gpus=self.needed_cards,
            lead_time_weeks=max(_weeks(part, catalog) for part, _ in self.build.parts),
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
        serves = not tasks or any(isinstance(task, ServingTask) for task in tasks)
        self._latency_first = requirement.box.priority == "latency"
        self._larger_first = self._latency_first and serves
        self.params_b = max((task.model.params_b for task in tasks if isinstance(task, ModelTask)), default=0)
        self.passed_over: list[Choice] = []

    def on(self, gpu: Gpu, cards: int | None = None) -> Choice:
        """The box of this card. Raises `NoBoxError`."""
        fit = fit_work(self._requirement, self._tasks, gpu, with_box_margin(self._catalog))
        least = cards or self._requirement.stated_gpus or fit.needed_cards
        cards = next(size for size in CARD_COUNTS if size >= least)
        return Choice(fit, assemble(gpu, cards, self._needs, self.outlet, self._catalog, fit.offloaded_gb))

    def best(self) -> Choice:
        """Raises `NoBoxError`, with the reason why the largest card won't do."""
        stated, budget = self._requirement.stated_gpus, self._requirement.budget_usd
        if stated and stated > MOST_CARDS:
            raise NoBoxError(f"{stated:,} GPUs were asked for, and a box holds {MOST_CARDS}.")
        if budget and not (self._tasks or stated):
            return self._largest_under(Decimal(str(budget)))
        best: Choice | None = None
        choices: list[Choice] = []
        refusals: list[tuple[float, NoBoxError]] = []
        for gpu in self.gpus:
            if best and self._is_beyond_reach(gpu, best):
                break
            try:
                choice = self.on(gpu)
            except NoBoxError as error:
                refusals.append((gpu.memory_gb, error))
            else:
                choices.append(choice)
                best = min(choices, key=self._rank)
        if best:
            self.passed_over = [choice for choice in choices if choice.build.price < best.build.price]
            return best
        raise max(refusals, key=lambda each: each[0])[1] if refusals else _none_on_sale()

    def has_small_cards(self, build: Build) -> bool:
        c = self._catalog.sizing
        return self.params_b > c.box_large_model_b and build.gpu.memory_gb < c.box_preferred_card_gb

    def _handicapped_usd(self, build: Build) -> float:
        """A saving of a few percent is not worth cramped cards, or an electrician."""
        awkward = self.has_small_cards(build) or not build.suits(
            self.outlet or ordinary_outlet(self._catalog)
        )
        return float(build.price) * (1 + awkward * self._catalog.sizing.box_preference_premium)

    def _faults(self, choice: Choice) -> tuple[float, ...]:
        fit, build, budget = choice.fit, choice.build, self._requirement.budget_usd
        return (
            max(0, fit.needed_cards - build.cards),
            0 if fit.meets_limits else fit.offloaded_gb + 1,
            not build.suits(self.outlet),
            max(0, float(build.price) - budget) if budget else 0,
        )

    def _rank(self, choice: Choice) -> tuple[float, ...]:
        build = choice.build
        fewer = (build.cards,) if self._latency_first else ()
        larger = (-build.gpu.memory_gb, -build.gpu.bf16_tflops) if self._larger_first else ()
        return (*self._faults(choice), *fewer, *larger, self._handicapped_usd(build))

    def _is_beyond_reach(self, gpu: Gpu, best: Choice) -> bool:
        """Cards come cheapest first, so once one alone costs more than a sound box, the search is over."""
        sound = not (self._latency_first or any(self._faults(best)))
        return sound and float(gpu.price or 0) >= self._handicapped_usd(best.build)

    def _largest_under(self, budget: Decimal) -> Choice:
        choices, refusal = [], _none_on_sale()
        for gpu in self.gpus:
            for cards in CARD_COUNTS:
                try:
                    choices.append(self.on(gpu, cards))
                except NoBoxError as error:
                    refusal = error
        if not choices:
            raise refusal
        return max(
            (choice for choice in choices if choice.build.price <= budget),
            key=lambda c: (c.build.suits(self.outlet), c.build.cards * c.build.gpu.memory_gb, -c.build.price),
            default=min(choices, key=lambda choice: choice.build.price),
        )


def _none_on_sale() -> NoBoxError:
    return NoBoxError("The catalog has no cards for a desk-side box.")
