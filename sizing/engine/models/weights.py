"""What a model's weights really take, part by part."""

from functools import lru_cache

from sizing.engine.common.records import lazy, record
from sizing.engine.models.shape import AiModel
from sizing.engine.values import Precision

# Facts of the formats. FP4 (NVFP4) has an 8-bit scale for 16 weights; INT4 (AWQ, GPTQ) has a
# 16-bit scale and a 4-bit zero for 128.
STORED_BITS: dict[Precision, float] = {
    "fp32": 32,
    "bf16": 16,
    "fp16": 16,
    "fp8": 8,
    "int8": 8,
    "fp4": 4 + 8 / 16,
    "int4": 4 + 20 / 128,
}


@record
class Weights:
    dense_gb: float
    experts_gb: float
    embeddings_gb: float  # the input and output matrices
    tables_gb: float
    vision_gb: float
    output_gb: float  # the part of the embeddings that every decode step reads
    dense_bits: float

    @lazy
    def total_gb(self) -> float:
        return self.dense_gb + self.experts_gb + self.embeddings_gb + self.tables_gb + self.vision_gb


@lru_cache(maxsize=256)
def weigh(model: AiModel, precision: Precision) -> Weights:
    """Quantising leaves embeddings and the vision tower at 16 bits, unless the checkpoint says otherwise."""
    dense_bits = expert_bits = STORED_BITS[precision]
    plain_bits = input_bits = output_bits = max(16, dense_bits)
    if precision == model.native_precision:
        dense_bits = model.native_dense_bits or dense_bits
        expert_bits = model.native_expert_bits or expert_bits
        input_bits = model.native_embedding_bits or plain_bits
        output_bits = model.native_output_bits or plain_bits
    experts_b, embeddings_b = model.expert_params_b, model.embedding_params_b
    others_b = model.vision_params_b + model.lookup_params_b + experts_b + embeddings_b
    input_gb = (embeddings_b - model.output_params_b) * input_bits / 8
    output_gb = model.output_params_b * output_bits / 8
    return Weights(
        dense_gb=max(0.0, model.params_b - others_b) * dense_bits / 8,
        experts_gb=experts_b * expert_bits / 8,
        embeddings_gb=input_gb + output_gb,
        tables_gb=model.lookup_params_b * input_bits / 8,
        vision_gb=model.vision_params_b * plain_bits / 8,
        output_gb=output_gb or input_gb,
        dense_bits=dense_bits,
    )
