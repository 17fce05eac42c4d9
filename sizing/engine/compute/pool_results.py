"""Pools as the design reports them, with their working."""

from sizing.engine.common.exact import round_down
from sizing.engine.common.words import count
from sizing.engine.compute.plans import held_gpus
from sizing.engine.compute.pools import PoolPlan, peak_serving_gpus
from sizing.engine.design.compute import Pool
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import Requirement


def pool_result(pool: PoolPlan, ram_gb: int, nvme_tb: float) -> Pool:
    return Pool(
        platform=pool.gpu.sku,
        name=pool.gpu.name,
        server=pool.server.sku,
        hgx=pool.platform.is_hgx,
        nodes=pool.nodes,
        gpus=pool.gpus,
        spare_nodes=pool.spare_nodes,
        owned_nodes=pool.owned_nodes,
        linked_gpus=pool.platform.linked_gpus,
        needed_gpus=pool.needed_gpus,
        spare_gpus=max(0, pool.gpus - pool.needed_gpus),
        ram_gb=ram_gb,
        nvme_tb=nvme_tb,
        node_loss=_node_loss(pool).replace("server", pool.platform.noun),
        noun=pool.platform.noun,
    )


def _node_loss(pool: PoolPlan) -> str:
    left = pool.gpus - pool.platform.server_gpus
    if pool.is_idle:
        return "No workload is placed on these."
    if not left:
        return "If this server fails, all its work stops."
    if left >= pool.needed_gpus:
        return f"If one server fails, the other {left:,} GPUs carry all the work."
    serving = [plan for plan in pool.plans if plan.task.serves]
    if not serving:
        trains = not pool.plans or any(plan.task.trains for plan in pool.plans)
        then = "jobs restart from a checkpoint" if trains else "the work that was on it starts again"
        return f"If one server fails, {left:,} of the {pool.needed_gpus:,} GPUs needed remain; {then}."
    peak, width = peak_serving_gpus(serving), max(plan.together for plan in serving)
    if left >= peak:
        return "If one server fails, serving still carries its peak, and the other work slows down."
    percent = round_down(100 * (left // width * width) / peak)
    return f"If one server fails, about {percent}% of the peak serving load is still carried."


def explain_pool(
    pool: PoolPlan, index: int, requirement: Requirement, stated_gpus: int | None, trace: Trace
) -> None:
    key, name, noun = f"pools.{index}.", pool.gpu.name, pool.platform.noun
    if pool.is_idle:
        return
    if pool.plans:
        inputs: dict[str, object] = {"The workloads' GPUs": held_gpus(pool.plans)}
        rule = "The workloads added up"
        if any(plan.turn < 1 for plan in pool.plans):
            rule += ", with those that take turns counted once"
        if pool.cards_saved:
            inputs["Cards saved by sharing"] = pool.cards_saved
        if requirement.sharing == "time_shared":
            rule = "The larger of serving's peak, and its average load plus the jobs"
            inputs["Serving's peak"] = peak_serving_gpus(pool.plans)
        trace.step(key + "needed_gpus", f"{name} GPUs needed", rule, inputs, pool.needed_gpus)
    counted = "GPUs stated" if requirement.stated_gpus(1) else "GPUs that the budget buys"
    inputs = {counted: stated_gpus} if stated_gpus else {"GPUs needed": pool.needed_gpus}
    if not stated_gpus and pool.load_scale > 1:
        inputs["GPUs added by the horizon"] = requirement.growth.extra_gpus
    if pool.spare_nodes and requirement.options.spare_nodes is None:
        trace.assume("options.spare_nodes", "Spare servers, for a long job on many", pool.spare_nodes)
    rule = f"GPUs / {pool.platform.server_gpus} a {noun}, rounded up, plus spare nodes"
    if pool.platform.rack:
        rule += f", in whole racks of {pool.platform.sold_in} that no replica straddles"
    inputs["Spare nodes"] = pool.spare_nodes
    if pool.owned_nodes:
        rule, inputs["Owned"] = f"{rule}; and at least those owned", pool.owned_nodes
    trace.step(key + "nodes", f"{name} {noun}s", rule, inputs, pool.nodes)
    nouns = f"{noun.capitalize()}s"
    rule = f"{nouns} x {pool.platform.server_gpus}: every {noun} ships full"
    trace.step(key + "gpus", f"{name} GPUs installed", rule, {nouns: count(pool.nodes, noun)}, pool.gpus)
