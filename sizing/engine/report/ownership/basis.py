"""The inputs to the cost of ownership: each one stated, or a default with its source and date."""

from collections.abc import Iterator, Sequence
from datetime import date

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import listing, number
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.compute.tasks import Task
from sizing.engine.design.advice import Headline
from sizing.engine.design.ownership import CostBasis, CostInput, PoolBasis, WorkBasis
from sizing.engine.design.result import Design
from sizing.engine.report.ownership.costs import used_gpus
from sizing.engine.report.ownership.runs import SIZED_BY_PEAK, use_of
from sizing.engine.report.ownership.verdict import percent
from sizing.engine.request.requirement import Requirement
from sizing.engine.values import ZERO

_DEFAULT_COLO_YEARS = 3
_STORAGE = ("storage", "storage_network")


def _month(when: date) -> str:
    return f"{when:%B %Y}"


class _Inputs:
    """Takes each figure from the answers or from its default, and keeps the list."""

    def __init__(self, requirement: Requirement, catalog: Catalog) -> None:
        self._answers, self._catalog = requirement.ownership, catalog
        self.taken: list[CostInput] = []

    def take(self, name: str, label: str, form: str, default: float | None, source: str) -> float | None:
        """`form` is "%" for a share, or a format string."""
        stated: float | None = getattr(self._answers, name)
        value = default if stated is None else stated
        text = "Missing" if value is None else percent(value) if form == "%" else form.format(value)
        self.taken.append(
            CostInput(
                field=f"ownership.{name}",
                label=label,
                value=value,
                text=text,
                source=source if stated is None else "Your figure",
                stated=stated is not None,
            )
        )
        return value

    def convention(self, name: str, label: str, form: str, held_as: str = "") -> float:
        """A convention's description names its source only until staff change the figure."""
        field = Conventions.model_fields[held_as or name]
        default = getattr(self._catalog.sizing, held_as or name)
        month = _month(self._catalog.price_date)
        source = f"Set in the catalog of {month}"
        if default == field.default and field.description:
            dated = any(char.isdigit() for char in field.description)
            source = field.description if dated else f"{field.description} ({month})"
        return self.take(name, label, form, default, source) or 0.0

    def cloud(self, name: str, label: str, price: object, dated: date | None) -> float | None:
        if self._answers.must_own:
            return None
        default = None if price is None else float(str(price))
        source = f"Market price of {_month(dated or self._catalog.price_date)}"
        return self.take(
            name, label, "${:,.2f} a GPU-hour", default, "None was found" if price is None else source
        )


def _utilization_source(requirement: Requirement, catalog: Catalog) -> str:
    """Empty when every workload states its own."""
    c, works = catalog.sizing, requirement.workloads
    unstated = {
        work.kind in SIZED_BY_PEAK
        for work in works
        if not (getattr(work, "utilization", None) or getattr(work, "runs_per_month", None))
    }
    assumed = [f"{percent(c.utilization)} for serving"] if True in unstated else []
    if False in unstated or not works:
        assumed.append(f"{percent(c.job_utilization)} for jobs")
    if not assumed:
        return ""
    return f"Our estimate of {listing(assumed)} ({_month(catalog.price_date)}): replace it with your own"


def _from_answers(design: Design) -> str:
    said = {"runs a month" if work.runs_per_month else "average load" for work in design.workloads}
    return f"From your {listing(sorted(said))}"


def _pool(gpu: Gpu, gpus: int, cost_share: float, prefix: str, inputs: _Inputs) -> PoolBasis:
    on_demand = gpu.cloud_on_demand_usd_h, gpu.cloud_price_date
    long_term = gpu.cloud_long_term_usd_h, gpu.cloud_long_term_date
    return PoolBasis(
        platform=gpu.sku,
        name=gpu.name,
        gpus=gpus,
        cost_share=cost_share,
        on_demand_usd_h=inputs.cloud(f"{prefix}cloud_on_demand_usd_h", f"{gpu.name} on demand", *on_demand),
        long_term_usd_h=inputs.cloud(f"{prefix}cloud_long_term_usd_h", f"{gpu.name} long term", *long_term),
    )


def _pools(design: Design, catalog: Catalog, inputs: _Inputs) -> tuple[PoolBasis, ...]:
    """Two pools share the whole cost in proportion to the price of their servers."""
    pools = [pool for pool in design.pools if pool.needed_gpus] or design.pools
    weights = [
        p.nodes * float((p.server and catalog.every_server[p.server].server.price) or 1) for p in pools
    ]
    return tuple(
        _pool(
            catalog.gpus[p.platform],
            min(p.gpus, p.needed_gpus) or p.gpus,
            weight / sum(weights),
            prefix,
            inputs,
        )
        for p, weight, prefix in zip(pools, weights, ("", "second_"), strict=False)
    )


