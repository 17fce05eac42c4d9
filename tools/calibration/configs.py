"""Checks the config reader against models whose parameters and cache are known."""

from pathlib import Path

from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.config.text import parse_config
from tools.calibration.tables import MeasurementError, ModelRow, read_rows

TOLERANCE_PERCENT = 1


def config_errors_percent(folder: Path) -> dict[str, tuple[float, float]]:
    """For each row of models.csv that names a config: the error in parameters, and in KV bytes."""
    errors = {}
    for row in read_rows(folder / "models.csv", ModelRow):
        if not row.config:
            continue
        try:
            model = model_from_config(parse_config((folder / row.config).read_bytes()))
        except (OSError, ConfigError) as error:
            raise MeasurementError(f"{row.config}: {error}") from None
        cache = cache_on_gpu(model, "fp16")
        errors[row.slug] = (
            _error_percent(model.params_b, row.params_b),
            max(
                _error_percent(cache.kv_bytes(8192), row.kv_bytes_at_8192_tokens_fp16),
                _error_percent(cache.kv_bytes(row.kv_long_tokens), row.kv_bytes_at_max_or_131072_fp16),
            ),
        )
    return errors


def _error_percent(found: float, known: float) -> float:
    return 100 * abs(found - known) / (known or 1)
