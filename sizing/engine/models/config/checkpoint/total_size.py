"""Corrects a model's weights by the size that its safetensors index records."""

from typing import Any

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.modules import Module
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import STORED_BITS, weigh

_DRAFT_KEYS = ("num_nextn_predict_layers", "mtp_num_hidden_layers", "num_mtp_modules", "num_mtp_layers")
_CLOSE = 0.05
# Bits a weight beyond which no format goes.
_FEWEST_BITS, _MOST_BITS = 1.2, 40


def draft_params(keys: Keys, last_layer: list[Module], embedding_params: float) -> float:
    """The most that draft layers hold: each is like the last layer, and may copy the embeddings."""
    return keys.count(*_DRAFT_KEYS) * (sum(module.params for module in last_layer) + embedding_params)


def sized_by_index(keys: Keys, model: AiModel, total_size: int, draft: float) -> dict[str, Any]:
    """The fields that make the model weigh what its files do, less the draft layers, which don't load."""
    weights, files_gb = weigh(model, model.native_precision), total_size / 1e9
    plain = STORED_BITS[model.native_precision] >= 16
    if not _FEWEST_BITS <= 8 * files_gb / model.params_b <= _MOST_BITS:
        raise ConfigError(
            f"The index gives {files_gb:,.1f} GB, which can't be a model of {model.params_b:,.1f} billion "
            "parameters. Check that both files are from the same folder.",
            "total_size",
        )
    if plain and _near(files_gb, 4 * model.params_b, 4 * draft / 1e9):
        return {}  # FP32 files, which load at the model's own precision
    if (
        not plain
        and files_gb > 1.5 * weights.total_gb
        and _near(files_gb, 2 * model.params_b, 2 * draft / 1e9)
    ):
        keys.assume("Its index gives the size before quantising, so its config's formats were used instead.")
        return {}

    loaded_gb = files_gb - min(max(0, files_gb - weights.total_gb), 2 * draft / 1e9)
    if not _near(loaded_gb, weights.total_gb):
        keys.assume(
            f"Its files hold {loaded_gb:,.1f} GB of weights where its config describes "
            f"{weights.total_gb:,.1f} GB. The files' size was used."
        )
    layers_gb = weights.dense_gb + weights.experts_gb
    scale = max(0.05, (loaded_gb - weights.total_gb + layers_gb) / layers_gb) if layers_gb else 1
    bits = weights.dense_bits * scale
    precision = model.native_precision
    if plain and bits < 12:  # quantised, with its settings in a file that we were not given
        precision = "fp4" if bits < 6.5 else "fp8"
    return {
        "native_precision": precision,
        "native_dense_bits": round(bits, 4),
        "native_expert_bits": round(
            (model.native_expert_bits or STORED_BITS[model.native_precision]) * scale, 4
        ),
    }


def _near(found_gb: float, expected_gb: float, spare_gb: float = 0) -> bool:
    return expected_gb * (1 - _CLOSE) <= found_gb <= expected_gb * (1 + _CLOSE) + spare_gb
