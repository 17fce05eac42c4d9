"""The vLLM commands that run a fleet as it was sized. The flags are those of vLLM 0.36."""

import json
from collections.abc import Iterator
from shlex import quote

from sizing.engine.common.words import count, say
from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.design.compute import Launch
from sizing.engine.prediction.hardware import GB_PER_GIB
from sizing.engine.values import BYTES_PER_VALUE, Precision

_DTYPES: dict[Precision, str] = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}
_CACHE_DTYPES: dict[Precision, str] = {
    "fp8": "fp8",
    "int8": "int8_per_token_head",
    "fp4": "nvfp4",
    "int4": "int4_per_token_head",
}


def launches(task: ServingTask, fleet: Fleet, server_gpus: int) -> tuple[Launch, ...]:
    pools = [(", writing answers" if fleet.reading else "", fleet.capacity, fleet.replicas)]
    if fleet.reading:
        pools.insert(0, (", reading prompts", fleet.reading, fleet.readers))
    return tuple(
        Launch(
            role=f"{_copies(replicas, capacity.width)}{role}",
            command=" \\\n  ".join(['vllm serve "$MODEL"', *_flags(task, capacity, server_gpus)]),
            notes=tuple(_notes(task, capacity, replicas, server_gpus)),
        )
        for role, capacity, replicas in pools
    )


def _copies(replicas: int, gpus: int) -> str:
    each = " each" if replicas > 1 else ""
    return f"{count(replicas, 'copy', 'copies')} on {count(gpus, 'GPU')}{each}"


def _flags(task: ServingTask, capacity: Capacity, server_gpus: int) -> Iterator[str]:
    layout, replica = capacity.layout, capacity.replica
    yield f"--{'data' if layout.dp_attention else 'tensor'}-parallel-size {layout.tensor_parallel}"
    if layout.pipeline_stages > 1:
        yield f"--pipeline-parallel-size {layout.pipeline_stages}"
    if layout.expert_parallel > 1:
        yield "--enable-expert-parallel"
    if capacity.width > server_gpus:
        yield f'--nnodes {capacity.width // server_gpus} --node-rank "$RANK" --master-addr "$HEAD"'
        if layout.dp_attention:
            aim = "high_throughput" if layout.phase == "prefill" else "low_latency"
            yield f"--all2all-backend deepep_{aim}"
    if task.precision in _DTYPES:
        yield f"--dtype {_DTYPES[task.precision]}"
    if task.kv_precision in _CACHE_DTYPES:
        yield f"--kv-cache-dtype {_CACHE_DTYPES[task.kv_precision]}"
    yield f"--gpu-memory-utilization {replica.setup.memory_utilization:.2f}"
    # The usual length is a mean, so unless a longest was given the engine takes the most that fits.
    stated_longest = task.max_context_tokens > task.input_tokens + task.output_tokens
    yield f"--max-model-len {task.max_context_tokens if stated_longest else 'auto'}"
    if layout.phase != "prefill":
        yield f"--max-num-seqs {max(1, int(replica.most_running / layout.attention_groups))}"
    if task.speculative:
        yield f"--speculative-config {_as_json({'method': 'mtp', 'num_speculative_tokens': 2})}"
    yield from _cache_flags(task, capacity)


def _cache_flags(task: ServingTask, capacity: Capacity) -> Iterator[str]:
    layout, reuses = capacity.layout, bool(task.cached_share) and capacity.layout.phase != "decode"
    # Each attention group is an engine of its own, with its own buffer.
    host_gb = capacity.keeping.host_gb / layout.attention_groups if reuses else 0
    if reuses:
        yield "--enable-prefix-caching"
    if layout.phase == "both":
        yield from [f"--kv-offloading-size {int(host_gb / GB_PER_GIB)}"] if host_gb >= GB_PER_GIB else []
        return
    role = "kv_producer" if layout.phase == "prefill" else "kv_consumer"
    transfer: dict[str, object] = {"kv_connector": "NixlConnector", "kv_role": role}
    if host_gb:
        size = {"cpu_bytes_to_use": int(host_gb) * 10**9}
        offload = {
            "kv_connector": "OffloadingConnector",
            "kv_role": "kv_both",
            "kv_connector_extra_config": size,
        }
        both = {"connectors": [transfer, offload]}
        transfer = {"kv_connector": "MultiConnector", "kv_role": role, "kv_connector_extra_config": both}
    yield f"--kv-transfer-config {_as_json(transfer)}"


def _as_json(value: object) -> str:
    return quote(json.dumps(value))


def _notes(task: ServingTask, capacity: Capacity, replicas: int, server_gpus: int) -> Iterator[str]:
    phase = capacity.layout.phase
    if phase != "decode":
        quantised = f", quantised to {say(task.precision)}" if BYTES_PER_VALUE[task.precision] < 2 else ""
        yield f"MODEL is a checkpoint of {task.model_name}{quantised}."
        if task.speculative:
            yield "A checkpoint with no draft (MTP) layers of its own needs an EAGLE draft model instead."
        if task.cached_share and replicas > 1:
            yield "Send each conversation back to the same replica, or its cache is not found."
    else:
        yield "A router such as llm-d or Dynamo must pass each request from a reader to one of these."
    if capacity.width > server_gpus:
        yield (
            "Run it on each server of a replica. RANK counts them from 0, HEAD is the first one's address, "
            "and the others add --headless."
        )
