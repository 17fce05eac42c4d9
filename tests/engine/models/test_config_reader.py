"""Each config gives only the keys that set a published model's size. The expected figures are the
parameters that transformers counts for that model, or those on its model card."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.weights import weigh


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
MAMBA_HYBRID |= {"n_routed_experts": 128, "num_experts_per_tok": 6}
FALCON = config("falcon", 4544, 32, 71, 65024, multi_query=True)
GPT2 = {"model_type": "gpt2", "n_embd": 768, "n_layer": 12, "n_head": 12, "n_positions": 1024}
GPT2 |= {"vocab_size": 50257}
BERT = config("bert", 768, 12, 12, 30522, intermediate_size=3072, hidden_act="gelu", type_vocab_size=2)
BERT |= {"max_position_embeddings": 512}

# config, parameters (billions), active parameters, 16-bit KV bytes at 8,192 tokens
KNOWN = {
    "GQA": (LLAMA, 8.0303, 8.03, 1_073_741_824),
    "stated head width": (QWEN3, 32.7621, 32.762, 2_147_483_648),
    "MQA": (FALCON, 6.9217, 6.922, 67_108_864),
    "MHA under older names": (GPT2, 0.1244, 0.1244, 301_989_888),
    "window switched off": (QWEN2, 7.6156, 7.616, 469_762_048),
    "every layer slides": (MISTRAL, 7.2417, 7.242, 536_870_912),
    "alternating windows by default": (GEMMA2, 9.2417, 9.242, 2_113_929_216),
    "nested, with a vision tower": (GEMMA3, 27.4324, 27.009, 1_107_296_256),
    "listed windows": (GPT_OSS, 20.9148, 4.187, 204_472_320),
    "mixture": (MIXTRAL, 46.7028, 12.88, 1_073_741_824),
    "chunks and a shared expert": (SCOUT, 107.77, 17.173, 1_610_612_736),
    "MLA": (DEEPSEEK, 671.0264, 37.552, 575_668_224),
    "compressed attention": (COMPRESSED, 284.3322, 13.8, 61_997_056),
    "linear hybrid": (LINEAR, 26.896, 26.896, 536_870_912),
    "Mamba hybrid": (MAMBA_HYBRID, 31.5779, 3.58, 50_331_648),
    "encoder": (BERT, 0.1095, 0.1095, 0),
}


@pytest.mark.parametrize(("keys", "params_b", "active_b", "kv_bytes"), KNOWN.values(), ids=KNOWN)
def test_counts_parameters_and_cache(keys, params_b, active_b, kv_bytes):
    model = model_from_config(keys)
    assert model.params_b == pytest.approx(params_b, rel=0.003)
    assert model.active_params_b == pytest.approx(active_b, rel=0.003)
    assert cache_on_gpu(model, "bf16").kv_bytes(8192) == kv_bytes
    assert bool(model.unverified) == (keys is COMPRESSED)


def test_chunked_layers_stop_growing_at_their_chunk():
    assert cache_on_gpu(model_from_config(SCOUT), "bf16").kv_bytes(131_072) == 7_650_410_496


@pytest.mark.parametrize(("keys", "state_bytes"), [(LINEAR, 156_893_184), (MAMBA_HYBRID, 49_930_240)])
def test_recurrent_layers_keep_a_fixed_state(keys, state_bytes):
    assert model_from_config(keys).state_mb * 1e6 == pytest.approx(state_bytes)


@pytest.mark.parametrize("keys", [LLAMA, DEEPSEEK, LINEAR, MAMBA_HYBRID, GPT_OSS, SCOUT])
def test_a_sibling_under_a_new_name_has_the_same_size_and_says_it_is_new(keys):
    sibling = model_from_config({**keys, "model_type": "tomorrow"})
    assert sibling.params_b == model_from_config(keys).params_b
    assert "“tomorrow” is new" in sibling.unverified


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ({"num_kv_shared_layers": 12}, "num_kv_shared_layers"),
        ({"layer_types": ["hyena"] * 32}, "hyena"),
        ({"quantization_config": {"quant_method": "squeeze"}}, "squeeze"),
        ({"num_key_value_heads": [8, 4] * 16}, "differs between layers"),
    ],
)
def test_what_is_not_understood_is_said(extra, said):
    assert said in model_from_config(LLAMA | extra).unverified


def test_an_awq_checkpoint_weighs_what_its_files_do():
    quantization = {"quant_method": "awq", "bits": 4, "group_size": 128}
    model = model_from_config(QWEN3 | {"quantization_config": quantization})
    assert model.native_precision == "int4"
    assert weigh(model, "int4").total_gb * 1e9 / 2**30 == pytest.approx(18.0, abs=0.05)


@pytest.mark.parametrize(
    ("quantization", "precision", "dense_bits"),
    [
        ({"quant_method": "fp8", "modules_to_not_convert": ["model.layers.0.self_attn.q_norm"]}, "fp8", 8),
        ({"quant_method": "mxfp4", "modules_to_not_convert": ["model.layers.*.self_attn"]}, "fp4", 16),
        ({"quant_method": "modelopt", "quant_algo": "NVFP4"}, "fp4", 4.5),
        ({"config_groups": {"g": {"weights": {"num_bits": 8, "type": "int"}}}}, "int8", 8),
        ({"quant_method": "bitsandbytes", "load_in_4bit": True}, "int4", 4.5),
    ],
)
def test_reads_what_was_quantised(quantization, precision, dense_bits):
    model = model_from_config(MIXTRAL | {"quantization_config": quantization})
    assert model.native_precision == precision
    assert model.native_dense_bits == pytest.approx(dense_bits, abs=0.02)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"tokenizer_class": "LlamaTokenizer", "model_max_length": 4096}, "tokenizer config"),
        ({"peft_type": "LORA", "r": 8, "base_model_name_or_path": "a/b"}, "adapter config"),
        ({"eos_token_id": 2, "temperature": 0.6}, "generation config"),
        ({"weight_map": {}}, "index of weight files"),
        ({"_diffusers_version": "0.30", "num_layers": 19}, "diffusion model"),
        ({"model_type": "vit", "hidden_size": 768, "patch_size": 16}, "image model"),
        ({"model_type": "t5", "d_model": 512, "is_encoder_decoder": True}, "encoder-decoder"),
        ({}, "does not look like"),
        (LLAMA | {"num_hidden_layers": None}, "num_hidden_layers"),
        (LLAMA | {"hidden_size": "4096"}, "“hidden_size” must be a whole number"),
        (LLAMA | {"hidden_size": True}, "“hidden_size” must be a whole number"),
        (LLAMA | {"hidden_size": float("nan")}, "“hidden_size” must be a whole number"),
        (LLAMA | {"num_attention_heads": 0}, "at least 1"),
        (LLAMA | {"num_key_value_heads": 64}, "more KV heads"),
        (LLAMA | {"num_hidden_layers": 10**9}, "the most that can be sized"),
        (LLAMA | {"hidden_size": 10**9}, "no real model"),
        (LLAMA | {"layer_types": ["full_attention"]}, "lists the kinds of only 1"),
        (MIXTRAL | {"num_experts_per_tok": 9}, "has only 8"),
    ],
)
def test_refuses_with_the_cause(keys, cause):
    with pytest.raises(ConfigError, match=cause):
        model_from_config(keys)


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 10**12) | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)
CONFIGS = [case[0] for case in KNOWN.values()]


@given(st.sampled_from(CONFIGS), st.data())
def test_a_damaged_config_is_read_or_refused_and_nothing_else(keys, data):
    damage = data.draw(st.dictionaries(st.sampled_from(sorted(keys)), JUNK, max_size=3))
    try:
        model = model_from_config(keys | damage)
    except ConfigError:
        return
    assert 0 < model.active_params_b <= model.params_b
