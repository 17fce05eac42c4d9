"""One step of synchronous reinforcement learning: generate responses, score, train, hand over the weights.

The same GPUs do each in turn. Part of a step divides among them, and part takes as long on any number.
"""

from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.layout import Layout, usable_widths
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from sizing.engine.prediction.whole_runs import Pace, ReinforcementConstants
from sizing.engine.values import Precision, Software

# Published runs cut responses off at 1.3 to 4 times their mean, and some response nearly always gets there.
_LONGEST_RESPONSE = 2
# A copy of the model is widened until it holds this many responses at once.
_USEFUL_BATCH = 32
_MOST_STAGES = 64


class Rollouts(NamedTuple):
    prompt_tokens: int
    response_tokens: int  # the mean
    sequences: int  # in one step

    @property
    def sequence_tokens(self) -> int:
        return self.prompt_tokens + self.response_tokens

    @property
    def longest_tokens(self) -> int:
        return self.prompt_tokens + _LONGEST_RESPONSE * self.response_tokens

    @property
    def step_tokens(self) -> int:
        return self.sequences * self.sequence_tokens


class Step(NamedTuple):
    tokens: int
    generating_gpu_s: float
    updating_gpu_s: float
    tail_s: float  # the longest response, a token at a time
    refit_s: float
    fewest_gpus: int  # that hold one generating copy
    most_gpus: int  # with a copy for each response

    @property
    def pace(self) -> Pace:
        """For a billion tokens."""
        hours = 1e9 / self.tokens / 3600
        return Pace(
            (self.generating_gpu_s + self.updating_gpu_s) * hours, (self.tail_s + self.refit_s) * hours
        )


def reinforcement_step(
    model: AiModel,
    gpu: Gpu,
    constants: PredictionConstants,
    fit: ReinforcementConstants,
    rollouts: Rollouts,
    precision: Precision,
    software: Software,
    update_token_ms: float,
) -> Step:
    """`update_token_ms` is one GPU's time to score a token and train on it."""
    replica, gpus = _generator(model, gpu, constants, rollouts, precision, software)
    batch = min(replica.fullest_batch, rollouts.sequences)
    alone_ms = replica.token_ms(1)
    token_gpu_ms = gpus * (
        replica.token_ms(batch) / batch + replica.prefill.busy_ms / rollouts.response_tokens
    )
    return Step(
        tokens=rollouts.step_tokens,
        generating_gpu_s=fit.generation_slowdown
        * rollouts.sequences
        * rollouts.response_tokens
        * token_gpu_ms
        / 1e3,
        updating_gpu_s=fit.update_slowdown * rollouts.step_tokens * update_token_ms / 1e3,
        tail_s=fit.tail_slowdown * _LONGEST_RESPONSE * rollouts.response_tokens * alone_ms / 1e3,
        refit_s=fit.refit_s_per_b * model.params_b,
        fewest_gpus=gpus,
        most_gpus=gpus * rollouts.sequences,
    )


def _generator(
    model: AiModel,
    gpu: Gpu,
    constants: PredictionConstants,
    rollouts: Rollouts,
    precision: Precision,
    software: Software,
) -> tuple[Replica, int]:
    """The narrowest useful copy, and its GPUs."""
    widths = usable_widths(model)
    layouts = [(width, 1) for width in widths] + [
        (widths[-1], stages) for stages in range(2, _MOST_STAGES + 1)
    ]
    for width, stages in layouts:
        lengths = rollouts.prompt_tokens, rollouts.response_tokens
        setup = Setup(model, gpu, Layout(width, stages), precision, "bf16", software, *lengths)
        replica = Replica(setup, constants)
        if replica.max_requests >= min(_USEFUL_BATCH, rollouts.sequences):
            break
    return replica, width * stages
