from sizing.engine.catalog.conventions.field import convention
from sizing.engine.values import Frozen


class DefaultAnswers(Frozen):
    chat_input_tokens: int = convention(
        1000, 1, 1_000_000, "tokens", "Chat: prompt length", "Mean tokens read by a request"
    )
    chat_output_tokens: int = convention(
        400, 1, 100_000, "tokens", "Chat: answer length", "Mean tokens written by a request"
    )
    chat_ttft_ms: float = convention(
        2000, 50, 600_000, "ms", "Chat: wait for the first token", "Longest mean wait before an answer starts"
    )
    chat_itl_ms: float = convention(
        50, 1, 10_000, "ms", "Chat: time between tokens", "Longest mean gap while an answer streams"
    )
    rag_input_tokens: int = convention(
        6000, 1, 1_000_000, "tokens", "Documents and RAG: prompt length", "Mean tokens read by a request"
    )
    rag_output_tokens: int = convention(
        500, 1, 100_000, "tokens", "Documents and RAG: answer length", "Mean tokens written by a request"
    )
    rag_ttft_ms: float = convention(
        3000,
        50,
        600_000,
        "ms",
        "Documents and RAG: wait for the first token",
        "Longest mean wait before an answer starts",
    )
    rag_itl_ms: float = convention(
        50,
        1,
        10_000,
        "ms",
        "Documents and RAG: time between tokens",
        "Longest mean gap while an answer streams",
    )
    coding_input_tokens: int = convention(
        30_000, 1, 1_000_000, "tokens", "Coding agent: prompt length", "Mean tokens read by a request"
    )
    coding_output_tokens: int = convention(
        1000, 1, 100_000, "tokens", "Coding agent: answer length", "Mean tokens written by a request"
    )
    coding_ttft_ms: float = convention(
        5000,
        50,
        600_000,
        "ms",
        "Coding agent: wait for the first token",
        "Longest mean wait before an answer starts",
    )
    coding_itl_ms: float = convention(
        30, 1, 10_000, "ms", "Coding agent: time between tokens", "Longest mean gap while an answer streams"
    )
    batch_input_tokens: int = convention(
        2000, 1, 1_000_000, "tokens", "Overnight batch: prompt length", "Mean tokens read by a request"
    )
    batch_output_tokens: int = convention(
        500, 1, 100_000, "tokens", "Overnight batch: answer length", "Mean tokens written by a request"
    )
    batch_deadline_hours: float = convention(
        8, 0.1, 720, "hours", "Overnight batch: deadline", "Time allowed for a batch when none is stated"
    )
    concurrent_requests: int = convention(
        10, 1, 10_000, "requests", "Requests at once", "Peak load when none is stated"
    )
    active_user_fraction: float = convention(
        0.05,
        0.001,
        1,
        "fraction",
        "People active at the peak",
        "Share of a head count that has a request running",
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
