"""The keys that set the size of some published models."""


def config(model_type, hidden, layers, heads, vocab, **others):
    return {
        "model_type": model_type,
        "hidden_size": hidden,
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "vocab_size": vocab,
        **others,
    }


def grouped(model_type, hidden, layers, heads, kv_heads, width, vocab, **others):
    return config(
        model_type,
        hidden,
        layers,
        heads,
        vocab,
        num_key_value_heads=kv_heads,
        intermediate_size=width,
        **others,
    )


LLAMA = grouped("llama", 4096, 32, 32, 8, 14336, 128256)
QWEN3 = grouped("qwen3", 5120, 64, 64, 8, 25600, 151936, head_dim=128)
QWEN2 = grouped("qwen2", 3584, 28, 28, 4, 18944, 152064, sliding_window=4096, use_sliding_window=False)
MISTRAL = grouped("mistral", 4096, 32, 32, 8, 14336, 32000, sliding_window=4096)
MIXTRAL = grouped("mixtral", 4096, 32, 32, 8, 14336, 32000, num_local_experts=8, num_experts_per_tok=2)
GEMMA2 = grouped("gemma2", 3584, 42, 16, 8, 14336, 256000, hidden_act="gelu_pytorch_tanh")
GEMMA3 = {
    "text_config": grouped("gemma3_text", 5376, 62, 32, 16, 21504, 262208, head_dim=128, sliding_window=1024),
    "vision_config": {"hidden_size": 1152, "intermediate_size": 4304, "num_hidden_layers": 27},
}
SCOUT = grouped("llama4_text", 5120, 48, 40, 8, 8192, 202048, num_local_experts=16, num_experts_per_tok=1)
SCOUT |= {"intermediate_size_mlp": 16384, "attention_chunk_size": 8192, "no_rope_layers": []}
DEEPSEEK = config("deepseek_v3", 7168, 61, 128, 129280, intermediate_size=18432, first_k_dense_replace=3)
DEEPSEEK |= {"kv_lora_rank": 512, "q_lora_rank": 1536, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64}
DEEPSEEK |= {"n_routed_experts": 256, "n_shared_experts": 1, "num_experts_per_tok": 8}
DEEPSEEK |= {"moe_intermediate_size": 2048, "v_head_dim": 128}
COMPRESSED = config("deepseek_v4", 4096, 43, 64, 129280, head_dim=512, sliding_window=128, o_groups=8)
COMPRESSED |= {"q_lora_rank": 1024, "o_lora_rank": 1024, "index_head_dim": 128, "index_n_heads": 64}
COMPRESSED |= {"n_routed_experts": 256, "n_shared_experts": 1, "num_experts_per_tok": 6}
COMPRESSED |= {"moe_intermediate_size": 2048, "compress_ratios": [0, 0, *[4, 128] * 20, 4]}
GPT_OSS = grouped("gpt_oss", 2880, 24, 64, 8, 2880, 201088, head_dim=64, sliding_window=128)
GPT_OSS |= {"num_local_experts": 32, "experts_per_token": 4}
GPT_OSS |= {"layer_types": ["sliding_attention", "full_attention"] * 12}
LINEAR = grouped("qwen3_5_text", 5120, 64, 24, 4, 17408, 248320, head_dim=256, full_attention_interval=4)
LINEAR |= {"linear_num_key_heads": 16, "linear_num_value_heads": 48, "linear_key_head_dim": 128}
MAMBA_HYBRID = grouped("nemotron_h", 2688, 52, 32, 2, 1856, 131072, head_dim=128, mlp_hidden_act="relu2")
MAMBA_HYBRID |= {"hybrid_override_pattern": "ME" * 23 + "*" * 6, "ssm_state_size": 128, "n_groups": 8}
MAMBA_HYBRID |= {"mamba_num_heads": 64, "mamba_head_dim": 64, "moe_shared_expert_intermediate_size": 3712}
MAMBA_HYBRID |= {"moe_intermediate_size": 1856, "n_routed_experts": 128, "num_experts_per_tok": 6}
FALCON = config("falcon", 4544, 32, 71, 65024, multi_query=True)
GPT2 = {"model_type": "gpt2", "n_embd": 768, "n_layer": 12, "n_head": 12, "n_positions": 1024}
GPT2 |= {"vocab_size": 50257}
BERT = config("bert", 768, 12, 12, 30522, intermediate_size=3072, hidden_act="gelu", type_vocab_size=2)
BERT |= {"max_position_embeddings": 512}
QWEN2_72B = grouped("qwen2", 8192, 80, 64, 8, 29568, 152064)
GEMMA4 = grouped("gemma4_text", 2816, 30, 16, 8, 2112, 262144, sliding_window=1024, attention_k_eq_v=True)
GEMMA4 |= {"enable_moe_block": True, "num_experts": 128, "top_k_experts": 8, "moe_intermediate_size": 704}
GEMMA4 |= {"hidden_size_per_layer_input": 0, "num_global_key_value_heads": 2}
TOWER = {"depth": 27, "hidden_size": 1152, "intermediate_size": 4304, "patch_size": 16}
QWEN3_5 = {"model_type": "qwen3_5", "text_config": LINEAR, "vision_config": TOWER}
QWEN3_5_MOE = config("qwen3_5_moe_text", 2048, 40, 16, 248320, num_key_value_heads=2, num_experts=256)
QWEN3_5_MOE = {"model_type": "qwen3_5_moe", "text_config": QWEN3_5_MOE, "vision_config": TOWER}
KIMI = DEEPSEEK | {"model_type": "kimi_k2", "num_attention_heads": 64, "vocab_size": 163840}
KIMI |= {"first_k_dense_replace": 1, "n_routed_experts": 384}
KIMI_IGNORES = ["re:.*self_attn.*", "re:.*shared_experts.*", r"re:.*mlp\.(gate|up|gate_up|down)_proj.*"]
MINIMAX = grouped("minimax_m2", 3072, 62, 48, 8, 1536, 200064, head_dim=128, num_local_experts=256)
MINIMAX |= {"num_experts_per_tok": 8}
BLOCK_FP8 = {"quant_method": "fp8", "weight_block_size": [128, 128]}
AWQ = {"quant_method": "awq", "bits": 4, "group_size": 128}


def quantized(keys, settings=None, **others):
    return keys | {"quantization_config": (settings or {}) | others}


def group(bits, kind, *targets, activations=None, **weights):
    """One of compressed-tensors' `config_groups`."""
    return {
        "targets": list(targets or ["Linear"]),
        "weights": {"num_bits": bits, "type": kind, **weights},
        "input_activations": activations,
    }
