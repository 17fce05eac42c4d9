from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class DefaultAnswers(Frozen):
    concurrent_requests: int = convention(
        10, 1, 10_000, "requests", "Requests at once", "Peak load when none is stated"
    )
    utilization: float = convention(
        0.4, 0.01, 1, "fraction", "Average utilisation", "Mean serving load as a share of the peak"
    )
    sequence_tokens: int = convention(
        4096,
        128,
        131_072,
        "tokens",
        "Training sequence",
        "Length of the one sequence that each GPU trains on",
    )
    adapter_fraction: float = convention(
        0.003, 0.0001, 0.1, "fraction", "Adapter size", "A LoRA adapter as a share of the model's parameters"
    )
    training_days: float = convention(
        90, 1, 730, "days", "Training deadline", "Assumed for a run that nothing else sizes"
    )
    fine_tuning_days: float = convention(
        14, 0.1, 365, "days", "Fine-tuning deadline", "Assumed for a run that nothing else sizes"
    )
    rollout_prompt_tokens: int = convention(
        200, 1, 1_000_000, "tokens", "Reinforcement: prompt length", "Mean tokens of one problem"
    )
    rollout_response_tokens: int = convention(
        2000, 1, 1_000_000, "tokens", "Reinforcement: response length", "Mean tokens that the model writes"
    )
    rollouts_per_step: int = convention(
        2048, 1, 1_000_000, "responses", "Reinforcement: responses a step", "Prompts times the tries at each"
    )
    growth_months: int = convention(
        18, 1, 120, "months", "Planning horizon", "How far ahead growth is planned"
    )


class ComputeConventions(Frozen):
    memory_factor: float = convention(
        1.2, 1, 2, "times", "Planning memory", "Multiplies the weights, to allow for the runtime"
    )
    memory_utilization: float = convention(
        0.92,
        0.5,
        1,
        "fraction",
        "GPU memory in use",
        "Share of each GPU's memory that a serving engine is allowed to take",
    )
    kv_fill: float = convention(
        0.9,
        0.5,
        1,
        "fraction",
        "KV cache fill",
        "Most of the cache planned for, since requests queue once it is full",
    )
    serving_headroom: float = convention(
        0.15,
        0,
        1,
        "fraction",
        "Serving headroom",
        "Added to a rate of requests, and to the predicted wait for the first token",
    )
    host_cache_share: float = convention(
        0.5,
        0,
        0.9,
        "fraction",
        "RAM for the prefix cache",
        "Share of a server's RAM that keeps the caches of pausing conversations",
    )
    tuning_warning_share: float = convention(
        0.25,
        0.05,
        1,
        "fraction",
        "Tuning warning",
        "Say so at the top when tuned serving saves more of the GPUs",
    )
    job_memory_multiple: float = convention(
        2,
        1,
        8,
        "times",
        "Training against serving",
        "Full training never gets less than this times the memory of serving",
    )
    max_pipeline_stages: int = convention(
        16, 1, 64, "nodes", "Largest replica", "Most nodes that one copy of a model may span"
    )
    share_warning_multiple: float = convention(
        3, 1.5, 20, "times", "Share warning", "Warn when shares alone multiply the GPUs by this much"
    )
    pcie_premium_multiple: float = convention(
        2,
        1,
        100,
        "times",
        "PCIe against HGX",
        "Work that suits PCIe moves to HGX when PCIe costs more than this times as much",
    )
    spare_fraction: float = convention(
        0.05, 0, 0.25, "fraction", "Spare servers", "Share of a long job's servers that is added as spares"
    )
    spares_from_nodes: int = convention(
        16, 1, 8192, "GPU nodes", "Spares: smallest job", "Size from which a job gets spare servers"
    )
    spares_after_days: float = convention(
        14, 0, 365, "days", "Spares: shortest job", "A job gets spares when its deadline is further off"
    )
    management_from_nodes: int = convention(
        4,
        1,
        64,
        "GPU nodes",
        "Managed cluster",
        "Size from which management nodes and an out-of-band network are added",
    )
    management_nodes: int = convention(
        3, 1, 3, "nodes", "Management nodes", "Three keep a quorum when one is lost"
    )
