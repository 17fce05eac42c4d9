"""What the GPUs of a replica send to each other."""

from math import log2

from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.layout import Layout
from sizing.engine.prediction.setup import Setup

NETWORK_GB_S = 50  # one 400G port a GPU, as in the measured clusters
_PCIE_GB_S = 64  # between groups of bridged cards
_SERVER_GPUS = 8
# DeepEP's all-to-all between 2 to 8 servers, as NVIDIA timed it for aiconfigurator. Decoding sends at about
# the network's rate, and adds this much to a layer. A prefill sends a token once to each server: about half.
_NETWORK_ALL_TO_ALL_US = 25
_PREFILL_NETWORK_SHARE = 0.5
_EXCHANGE_BATCH_TOKENS = 256


def all_reduce_bytes(layers: int, hidden_size: int, gpus: int) -> float:
    """What each GPU sends for a token: 2 all-reduces a layer, 2 passes of the ring, 2 bytes a value.

    >>> all_reduce_bytes(80, 8192, 8)  # Llama 70B
    4587520.0
    """
    return 8 * layers * hidden_size * (gpus - 1) / gpus


def all_to_all_bytes(layers: int, hidden_size: int, chosen_experts: int, gpus: int) -> float:
    """Each GPU's share for a token, which goes to its experts in 1 byte a value and returns in 2.

    >>> all_to_all_bytes(61, 7168, 8, 8)  # DeepSeek R1
    1147776.0
    """
    return 3 * layers * hidden_size * min(chosen_experts, gpus) * (gpus - 1) / gpus**2


def exchange_buffers_gb(setup: Setup) -> float:
    """On each GPU of a replica that decodes across servers. DeepEP's low-latency kernels reserve room for
    every expert to get a full batch: 2 bytes a value, to send and to receive, twice over."""
    layout = setup.layout
    if not (_is_all_to_all(layout) and crosses_network(setup)) or layout.phase == "prefill":
        return 0.0
    return 8 * setup.model.experts * _EXCHANGE_BATCH_TOKENS * setup.model.hidden_size / 1e9


def token_link_ms(setup: Setup, fit: ServingConstants, *, decoding: bool) -> float:
    model, gpu, layout, width = setup.model, setup.gpu, setup.layout, setup.layout.tensor_parallel
    if width == 1:
        return 0.0
    if _is_all_to_all(layout):
        sent_bytes = all_to_all_bytes(model.layers, model.hidden_size, model.experts_per_token, width)
        network_bytes = sent_bytes * (1 if decoding else _PREFILL_NETWORK_SHARE)
    else:
        # Under data-parallel attention tokens are gathered and scattered only once a layer.
        sent_bytes = all_reduce_bytes(model.layers, model.hidden_size, width) / (
            2 if layout.dp_attention else 1
        )
        network_bytes = fit.network_all_reduce_share * sent_bytes
    link_gb_s = _PCIE_GB_S if _crosses_bridges(setup) else gpu.link_gb_s
    if gpu.interconnect == "infinity_fabric":  # a mesh: a GPU has one link to each of the others
        link_gb_s *= min(1, (width - 1) / (gpu.link_domain_gpus - 1 or 1))
    reached_share = (
        fit.decode_link_share / _collectives_slowdown(setup, fit) if decoding else fit.prefill_link_share
    )
    leaving_share = max(0, 1 - max(_SERVER_GPUS, gpu.link_domain_gpus) / width)
    link_ms = sent_bytes / (link_gb_s * reached_share) / 1e6
    network_ms = leaving_share * network_bytes / NETWORK_GB_S / 1e6
    # An all-to-all uses the network and the server's own links at once. An all-reduce uses them in turn.
    return max(link_ms, network_ms) if _is_all_to_all(layout) else link_ms + network_ms


def _collectives_slowdown(setup: Setup, fit: ServingConstants) -> float:
    """Stock engines lack the fused all-reduce that tuned ones run over a fast link."""
    return fit.default_nvlink_slowdown if setup.is_stock and not crosses_pcie(setup) else 1.0


def layer_link_us(setup: Setup, fit: ServingConstants) -> float:
    """What a layer's exchanges take however little they carry."""
    layout = setup.layout
    if layout.tensor_parallel == 1:
        return 0.0
    doubling_us = fit.doubling_layer_us * _collectives_slowdown(setup, fit)
    doubling_us += fit.pcie_doubling_layer_us if crosses_pcie(setup) else 0
    total_us = log2(layout.tensor_parallel) * doubling_us
    if layout.attention_groups > 1:
        total_us += fit.dp_attention_layer_us * (fit.rocm_dp_attention_factor if setup.is_rocm else 1)
    elif layout.expert_parallel > 1:
        total_us += fit.expert_parallel_layer_us
    if setup.is_stock and layout.expert_parallel > 1:
        total_us += fit.default_expert_parallel_layer_us
    if crosses_network(setup):
        total_us += _NETWORK_ALL_TO_ALL_US if _is_all_to_all(layout) else fit.network_all_reduce_us
    return total_us


def crosses_pcie(setup: Setup) -> bool:
    return setup.gpu.interconnect == "pcie" or _crosses_bridges(setup)


def crosses_network(setup: Setup) -> bool:
    return setup.layout.tensor_parallel > max(_SERVER_GPUS, setup.gpu.link_domain_gpus)


def _is_all_to_all(layout: Layout) -> bool:
    return layout.dp_attention and layout.expert_parallel > 1


def _crosses_bridges(setup: Setup) -> bool:
    return setup.gpu.link_domain_gpus < min(_SERVER_GPUS, setup.layout.tensor_parallel)
