"""What a GPU's data sheet means for a given precision."""

from sizing.engine.catalog.parts import Gpu
from sizing.engine.prediction.constants import MemoryConstants
from sizing.engine.values import Precision

GB_PER_GIB = 2**30 / 1e9
_REFERENCE_TFLOPS = 1000
_MOST_OF_PEAK = 0.95


def capacity_gb(gpu: Gpu, constants: MemoryConstants) -> float:
    """The memory that software sees, in decimal GB. Labels mix GB and GiB."""
    return (gpu.visible_memory_gib or gpu.memory_gb * constants.visible_share) * GB_PER_GIB


def runs_int8_activations(gpu: Gpu) -> bool:
    """vLLM has no W8A8 integer kernels for NVIDIA's cards from Blackwell on, which are those with FP4."""
    return not (gpu.fp4_tflops and gpu.software_stack == "cuda")


def arithmetic(gpu: Gpu, precision: Precision) -> tuple[Precision, float]:
    """The precision that the card computes in, and its dense peak there in TFLOPS.

    Weights in a format that the card has no hardware for are unpacked to 16 bits, as INT4 always
    is: they save memory and bandwidth, but no arithmetic. FP32 runs as TF32, at half the rate.
    """
    if precision == "fp4" and gpu.fp4_tflops:
        return "fp4", gpu.fp4_tflops
    if gpu.fp8_tflops and (precision == "fp8" or (precision == "int8" and runs_int8_activations(gpu))):
        return "fp8", gpu.fp8_tflops
    return "bf16", gpu.bf16_tflops / (2 if precision == "fp32" else 1)


def reached_share(gpu: Gpu, share: float, exponent: float) -> float:
    """The share of its peak that this card reaches, given that of a 1,000-TFLOPS one.

    Peaks have outgrown power and memory, so slower cards come closer to theirs.
    """
    scaled: float = share * (gpu.bf16_tflops / _REFERENCE_TFLOPS) ** -exponent
    return min(_MOST_OF_PEAK, scaled)
