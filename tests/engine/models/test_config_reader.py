"""Each config gives only the keys that set a published model's size. The expected figures are the
parameters that transformers counts for that model, or those on its model card."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.weights import weigh
from tests.engine.models.configs import (
    BERT,
    COMPRESSED,
    DEEPSEEK,
    FALCON,
    GEMMA2,
    GEMMA3,
    GEMMA4,
    GPT2,
    GPT_OSS,
    LINEAR,
    LLAMA,
    MAMBA_HYBRID,
    MISTRAL,
    MIXTRAL,
    QWEN2,
    QWEN3,
    SCOUT,
    config,
    grouped,
)

MIMO = grouped("mimo_v2_flash", 4096, 48, 64, 4, 16384, 152576, head_dim=192, v_head_dim=128)
MIMO |= {"sliding_window": 128, "hybrid_layer_pattern": [0, 1, 1, 1, 1] + [0, 1, 1, 1, 1, 1] * 7 + [0]}
LONGCAT = {"model_type": "longcat_flash", "hidden_size": 6144, "num_layers": 28}
E4B = grouped("gemma4_text", 2560, 42, 8, 2, 10240, 262144, num_kv_shared_layers=18)
E2B = grouped("gemma4_text", 1536, 35, 8, 1, 6144, 262144, num_kv_shared_layers=20, use_double_wide_mlp=True)
E2B |= {"layer_types": (["sliding_attention"] * 4 + ["full_attention"]) * 7}
LFM2 = config("lfm2", 2048, 16, 32, 65536, conv_dim=2048, block_ff_dim=12288)
LFM2 |= {"full_attn_idxs": [2, 5, 8, 10, 12, 14]}
XGLM = {"model_type": "xglm", "d_model": 1024, "num_layers": 24, "attention_heads": 16, "ffn_dim": 4096}
# Llama 3.3 Nemotron Super 49B: whether a layer attends, its `ffn_mult`, and how many layers are so.
SEARCHED_BLOCKS = [
    (1, 2.625, 1),
    (1, 5.25, 48),
    (0, 2.625, 5),
    (0, 3.28125, 1),
    (0, 1.3125, 10),
    (0, 5.25, 1),
    (0, 1.0, 8),
    (0, 0.5, 6),
]
SEARCHED = config("nemotron-nas", 8192, 80, 64, 128256, intermediate_size=None)
SEARCHED["block_configs"] = [
    {"attention": {"n_heads_in_group": 8} if attends else {"no_op": True}, "ffn": {"ffn_mult": multiple}}
    for attends, multiple, layers in SEARCHED_BLOCKS
    for _ in range(layers)
]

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


@pytest.mark.parametrize(
    ("keys", "params_b"),
    [
        pytest.param(SEARCHED, 49.867, id="a width for each layer"),
        pytest.param(LONGCAT, 560.665, id="two blocks a layer"),
        pytest.param(E2B, 4.6286, id="per-layer embeddings and doubled widths"),
        pytest.param(LFM2, 1.1703, id="a width that is built narrower"),
        pytest.param(XGLM, 0.5645, id="a family's own names"),
        pytest.param(LLAMA | {"architectures": ["LlamaBidirectionalModel"]}, 7.5049, id="no output matrix"),
        pytest.param(
            {"model_type": "mamba2", "hidden_size": 768, "num_hidden_layers": 24, "num_heads": 24}
            | {"n_groups": 1, "vocab_size": 50288},
            0.1676,
            id="untied by default",
        ),
    ],
)
def test_counts_the_parameters_of_unusual_layouts(keys, params_b):
    model = model_from_config(keys)
    assert model.params_b == pytest.approx(params_b, rel=0.003)
    assert not model.unverified


@pytest.mark.parametrize(
    ("keys", "tokens", "values"),
    [
        pytest.param(MIMO, 1000, 9 * 4 * 320 * 1000 + 39 * 8 * 320 * 128, id="narrow values, doubled heads"),
        pytest.param(SEARCHED, 1, 49 * 2 * 8 * 128, id="layers without attention"),
        pytest.param(LONGCAT, 1, 56 * 576, id="two latents a layer"),
        pytest.param(E4B, 1000, 4 * 2 * 2 * 512 * 1000 + 20 * 2 * 2 * 256 * 512, id="shared caches"),
        pytest.param(LLAMA | {"num_key_value_heads": [8, 4] * 16}, 1, 32 * 2 * 6 * 128, id="heads by layer"),
        pytest.param(
            config("dots3_note_text", 5120, 46, 128, 152064),
            1000,
            13 * (576 + 128) * 1000 + 33 * 1088 * 512,
            id="an index on some layers, a wider latent on the others",
        ),
    ],
)
def test_sums_the_cache_layer_by_layer(keys, tokens, values):
    assert cache_on_gpu(model_from_config(keys), "fp8").kv_bytes(tokens) == values


def test_lookup_tables_load_but_are_not_active():
    tables = {"model_type": "longcat_flash_ngram", "ngram_vocab_size_ratio": 78}
    plain, model = model_from_config(LONGCAT), model_from_config(LONGCAT | tables)
    assert model.params_b - plain.params_b == pytest.approx(78 * 131072 * 6144 / 1e9)
    assert model.active_params_b == plain.active_params_b
    assert weigh(model, "bf16").total_gb == pytest.approx(2 * model.params_b)


def without(keys, *names):
    return {name: value for name, value in keys.items() if name not in names}


RESAVED_GEMMA4 = without(GEMMA4, "num_global_key_value_heads") | {
    "per_layer_config": {f"{n:02}": {"head_dim": 512, "num_key_value_heads": 2} for n in range(5, 30, 6)}
}
RATES = {"sliding_attention": 0, "compressed_sparse_attention": 4, "heavily_compressed_attention": 128}
RESAVED_COMPRESSED = without(COMPRESSED, "compress_ratios") | {
    "compress_rates": without(RATES, "sliding_attention"),
    "layer_types": [next(k for k in RATES if RATES[k] == ratio) for ratio in COMPRESSED["compress_ratios"]],
}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (GEMMA4, RESAVED_GEMMA4),
        (COMPRESSED, RESAVED_COMPRESSED),
        (MISTRAL, without(MISTRAL, "num_key_value_heads", "sliding_window")),
        (QWEN3, without(QWEN3, "head_dim")),
        (GPT_OSS, without(GPT_OSS, "head_dim", "layer_types")),
        (DEEPSEEK, without(DEEPSEEK, "qk_rope_head_dim", "first_k_dense_replace")),
    ],
)
def test_a_config_reads_the_same_when_saved_again_or_left_to_its_defaults(first, second):
    assert model_from_config(first) == model_from_config(second)


def test_null_switches_a_default_off():
    assert model_from_config(MISTRAL | {"sliding_window": None}).sliding_layers == 0


@pytest.mark.parametrize(
    ("built_as", "writes"),
    [
        ("MistralModel", False),
        ("Qwen3ForSequenceClassification", False),
        ("Qwen2ForRewardModel", False),
        ("MistralForCausalLM", True),
        ("GPT2LMHeadModel", True),
        ("ChatGLMModel", True),
    ],
)
def test_a_decoder_that_embeds_or_scores_writes_no_tokens(built_as, writes):
    assert model_from_config(MISTRAL | {"architectures": [built_as]}).is_encoder is not writes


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
        ({"num_memory_experts": 12}, "num_memory_experts"),
        ({"model_type": "hrm_text"}, "parts that we can't count"),
        ({"_name_or_path": "nvidia/Llama-NVFP4"}, "hf_quant_config.json"),
        ({"layer_types": ["hyena"] * 32}, "hyena"),
        ({"quantization_config": {"quant_method": "squeeze"}}, "squeeze"),
        ({"head_dim": [128, 64] * 16}, "differs between layers"),
    ],
)
def test_what_is_not_understood_is_said(extra, said):
    assert said in model_from_config(LLAMA | extra).unverified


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
        ({"model_type": "wav2vec2", "hidden_size": 768, "conv_dim": [512] * 7}, "speech model"),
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
CONFIGS = [case[0] for case in KNOWN.values()] + [
    MIMO,
    SEARCHED,
    E2B,
    LFM2,
    RESAVED_GEMMA4,
    RESAVED_COMPRESSED,
]


@given(st.sampled_from(CONFIGS), st.data())
def test_a_damaged_config_is_read_or_refused_and_nothing_else(keys, data):
    damage = data.draw(st.dictionaries(st.sampled_from(sorted(keys)), JUNK, max_size=3))
    try:
        model = model_from_config(keys | damage)
    except ConfigError:
        return
    assert 0 < model.active_params_b <= model.params_b


def test_a_key_that_a_saved_list_repeats_is_no_doubt():
    assert not model_from_config(SCOUT | {"moe_layers": [1, 3], "interleave_moe_layer_step": 2}).unverified


@pytest.mark.parametrize(
    ("sharing", "indexers"),
    [
        ({}, 8),
        ({"index_topk_freq": 4, "index_skip_topk_offset": 3}, 4),
        ({"index_topk_pattern": "FS" * 4}, 4),
    ],
)
def test_only_layers_with_their_own_indexer_cache_an_index(sharing, indexers):
    keys = DEEPSEEK | {"model_type": "glm_moe_dsa", "num_hidden_layers": 8, "index_head_dim": 128}
    assert model_from_config(keys | sharing).extra_cache_values == 128 * indexers
