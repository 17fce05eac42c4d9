"""One config, read by us and built by transformers."""

from dataclasses import dataclass
from typing import ClassVar

from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from tools.architectures.samples import Sample

TOLERANCE = 0.02
_LENGTHS = (8192, 131_072)  # tokens: most windows count at the first, and none at the second


@dataclass(frozen=True)
class Outcome:
    SILENTLY_WRONG: ClassVar[str] = "silently wrong"

    sample: Sample
    refusal: str = ""
    parameter_error: float = 0
    cache_error: float | None = None  # None where transformers could not run the model
    is_marked: bool = False

    @property
    def is_close(self) -> bool:
        return (
            self.cache_error is not None
            and max(abs(self.parameter_error), abs(self.cache_error)) <= TOLERANCE
        )

    @property
    def is_silently_wrong(self) -> bool:
        return not (self.is_close or self.is_marked or self.refusal)

    @property
    def verdict(self) -> str:
        if self.refusal:
            return "refused, with the cause"
        if self.is_close:
            return f"within {TOLERANCE:.0%}"
        return "further off, and marked unverified" if self.is_marked else self.SILENTLY_WRONG

    @property
    def errors(self) -> str:
        cache = "not measured" if self.cache_error is None else f"{self.cache_error:+.1%}"
        return f"parameters {self.parameter_error:+.1%}, cache {cache}"


def compare(sample: Sample) -> Outcome:
    try:
        model = model_from_config(sample.config)
    except ConfigError as error:
        return Outcome(sample, refusal=str(error))
    cache_error = None
    if sample.cache is not None:
        # A language model without its output matrix is read as an embedder. Its layers cache all the same.
        cache = cache_on_gpu(
            model.model_copy(update={"is_encoder": model.is_encoder and not sample.cache}), "fp8"
        )
        errors = [_error(cache.kv_bytes(tokens), sample.cache_values(tokens)) for tokens in _LENGTHS]
        cache_error = max(errors, key=abs)
    return Outcome(
        sample, "", _error(model.params_b * 1e9, sample.parameters), cache_error, bool(model.unverified)
    )


def _error(ours: float, theirs: float) -> float:
    return (ours - theirs) / (theirs or 1)
