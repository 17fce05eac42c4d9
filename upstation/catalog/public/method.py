"""How solutions are sized, with the conventions in force filled in."""

from typing import NamedTuple

from sizing.engine.catalog.conventions import SECTIONS, Conventions
from upstation.catalog.columns import Column, columns_of, figure

INTRODUCTION = (
    "The work decides the GPUs. The GPUs decide the servers, and those decide the networks, storage, racks "
    "and price. Every estimate shows this working with its own numbers."
)

# {name} is a convention's value, and {name_pct} a fraction as a percentage.
_STAGES = {
    "What we ask": (
        (
            "Four things: which models and at what precision; how the work divides between training, "
            "fine-tuning and inference; the peak load and the latency that it must meet; and what the next "
            "{growth_months} months hold. You can give a GPU count or a budget instead."
        ),
        (
            "Whatever you leave open takes a default, and the estimate lists it as an assumption. Unless told "
            "otherwise, serving means chat: {concurrent_requests} requests at once (or "
            "{active_user_fraction_pct} of a head count), each reading {chat_input_tokens} tokens and writing "
            "{chat_output_tokens}, with the first token inside {chat_ttft_ms} ms and the others "
            "{chat_itl_ms} ms apart, on average."
        ),
    ),
    "GPU memory": (
        (
            "A model needs its parameters × the bytes of its precision × {memory_factor}, plus the KV cache of "
            "the requests in progress. A parameter takes 2 bytes at BF16, 1 at FP8 and half a byte at FP4, so "
            "precision moves the GPU count more than anything else. Every expert of a mixture counts."
        ),
        (
            "That is only the least we plan for. Each card must also hold its share of the real weights, the "
            "serving engine's overhead and the longest request. One copy of a model takes 1, 2, 4 or 8 GPUs, "
            "and beyond that whole servers, up to {max_pipeline_stages}."
        ),
    ),
    "Serving and training": (
        (
            "For serving, we predict the wait for the first token and the time between tokens, add a safety "
            "margin, and take the fewest GPUs that carry the peak inside both limits. The KV cache is planned "
            "to be at most {kv_fill_pct} full. If nothing meets the limits, the estimate says so and gives the "
            "best that can be had."
        ),
        (
            "Full training holds 16 bytes a parameter plus activations, and never less than "
            "{job_memory_multiple} times the memory of serving. LoRA and QLoRA hold the frozen weights and an "
            "adapter of {adapter_fraction_pct} of their size. A job gets the GPUs that its memory needs or the "
            "GPUs that meet its deadline, whichever is more. Workloads add up, unless you let jobs use the "
            "GPUs that serving leaves idle."
        ),
    ),
    "Servers": (
        (
            "When a model fits one card and each card works alone, PCIe servers will do. When GPUs must act as "
            "one, as in distributed training or a model larger than a card, the work goes on HGX servers, "
            "whose GPUs share NVLink. We recommend the cheapest design that can be built under that rule, and "
            "price the other platforms beside it."
        ),
        (
            "A server has 8 GPUs and ships full, so the count is rounded up and the spare GPUs are reported. "
            "From {management_from_nodes} GPU servers, the design adds {management_nodes} management nodes "
            "and an out-of-band switch in each rack."
        ),
    ),
    "Networks": (
        (
            "Two or more HGX servers get a GPU fabric: non-blocking Ethernet with RoCE, one optical link for "
            "each GPU, carrying nothing else. A small cluster needs one switch. A larger one gets leaves and "
            "spines, arranged by rail, and the largest a third tier."
        ),
        (
            "On the front-end network each server connects to both switches of a pair, with uplinks sized at "
            "{frontend_oversubscription} to 1, or {storage_oversubscription} to 1 where storage is attached. "
            "Storage gets a network of its own from {storage_network_node_gb_s} GB/s a GPU server, or "
            "{storage_network_total_gb_s} GB/s in all. A lone server needs no switches."
        ),
        (
            "Each link takes the cheapest cable or optics that reach: {in_rack_m} m inside a rack, "
            "{host_to_leaf_m} m from a server to its leaf, and {leaf_to_spine_m} m from leaf to spine."
        ),
    ),
    "Storage": (
        (
            "Two or more HGX servers get a shared fast tier. Other designs get one on request, or when their "
            "data outgrows the servers' own drives. Archives go on a cheaper tier of hard drives."
        ),
        (
            "A training GPU is planned to read {read_text_gb_s} GB/s of text, {read_compressed_gb_s} GB/s of "
            "compressed media or {read_uncompressed_gb_s} GB/s of uncompressed images. Serving reads its "
            "weights once, within {model_load_minutes} minutes. A checkpoint takes {checkpoint_bytes} bytes "
            "for each trained parameter, and should be written within {checkpoint_pause_s} seconds."
        ),
        (
            "Capacity covers the dataset and its growth, {retained_checkpoints} checkpoints and the models "
            "kept, filling at most {storage_fill_pct} of what is left after data protection. The tier has the "
            "fewest nodes that meet reads, writes, capacity and protection, and the estimate names the one "
            "that decided."
        ),
    ),
    "Racks, power and cooling": (
        (
            "A rack takes as many servers as fit in {rack_usable_ru} U and in its power limit, which is "
            "assumed to be {rack_kw} kW until you give your own. Many halls offer far less, so confirm it "
            "first. Each rack has two feeds, and either can carry it alone."
        ),
        (
            "Room air cools up to {room_air_kw} kW a rack, aisle containment up to {contained_air_kw} kW, and "
            "a rear-door heat exchanger up to {rear_door_kw} kW. If the power, space or floor can't take the "
            "design, the estimate says that it can't be built, and what would change that."
        ),
    ),
    "Growth and price": (
        (
            "For a platform that will grow, we size the final cluster first. Day one then keeps its switches, "
            "storage nodes and circuits and buys fewer of them, so no server, switch or PDU is thrown away."
        ),
        (
            "The bill has a line for each part, at the catalog's list price. A saved estimate keeps its prices "
            "until it is repriced."
        ),
    ),
}


class Stage(NamedTuple):
    title: str
    paragraphs: list[str]


class Convention(NamedTuple):
    column: Column
    value: str


def _said(column: Column, value: float) -> str:
    if column.unit == "fraction":
        return f"{figure(round(value * 100, 6))}%"
    return f"{figure(float(f'{value:.3g}') if column.unit == 'to 1' else value)} {column.unit}"


def stages(conventions: Conventions) -> list[Stage]:
    values = conventions.model_dump()
    words = {name: figure(round(value, 2) if value > 1 else value) for name, value in values.items()}
    words |= {f"{name}_pct": f"{figure(round(value * 100, 6))}%" for name, value in values.items()}
    return [Stage(title, [text.format_map(words) for text in texts]) for title, texts in _STAGES.items()]


def conventions_in_force(conventions: Conventions) -> dict[str, list[Convention]]:
    columns = columns_of("planning")
    return {
        title: [
            Convention(columns[n], _said(columns[n], getattr(conventions, n))) for n in schema.model_fields
        ]
        for title, schema in SECTIONS.items()
    }
