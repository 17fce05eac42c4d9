"""The safetensors index, and the shortening of long configs."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.files import read_model, read_total_size
from sizing.engine.models.config.shortening import shorten
from tests.engine.models.configs import AWQ, DEEPSEEK, LLAMA

SIZE = {"metadata": {"total_parameters": 8030261248, "total_size": 16060522496}}
TENSORS = {"weight_map": {f"model.layers.{n}.weight": "model-00001.safetensors" for n in range(5000)}}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("index", [SIZE, SIZE | TENSORS, TENSORS | SIZE], ids=["short", "first", "last"])
def test_an_index_gives_its_size_however_it_is_saved(index, encoding):
    text = json.dumps(index, indent=2).replace("\n", "\r\n")
    assert read_total_size(text.encode(encoding)) == 16060522496


@pytest.mark.parametrize("written", ["16060522496.0", '"16060522496"', "1.6060522496e10"])
def test_a_size_may_be_a_float_or_text(written):
    assert read_total_size(f'{{"metadata": {{"total_size": {written}}}}}'.encode()) == 16060522496


@pytest.mark.parametrize("written", ["0}", "-1}", "null}", "1e99}", '"16,060,522,496"}', "1606"])
def test_a_size_that_is_blank_damaged_or_cut_short_is_refused(written):
    with pytest.raises(ConfigError, match="gives no “total_size”"):
        read_total_size(f'{{"metadata": {{"total_size": {written}'.encode())


@given(st.binary(max_size=20), st.integers(0, 80), st.integers(0, 10))
def test_a_damaged_index_is_read_or_refused_and_nothing_else(damage, place, cut):
    raw = json.dumps(SIZE).encode()
    with suppress(ConfigError):
        assert 1 <= read_total_size(raw[:place] + damage + raw[place + cut :]) <= 10**15


def leaving(experts, layers=range(3, 13)):
    names = [f"model.layers.{layer}.mlp.experts.{expert}" for layer in layers for expert in experts]
    return DEEPSEEK | {"quantization_config": AWQ | {"modules_to_not_convert": names}}


def test_a_few_experts_do_not_stand_for_their_layer():
    none, one, half, every = (read_model(leaving(range(count))) for count in (0, 1, 100, 256))
    assert one == none
    assert "Experts of one layer differ" in half.unverified
    assert every.native_expert_bits == pytest.approx((10 * 16 + 48 * 4.156) / 58, abs=0.001)


@pytest.mark.parametrize(
    "config",
    [
        leaving(range(256)),
        leaving(range(256), layers=range(3, 100)),
        LLAMA | {"id2label": {str(n): f"LABEL_{n}" for n in range(20_000)}},
        LLAMA | {"notes": "x" * 10**6, "suppress_tokens": list(range(20_000))},
    ],
)
def test_a_long_config_is_shortened_and_reads_the_same(config):
    short, _ = shorten(config, {})
    assert len(json.dumps(short)) < 20_000
    assert read_model(short) == read_model(config)


def test_a_config_that_would_read_differently_is_kept_whole():
    names = [f"vision.{n}" for n in range(3000)] + ["h.7"]
    config = LLAMA | {"quantization_config": AWQ | {"modules_to_not_convert": names}}
    assert shorten(config, {}) == (config, {})
