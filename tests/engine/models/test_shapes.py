import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.layout import usable_widths
from sizing.starter import starter_catalog

MODELS = starter_catalog().models


@pytest.mark.parametrize(
    ("params_b", "layers", "hidden_size"), [(8, 32, 4096), (70, 80, 8192), (405, 126, 16384)]
)
def test_typical_shapes_are_those_of_llama_3(params_b, layers, hidden_size):
    model = typical_model(params_b)
    assert (model.layers, model.hidden_size, model.kv_heads) == (layers, hidden_size, 8)
    assert usable_widths(model) == (1, 2, 4, 8)


@given(st.floats(0.001, 100_000), st.floats(0, 1))
def test_any_size_has_a_typical_shape_that_weighs_two_bytes_a_parameter(params_b, active_share):
    model = typical_model(params_b, max(0.001, params_b * active_share))
    assert weigh(model, "bf16").total_gb == pytest.approx(2 * params_b)


@pytest.mark.parametrize(
    ("slug", "checkpoint_gib"),
    [
        ("llama-3.1-8b", 14.96),
        ("gemma-3-27b", 51.10),
        ("minimax-m2.7", 214.34),
        ("mistral-large-3-675b", 634.70),
    ],
)
def test_starter_models_weigh_what_their_checkpoints_do(slug, checkpoint_gib):
    model = MODELS[slug]
    assert weigh(model, model.native_precision).total_gb * 1e9 / 2**30 == pytest.approx(
        checkpoint_gib, rel=0.01
    )


def test_a_model_entered_without_kinds_of_layer_caches_on_all_of_them():
    model = AiModel(**MODELS["llama-3.1-70b"].model_dump() | {"full_attention_layers": 0})
    assert cache_on_gpu(model, "bf16").kv_bytes(1) == 327_680


@pytest.mark.parametrize(
    "fault",
    [
        {"active_params_b": 9.0},
        {"params_b": float("nan")},
        {"kv_heads": 64},
        {"layers": True},
        {"sliding_layers": 4},
        {"experts": 8},
        {"name": "a\0b"},
    ],
)
def test_an_impossible_model_is_refused(fault):
    with pytest.raises(ValidationError):
        AiModel(**MODELS["llama-3.1-8b"].model_dump() | fault)
