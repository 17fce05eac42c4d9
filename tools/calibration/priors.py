"""Where each fitted constant starts, and what it is drawn back to where measurements are few."""

PRIORS: dict[str, dict[str, float]] = {
    "memory": {
        "weight_padding": 1.001,
        "base_gb": 0.3,
        "multi_gpu_gb": 2,
        "gb_per_100k_vocab": 1.5,
        "gb_per_10k_hidden": 0.2,
    },
    "serving": {
        "bandwidth_share": 0.85,
        "bf16_share": 0.7,
        "fp8_share": 0.6,
        "fp4_share": 0.5,
        "attention_share": 0.55,
        "peak_exponent": 0.25,
        "prefill_link_share": 0.8,
        "decode_link_share": 0.3,
        "expert_width_penalty": 1500,
        "exposed_compute_share": 0.4,
        "unpacked_expert_us": 0.3,
        "request_us": 10,
        "layer_us": 40,
        "quantized_layer_us": 10,
        "expert_layer_us": 10,
        "chosen_expert_us": 2.5,
        "mla_layer_us": 20,
        "fp4_card_layer_factor": 0.85,
        "doubling_layer_us": 6,
        "pcie_doubling_layer_us": 40,
        "first_token_floor_ms": 25,
        "input_token_us": 3,
        "waiting_request_ms": 0.5,
        "first_token_steps": 2,
        "prefill_layer_ms": 0.2,
        "mla_prefill_layer_ms": 0.5,
        "exposed_launch_share": 0.4,
        "prefills_ahead_share": 0.08,
        "default_slowdown": 1.05,
        "default_request_slowdown": 2.5,
        "default_prefill_slowdown": 1.2,
        "default_nvlink_slowdown": 2.5,
        "default_ahead_factor": 2.5,
    },
    "training": {
        "peak_share": 0.56,
        "peak_exponent": 0.15,
        "fp8_speedup": 1.4,
        "hidden_size_penalty": 500,
        "mixture_slowdown": 2,
        "expert_width_penalty": 500,
        "qlora_slowdown": 1.1,
        "default_dense_slowdown": 1.4,
        "default_attention_slowdown": 1.3,
        "default_adapter_slowdown": 1.3,
    },
    "training_memory": {"state_factor": 1.18, "base_gb": 2.5, "layer_bytes": 2, "loss_bytes": 12},
}

# How hard the priors pull, against an error of the same size in one run.
PULL = {"memory": 0.02, "serving": 0.25, "training": 0.12, "training_memory": 0.5}
# Stock serving rests on a handful of set-ups, so its constants are held more firmly.
STOCK_SERVING_PULL = 0.75