def does_the_work(design: Design) -> bool:
    """A site that can't take the racks leaves the GPUs right, and renting them a way out."""
    unfit = {"platform_unsuitable", "latency_unreachable", "fabric_needed"}
    return bool(design.pools and design.headline.total) and not unfit & {f.code for f in design.findings}


def _with_standing(pool: PoolBasis, design: Design) -> PoolBasis:
    """A service that people wait for can't be handed back between their requests."""
    works = [work for work in design.workloads if work.platform == pool.platform]
    live = sum(work.gpus_per_replica or 0 for work in works if work.max_ttft_ms or work.max_itl_ms)
    return pool.model_copy(update={"standing_gpus": min(live, pool.gpus)})


def _leaner(design: Design) -> Headline | None:
    lean = next((each for each in design.builds if each.build == "lean" and each.buildable), None)
    return lean.headline if lean and lean.total < design.headline.total else None


def _cheapest_alternative(design: Design, catalog: Catalog, inputs: _Inputs) -> tuple[PoolBasis, ...]:
    """What could be rented when the design itself can't do the work."""
    able = [
        (each.headline, each.platform) for each in design.alternatives if each.headline and not each.reason
    ]
    if not able:
        return ()
    headline, platform = min(able, key=lambda each: each[0].total)
    return (_pool(catalog.gpus[platform], used_gpus(headline), 1, "", inputs),)


def _work(design: Design, tasks: Sequence[Task], pools: Sequence[PoolBasis]) -> Iterator[WorkBasis]:
    for pool in pools:
        members = [
            pair for pair in zip(design.workloads, tasks, strict=False) if pair[0].platform == pool.platform
        ]
        # Workloads that share a card each count it, so they split the pool in proportion.
        scale = pool.gpus / max(1, sum(work.gpus for work, _ in members))
        for work, task in members:
            unit, gpu_hours = "run", work.gpu_hours
            if isinstance(task, ServingTask):
                unit, tokens_per_s = "million_output_tokens", work.output_tokens_per_s
                if task.model.is_encoder:
                    unit, tokens_per_s = (
                        "million_input_tokens",
                        (work.requests_per_s or 0) * task.input_tokens,
                    )
                gpu_hours = work.gpus * scale * 1e6 / (3600 * tokens_per_s) if tokens_per_s else None
            if gpu_hours:
                fields = {
                    "label": work.label,
                    "unit": unit,
                    "platform": pool.platform,
                    "gpu_hours": gpu_hours,
                }
                yield WorkBasis.model_validate(fields)


def cost_basis(
    design: Design, requirement: Requirement, tasks: Sequence[Task], catalog: Catalog
) -> CostBasis:
    inputs, c = _Inputs(requirement, catalog), catalog.sizing
    assumed = _utilization_source(requirement, catalog)
    mean, open_runs = use_of(design.workloads, used_gpus(design.headline) or 1, c)
    utilization = inputs.take("utilization", "Utilisation", "%", mean, assumed or _from_answers(design))
    electricity_usd_kwh = inputs.convention("electricity_usd_kwh", "Electricity", "${:g} a kWh")
    pue = inputs.convention("pue", "PUE", "{:g}")
    idle_power_fraction = inputs.convention("idle_power_fraction", "Power when idle", "%")
    support_fraction = inputs.convention("support_fraction", "Support a year", "%")
    colo_years = colo_usd_kw_month = None
    if requirement.site.racks_from == "colo" or (design.facilities and design.facilities.colocation):
        colo_years = requirement.site.colo_years or _DEFAULT_COLO_YEARS
        label, held_as = f"Colocation, {number(colo_years)}-year term", f"colo_{colo_years}_year_usd_kw"
        colo_usd_kw_month = inputs.convention("colo_usd_kw_month", label, "${:,g} a kW a month", held_as)
    storage_usd = ZERO
    if does_the_work(design):
        pools = tuple(_with_standing(pool, design) for pool in _pools(design, catalog, inputs))
        storage_usd = sum((line.total for line in design.bom.lines if line.group in _STORAGE), ZERO)
    else:
        pools = _cheapest_alternative(design, catalog, inputs)
    return CostBasis(
        utilization=utilization or mean,
        utilization_assumed=bool(assumed) and requirement.ownership.utilization is None,
        open_runs=open_runs if requirement.ownership.utilization is None else None,
        electricity_usd_kwh=electricity_usd_kwh,
        pue=pue,
        idle_power_fraction=idle_power_fraction,
        support_fraction=support_fraction,
        colo_usd_kw_month=colo_usd_kw_month,
        colo_years=colo_years,
        must_own=requirement.ownership.must_own,
        storage_usd=storage_usd if design.deployment == "cluster" else ZERO,
        lean=_leaner(design),
        pools=pools,
        work=tuple(_work(design, tasks, pools)),
        inputs=tuple(inputs.taken),
    )
