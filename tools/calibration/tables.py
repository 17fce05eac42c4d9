"""Reads the CSV files of a folder of measurements into checked rows."""

import csv
import io
import json
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sizing.engine.values import KvPrecision, Method, Precision, Software

MAX_BYTES = 20_000_000
Positive = Annotated[float, Field(gt=0, le=1e12)]
Count = Annotated[int, Field(ge=1, le=10**8)]


class MeasurementError(ValueError):
    """A folder that cannot be used, with the file and line at fault."""


class Row(BaseModel):
    """Columns that nothing reads, such as dates and sources, are ignored."""

    model_config = ConfigDict(frozen=True, extra="ignore", allow_inf_nan=False, str_strip_whitespace=True)


class ReplicaRow(Row):
    model: str
    gpu: str
    precision: Precision
    kv_precision: KvPrecision


class ServingRow(ReplicaRow):
    """Load and throughput are those of all `gpus`. A row without a width is skipped."""

    source: str
    group: str = ""
    note: str = ""
    tensor_parallel: Count | None = None
    expert_parallel: Count = 1
    dp_attention: bool = False
    gpus: Count | None = None
    prefill_gpus: Annotated[int, Field(ge=0, le=10**8)] = 0
    speculative: str = ""
    cached_share: Annotated[float, Field(ge=0, le=0.99)] = 0
    requests_per_s: Positive | None = None
    software: Software
    input_tokens: Count
    output_tokens: Count
    concurrent_requests: Count | None = None
    ttft_ms: Positive | None = None
    itl_ms: Positive | None = None
    output_tokens_per_s: Positive | None = None


class CapacityRow(ReplicaRow):
    tensor_parallel: Count
    memory_utilization: Annotated[float, Field(gt=0, le=1)]
    kv_pool_gib: Positive
    requests_of_8192_tokens: Positive


class JobRow(Row):
    """Without `model`, only the size is known."""

    model: str | None = None
    name: str
    params_b: Annotated[float, Field(ge=0.001, le=100_000)]
    active_params_b: Positive | None = None
    method: Method
    gpus: Count
    sequence_tokens: Count | None = None


class TrainingRow(JobRow):
    gpu: str
    precision: Precision
    software: Software
    tokens_per_s_per_gpu: Positive


class JobMemoryRow(JobRow):
    shards: Count
    batch_per_gpu: Count
    full_state_bytes_per_param: Positive | None = None
    checkpointing: str | None = None
    memory_gb_per_gpu: Positive


class ModelRow(Row):
    slug: str
    config: str | None = None
    params_b: Positive
    kv_bytes_at_8192_tokens_fp16: Annotated[float, Field(ge=0)]
    kv_bytes_at_max_or_131072_fp16: Annotated[float, Field(ge=0)]
    kv_long_tokens: Count


AnyRow = TypeVar("AnyRow", bound=Row)


def read_rows(path: Path, schema: type[AnyRow]) -> list[AnyRow]:
    text = _text(path)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    rows = []
    try:
        lines = (cells for cells in reader if any(cell.strip() for cell in cells))
        header = [name.strip().lower() for name in next(lines, [])]
        if len(set(header)) < len(header):
            raise csv.Error("a column is named twice")
        for cells in lines:
            if len(cells) != len(header):
                raise csv.Error(f"{len(cells)} cells under {len(header)} columns")
            filled = {name: cell.strip() for name, cell in zip(header, cells, strict=True) if cell.strip()}
            rows.append(schema.model_validate(filled))
    except csv.Error as error:
        raise MeasurementError(f"{path}, line {reader.line_num}: {error}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise MeasurementError(f"{path}, line {reader.line_num}, {fault['loc'][0]}: {fault['msg']}") from None
    if not rows:
        raise MeasurementError(f"{path} has no rows.")
    return rows


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise MeasurementError(f"{path} is over {MAX_BYTES // 10**6} MB.")
        raw = path.read_bytes()
        return raw.decode(json.detect_encoding(raw))
    except OSError as error:
        raise MeasurementError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise MeasurementError(f"{path} is not UTF-8 text.") from None
