"""Expected sizes are those of published checkpoints, less their draft layers, or are worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.files import read_model
from sizing.engine.models.weights import weigh
from tests.engine.models.configs import (
    AWQ,
    BLOCK_FP8,
    COMPRESSED,
    DEEPSEEK,
    GEMMA4,
    KIMI,
    KIMI_IGNORES,
    LLAMA,
    MAMBA_HYBRID,
    MIXTRAL,
    QWEN3,
    QWEN3_5,
    QWEN3_5_MOE,
    group,
    grouped,
    quantized,
)

LLAMA_70B = grouped("llama", 8192, 80, 64, 8, 28672, 128256)
NVFP4 = {"quant_method": "modelopt", "quant_algo": "NVFP4"}
MLX = {"bits": 4, "group_size": 64}
OVERLAPPING = {
    "narrow": group(
        8,
        "float",
        r"re:.*self_attn\.(q|k|v|o)_proj$",
        r"re:.*linear_attn\.(in_proj_qkv|in_proj_z|out_proj)$",
        "re:.*lm_head",
        r"re:.*layers\.(5[6-9]|6[0-3])\.mlp\.(gate|up|down)_proj$",
    ),
    "wide": group(4, "float", r"re:.*mlp\.(gate|up|down)_proj$", group_size=16),
}
PUBLISHED = {
    "AWQ": (quantized(QWEN3, AWQ), "int4", 19.33),
    "GPTQ's dynamic map": (
        quantized(
            QWEN3_5_MOE, AWQ, quant_method="gptq", dynamic={"-:.*attn.*": {}, "-:.*shared_expert.*": {}}
        ),
        "int4",
        22.52,
    ),
    "regular expressions": (
        quantized(KIMI, config_groups={"g": group(4, "int", group_size=32)}, ignore=KIMI_IGNORES),
        "int4",
        594.3,
    ),
    "overlapping groups": (quantized(QWEN3_5, config_groups=OVERLAPPING), "fp4", 22.57),
    "the same in the other order": (
        quantized(QWEN3_5, config_groups=dict(reversed(OVERLAPPING.items()))),
        "fp4",
        22.57,
    ),
    "MLX": (LLAMA_70B | {"quantization": MLX}, "int4", 39.69),
    "MLX with a tower": (quantized(QWEN3_5, MLX, bits=8), "int8", 29.50),
    "MLX's MXFP4": (quantized(MAMBA_HYBRID, bits=4, group_size=32, mode="mxfp4"), "fp4", 16.79),
}


def weights(*files):
    model = read_model(*files)
    return weigh(model, model.native_precision)


@pytest.mark.parametrize(("keys", "precision", "gb"), PUBLISHED.values(), ids=PUBLISHED)
def test_a_checkpoint_weighs_what_its_files_do(keys, precision, gb):
    model = read_model(keys)
    assert (model.native_precision, model.unverified) == (precision, "")
    assert weights(keys).total_gb == pytest.approx(gb, rel=0.005)


@pytest.mark.parametrize(
    ("settings", "precision", "dense_bits"),
    [
        ({"quant_method": "fp8", "modules_to_not_convert": ["model.layers.0.self_attn.q_norm"]}, "fp8", 8),
        ({"quant_method": "mxfp4", "modules_to_not_convert": ["model.layers.*.self_attn"]}, "fp4", 16),
        (NVFP4, "fp4", 4.5),
        ({"quant_algo": "MXFP8"}, "fp8", 8.25),
        ({"config_groups": {"g": group(8, "int")}}, "int8", 8),
        ({"quant_method": "bitsandbytes", "load_in_4bit": True}, "int4", 4.5),
        ({"quant_method": "quark", "global_quant_config": {"weight": {"dtype": "fp4"}}}, "fp4", 4.25),
        (AWQ | {"dynamic": {"+:.*attn.*": {"bits": 8}}}, "int4", 8 + 24 / 128),
        ({"quant_algo": None, "kv_cache_quant_algo": "FP8"}, "bf16", 16),
    ],
)
def test_reads_each_tools_words(settings, precision, dense_bits):
    keys = quantized(MIXTRAL, settings)
    assert read_model(keys).native_precision == precision
    assert weights(keys).dense_bits == pytest.approx(dense_bits, abs=0.02)


ONE_BLOCK_GB = 3 * 4096 * 14336 / 1e9  # more at 16 bits than at 8


@pytest.mark.parametrize(
    ("rules", "blocks"),
    [
        (["model.layers.1.mlp"], 1),
        (["model.layers.1.mlp*"], 1),
        (["model.layers.1*.mlp"], 11),
        (["model.layers.1.mlp.gate"], 0),
        (["down_proj"], 32 / 3),
        (["*.mlp.*"], 32),
        ([r"re:model\.layers\.[01]\.mlp"], 2),
        ([r"re:model\.layers\.(?!0\.)\d+\.mlp"], 31),
        (["re:mlp"], 0),
        (["model.vision_tower.layers.1.mlp", "mtp.layers.0*", "model.layers.32.mlp"], 0),
    ],
)
def test_what_a_rule_names_stays_at_16_bits(rules, blocks):
    extra_gb = weights(quantized(LLAMA, BLOCK_FP8, ignore=rules)).total_gb
    extra_gb -= weights(quantized(LLAMA, BLOCK_FP8)).total_gb
    assert extra_gb == pytest.approx(blocks * ONE_BLOCK_GB, abs=0.002)


def test_a_glob_for_the_dense_block_leaves_the_experts_beside_it_quantised():
    model = read_model(quantized(GEMMA4, NVFP4, ignore=["*.mlp*", "*.self_attn*"]))
    assert (model.native_dense_bits, model.native_expert_bits) == (16, 4.5)


def test_a_second_quantisation_leaves_ignored_modules_in_fp8():
    settings = BLOCK_FP8 | {"ignore": ["*.attn.*", "*.ffn.shared_experts.*", "head"]}
    settings |= {"quantized_layers": {"layers.*.ffn.experts": {"quant_algo": "NVFP4"}}}
    model = read_model(quantized(COMPRESSED | {"expert_dtype": "fp4"}, settings))
    assert (model.native_expert_bits, model.native_output_bits) == (4.5, 16)
    assert model.native_dense_bits == pytest.approx(8, abs=0.1)


def test_every_expert_may_be_listed():
    names = (
        f"model.layers.{n}.block_sparse_moe.experts.{e}.w{w}"
        for n in range(32)
        for e in range(8)
        for w in "123"
    )
    model = read_model(quantized(MIXTRAL, quantized_layers={name: {"quant_algo": "NVFP4"} for name in names}))
    assert (model.native_dense_bits, model.native_expert_bits, model.unverified) == (16, 4.5, "")


@pytest.mark.parametrize("rule", ["model.layers.3.sideways.up", "re:(", r"re:(a)\1"])
def test_a_rule_that_cannot_be_placed_is_said(rule):
    assert "could not place" in read_model(quantized(LLAMA, NVFP4, ignore=[rule])).unverified


def test_an_expression_that_would_backtrack_for_ever_is_just_matched():
    assert read_model(quantized(LLAMA, NVFP4, ignore=["re:(.*.*)*(.*)*!"])).native_precision == "fp4"


def test_too_many_patterns_are_refused():
    with pytest.raises(ConfigError, match="more patterns"):
        read_model(quantized(LLAMA, NVFP4, ignore=[f"*{n}*" for n in range(10_000)]))


@pytest.mark.parametrize(
    "beside", [{"quantization": NVFP4}, '{"quantization": {"quant_algo": "NVFP4"}}', NVFP4]
)
def test_the_file_beside_the_config_counts_as_part_of_it(beside):
    assert read_model(DEEPSEEK, beside) == read_model(quantized(DEEPSEEK, NVFP4))


DRAFTED = DEEPSEEK | {"num_nextn_predict_layers": 1}


@pytest.mark.parametrize(
    ("keys", "files_gb", "precision", "gb", "said"),
    [
        pytest.param(quantized(DRAFTED, BLOCK_FP8), 688.6, "fp8", 673, "", id="less its draft layer"),
        pytest.param(quantized(LLAMA, AWQ), 5.8, "int4", 5.8, "", id="a little more"),
        pytest.param(DRAFTED, 413, "fp4", 413, "The files' size was used", id="settings not given"),
        pytest.param(LLAMA, 32.12, "bf16", 16.06, "", id="FP32 files"),
        pytest.param(
            quantized(DRAFTED, BLOCK_FP8), 1369, "fp8", 673, "before quantising", id="a stale index"
        ),
    ],
)
def test_the_index_gives_the_true_size(keys, files_gb, precision, gb, said):
    files = keys, None, round(files_gb * 1e9)
    model = read_model(*files)
    assert weights(*files).total_gb == pytest.approx(gb, rel=0.002)
    assert model.native_precision == precision
    assert said in model.unverified if said else not model.unverified


@pytest.mark.parametrize(
    ("files", "file", "cause"),
    [
        ((LLAMA, None, 1000), "total_size", "same folder"),
        ((LLAMA, {"eos_token_id": 2}), "quant_config", "names no format"),
        ((LLAMA, "{"), "quant_config", "not valid JSON"),
    ],
)
def test_a_wrong_side_file_is_named(files, file, cause):
    with pytest.raises(ConfigError, match=cause) as refusal:
        read_model(*files)
    assert refusal.value.file == file


WORDS = st.sampled_from(
    [
        "bits",
        "group_size",
        "quant_method",
        "quant_algo",
        "ignore",
        "targets",
        "weights",
        "num_bits",
        "type",
        "config_groups",
        "dynamic",
        "mode",
        "quantized_layers",
        "weight_block_size",
        "global_quant_config",
        "weight",
        "dtype",
        "extra_config",
        "lm_head",
        "fp8",
        "NVFP4",
        "Linear",
        "re:.*",
        "re:[",
        "*",
        "[",
        "-:(",
        "model.layers.0.mlp",
        "é",
        "�",
    ]
)
SETTINGS = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 200) | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@given(
    st.sampled_from([{}, AWQ, BLOCK_FP8, MLX, {"config_groups": OVERLAPPING}]),
    st.dictionaries(WORDS, SETTINGS, max_size=3),
    st.none() | st.integers(1, 10**10),
)
def test_damaged_settings_are_read_or_refused_and_nothing_else(settings, damage, total_size):
    try:
        found = weights(quantized(MIXTRAL | {"num_hidden_layers": 2}, settings | damage), None, total_size)
    except ConfigError:
        return
    assert found.total_gb > 0
