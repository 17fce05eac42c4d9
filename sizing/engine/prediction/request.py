"""A question about given hardware: one workload, and what it runs on."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Discriminator, Field, RootModel, Tag

from sizing.engine.request.workloads import GpuCount, Inference, Training, workload_branch
from sizing.engine.values import WHOLE, Name, branch, real, whole

_GPU = Field(description="The SKU of any GPU in the catalog")


class ServingQuestion(Inference):
    """With no load given, the replica runs as many requests as it can carry."""

    kind: Literal["inference"] = "inference"
    gpu: Name = _GPU
    tensor_parallel: Annotated[int, whole(1, 8), WHOLE] = Field(
        1, description="GPUs in one server: 1, 2, 4 or 8"
    )
    pipeline_stages: Annotated[int, whole(1, 64), WHOLE] = Field(
        1, description="Servers that the replica spans"
    )
    memory_utilization: Annotated[float, real(0.01, 1)] | None = Field(
        None, description="The share of each GPU's memory that the engine may use; default 0.92"
    )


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
