"""Owning and renting, in dollars. Monthly sums are rounded to the cent once, so every total adds up."""

import math
from decimal import ROUND_HALF_UP, Decimal

from sizing.engine.common.records import lazy, record
from sizing.engine.design.advice import Headline
from sizing.engine.design.ownership import CostBasis, Monthly, Period, Rental, RentalTerms, UnitCost
from sizing.engine.values import CENT

HOURS_A_MONTH = 730  # 8,760 a year
YEARS = (1, 3, 5)
COMPARED_YEARS = 3


def cents(usd: float) -> Decimal:
    """
    >>> cents(1.005)
    Decimal('1.01')
    """
    return Decimal(f"{usd:.15g}").quantize(CENT, ROUND_HALF_UP)


def used_gpus(headline: Headline) -> int:
    return min(headline.gpus, headline.needed_gpus) or headline.gpus


@record
class Owned:
    """Hardware bought at `price`."""

    basis: CostBasis
    headline: Headline
    price: Decimal

    @property
    def purchase(self) -> Decimal:
        """Support that is paid for with the hardware is counted once, by the month."""
        return self.price - (self.headline.support.in_total if self.headline.support else 0)

    def mean_kw(self, utilization: float) -> float:
        """At the meter. Spare GPUs idle all the time."""
        busy = utilization * used_gpus(self.headline) / self.headline.gpus
        idle = self.basis.idle_power_fraction
        return self.headline.typical_kw * (idle + (1 - idle) * busy) * self.basis.pue

    @lazy
    def monthly(self) -> Monthly:
        return self.monthly_at(self.basis.utilization)

    def monthly_at(self, utilization: float) -> Monthly:
        basis, kw = self.basis, self.mean_kw(utilization)
        # A design that was stored before support was offered has only the fraction.
        offered = self.headline.support
        support = cents(
            (float(offered.a_year) if offered else float(self.price) * basis.support_fraction) / 12
        )
        electricity = cents(kw * HOURS_A_MONTH * basis.electricity_usd_kwh)
        colocation = cents(self.headline.kw * (basis.colo_usd_kw_month or 0) if self.headline.racks else 0)
        total = support + electricity + colocation
        return Monthly(support=support, electricity=electricity, colocation=colocation, total=total)

    def total(self, years: int = COMPARED_YEARS) -> Decimal:
        return self.purchase + 12 * years * self.monthly.total


def hourly_rent_usd(basis: CostBasis, terms: RentalTerms) -> float | None:
    """For all the GPUs; None if any pool's price is missing."""
    usd = 0.0
    for pool in basis.pools:
        price = pool.on_demand_usd_h if terms == "on_demand" else pool.long_term_usd_h
        if price is None:
            return None
        usd += pool.gpus * price
    return usd if basis.pools else None


def storage_rent_usd(basis: CostBasis) -> float:
    """A month. A GPU's rent includes no shared storage, so both sides are charged alike for the same."""
    return float(basis.storage_usd) * (1 / COMPARED_YEARS + basis.support_fraction) / 12


def monthly_rent(basis: CostBasis, terms: RentalTerms, utilization: float | None = None) -> Decimal | None:
    """A contract pays for all hours. On demand pays for the busy ones, and to keep each live model up."""
    usd_h = hourly_rent_usd(basis, terms)
    if usd_h is None:
        return None
    if terms == "on_demand":
        standing_usd_h = sum(pool.standing_gpus * (pool.on_demand_usd_h or 0) for pool in basis.pools)
        busy = basis.utilization if utilization is None else utilization
        usd_h = standing_usd_h + busy * (usd_h - standing_usd_h)
    return cents(usd_h * HOURS_A_MONTH + storage_rent_usd(basis))


def break_even_month(purchase: Decimal, own_monthly: Decimal, rent_monthly: Decimal) -> int | None:
    """The first month at whose end owning has cost no more than renting.

    >>> break_even_month(Decimal(1000), Decimal(10), Decimal(310))
    4
    """
    saved = rent_monthly - own_monthly
    return max(1, math.ceil(purchase / saved)) if saved > 0 else None


def rentals(owned: Owned) -> tuple[Rental, ...]:
    own = owned.monthly.total

    def rental(terms: RentalTerms) -> Rental:
        rent = monthly_rent(owned.basis, terms)
        month = None if rent is None else break_even_month(owned.purchase, own, rent)
        return Rental(terms=terms, monthly=rent, break_even_month=month)

    return () if owned.basis.must_own else (rental("on_demand"), rental("long_term"))


def _unit_costs(basis: CostBasis, total: Decimal, months: int) -> tuple[UnitCost, ...]:
    busy_hours = months * HOURS_A_MONTH * basis.utilization
    usd_h = {pool.platform: float(total) * pool.cost_share / (pool.gpus * busy_hours) for pool in basis.pools}
    return (
        *(UnitCost(label=pool.name, unit="gpu_hour", usd=usd_h[pool.platform]) for pool in basis.pools),
        *(UnitCost(label=w.label, unit=w.unit, usd=w.gpu_hours * usd_h[w.platform]) for w in basis.work),
    )


def periods(owned: Owned) -> tuple[Period, ...]:
    basis, monthly = owned.basis, owned.monthly
    on_demand, long_term = monthly_rent(basis, "on_demand"), monthly_rent(basis, "long_term")
    idle, busy = float(owned.monthly_at(0).total), float(owned.monthly_at(1).total)
    rent_idle, rent_busy = (monthly_rent(basis, "on_demand", share) for share in (0, 1))

    def rent_wins_below(months: int) -> float | None:
        """Both costs are straight lines in the utilisation: this is where they cross."""
        if rent_idle is None or rent_busy is None:
            return None
        fixed = float(owned.purchase) / months + idle - float(rent_idle)
        gained = float(rent_busy - rent_idle) - (busy - idle)
        return 0.0 if fixed <= 0 else fixed / gained if gained > fixed else 1.0

    def period(months: int) -> Period:
        total = owned.purchase + months * monthly.total
        return Period(
            years=months // 12,
            support=months * monthly.support,
            electricity=months * monthly.electricity,
            colocation=months * monthly.colocation,
            total=total,
            unit_costs=_unit_costs(basis, total, months),
            on_demand=None if on_demand is None else months * on_demand,
            long_term=None if long_term is None else months * long_term,
            rent_wins_below=rent_wins_below(months),
        )

    return tuple(period(12 * years) for years in YEARS)
