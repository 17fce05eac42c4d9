"""What checkpoints cost in GPU time, and how often to take them."""

from math import sqrt

from sizing.engine.cluster.assembly import Assembly
from sizing.engine.common.exact import exact
from sizing.engine.common.words import say
from sizing.engine.compute.jobs.checkpoints import stalled_s
from sizing.engine.compute.pools import Compute
from sizing.engine.design.storage import Checkpoints, Tier


def best_interval_min(write_s: float, nodes: int, failures_per_1000_node_days: float) -> float:
    """The square root of 2 x write time x mean time between failures.

    >>> round(best_interval_min(30, 250, 4) ** 2)  # a failure a day: 2 x 0.5 x 1,440
    1440
    """
    between_failures_min = 1000 * 24 * 60 / (failures_per_1000_node_days * nodes)
    return sqrt(2 * write_s / 60 * between_failures_min)


def checkpoint_costs(assembly: Assembly, compute: Compute, tier: Tier) -> Checkpoints | None:
    if not tier.checkpoint_gb:
        return None
    answers = assembly.requirement.storage
    interval_min = answers.checkpoint_interval_min or assembly.conventions.checkpoint_interval_min
    write_s = tier.checkpoint_gb / (tier.built_write_gb_s or tier.write_gb_s)
    waiting_s = stalled_s(write_s, interval_min, in_background=answers.async_checkpoints)
    best_min = best_interval_min(
        write_s, compute.pools[0].nodes, assembly.conventions.failures_per_1000_node_days
    )
    costs = Checkpoints(
        write_s=exact(write_s),
        interval_min=float(interval_min),
        lost_fraction=exact(waiting_s / (interval_min * 60 + waiting_s)),
        best_interval_min=float(max(1, round(best_min))),
    )
    if assembly.trace.explains:
        _explain(assembly, costs, tier, compute.pools[0].nodes)
    return costs


def _explain(assembly: Assembly, costs: Checkpoints, tier: Tier, nodes: int) -> None:
    key, step, write = "storage.checkpoints.", assembly.trace.step, say(costs.write_s, "s")
    inputs = {
        "Checkpoint": say(tier.checkpoint_gb, "GB"),
        "The tier writes": say(tier.built_write_gb_s or tier.write_gb_s, "GB/s"),
    }
    step(key + "write_s", "Writing a checkpoint", "Its size / the tier's write rate", inputs, write)
    inputs = {
        "Write": write,
        "Interval": say(costs.interval_min, "minutes"),
        "Asynchronous": say(assembly.requirement.storage.async_checkpoints),
    }
    rule = "Time spent waiting for a write / (the interval + that time)"
    step(key + "lost_fraction", "GPU time lost", rule, inputs, f"{costs.lost_fraction:.1%}")
    inputs = {
        "Write": write,
        "Servers": say(nodes),
        "Failures in 1,000 server-days": say(assembly.conventions.failures_per_1000_node_days),
    }
    rule = "The square root of 2 x the write time x the mean time between failures"
    step(key + "best_interval_min", "Best interval", rule, inputs, costs.best_interval_min, "minutes")
