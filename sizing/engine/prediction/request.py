"""A question about given hardware: one workload, and what it runs on."""

from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Discriminator, Field, RootModel, Tag, model_validator

from sizing.engine.prediction.layout import Layout, Phase
from sizing.engine.request.workloads import GpuCount, Inference, Training, workload_branch
from sizing.engine.values import MAX_GPUS, WHOLE, Flag, Name, branch, real, refuse, whole

_Width = Annotated[int, whole(1, 128), WHOLE]
_GPU = Field(description="The SKU of any GPU in the catalog")


class ServingQuestion(Inference):
    """With no load given, the replica runs as many requests as it can carry."""

    kind: Literal["inference"] = "inference"
    gpu: Name = _GPU
    tensor_parallel: _Width = Field(1, description="The GPUs of one replica, or of one stage of its pipeline")
    pipeline_stages: Annotated[int, whole(1, 64), WHOLE] = Field(
        1, description="Servers that the replica spans"
    )
    expert_parallel: _Width = Field(1, description="Groups of those GPUs, each holding whole experts")
    dp_attention: Flag = Field(
        False, description="Each GPU attends to its own requests, and keeps their cache"
    )
    gpus: GpuCount | None = Field(
        None, description="The whole deployment, whose load and throughput are meant; default: one replica"
    )
    prefill_gpus: Annotated[int, whole(0, MAX_GPUS), WHOLE] = Field(
        0, description="Of `gpus`, those that only read prompts"
    )
    memory_utilization: Annotated[float, real(0.01, 1)] | None = Field(
        None, description="The share of each GPU's memory that the engine may use; default 0.92"
    )

    @model_validator(mode="after")
    def _layout_adds_up(self) -> Self:
        if self.tensor_parallel % self.expert_parallel:
            raise refuse("expert_parallel", f"This must divide the replica's {self.tensor_parallel} GPUs")
        if self.all_gpus < (least := self.layout.gpus + self.prefill_gpus):
            readers = " and those that read prompts" if self.prefill_gpus else ""
            raise refuse("gpus", f"One replica{readers} would take {least:,} GPUs")
        return self

    @property
    def layout(self) -> Layout:
        phase: Phase = "decode" if self.prefill_gpus else "both"
        return Layout(
            self.tensor_parallel, self.pipeline_stages, self.expert_parallel, self.dp_attention, phase
        )

    @property
    def all_gpus(self) -> int:
        return self.gpus or self.layout.gpus + self.prefill_gpus


class JobQuestion(Training):
    gpu: Name = _GPU
    gpus: GpuCount = 1


class PredictRequest(
    RootModel[
        Annotated[
            Annotated[ServingQuestion, Tag(branch("inference"))] | Annotated[JobQuestion, Tag(branch("job"))],
            Discriminator(
                workload_branch,
                custom_error_type="workload_kind",
                custom_error_message="It must be 'inference', 'training' or 'fine_tuning'",
                custom_error_context={"field": "kind"},
            ),
        ]
    ]
):
    """One workload, and the hardware that it runs on."""

    model_config = ConfigDict(frozen=True)
