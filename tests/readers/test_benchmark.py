import io
import json
import random

import pytest

from sizing.readers.benchmark import MAX_BYTES, best_run, read_runs
from sizing.readers.evidence import EvidenceError

# With the names that vllm/benchmarks/serve.py writes.
RESULT = {
    "model_id": "meta-llama/Llama-3.1-8B",
    "num_prompts": 1000,
    "request_rate": "inf",
    "max_concurrency": None,
    "duration": 50.0,
    "completed": 1000,
    "total_input_tokens": 1_000_000,
    "total_output_tokens": 400_000,
    "mean_ttft_ms": 900.0,
    "mean_tpot_ms": 40.0,
    "std_tpot_ms": float("nan"),
}


def read(text):
    return read_runs(io.BytesIO(text if isinstance(text, bytes) else text.encode()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_result_gives_its_throughput_and_lengths(encoding):
    (run,) = read(json.dumps(RESULT, indent=2).encode(encoding))
    assert (run.tokens_per_s, run.input_tokens, run.output_tokens, run.was_paced) == (8000, 1000, 400, False)


def test_an_embedders_throughput_is_what_it_read():
    (run,) = read(json.dumps({"duration": 10, "completed": 100, "total_input_tokens": 50_000}))
    assert run.tokens_per_s == 5000


def test_of_appended_runs_the_fastest_inside_the_limits_counts():
    sweep = [(200, 10), (100, 20), (50, 40), (40, 90)]
    runs = read("\n".join(json.dumps(RESULT | {"duration": s, "mean_tpot_ms": ms}) for s, ms in sweep))
    assert [best_run(runs, 2000, limit).duration for limit in (None, 50, 25, 5)] == [40, 50, 100, 200]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("Serving Benchmark Result", "isn’t whole JSON"),
        ('{"hidden_size": 4096}', "it has no duration"),
        (json.dumps(RESULT | {"completed": 0}), "No request finished"),
        (json.dumps(RESULT | {"duration": -1}), "Its duration can’t be “-1”"),
        (" " * (MAX_BYTES + 1), "up to 10 MB"),
    ],
    ids=range(6),
)
def test_a_bad_result_is_refused_with_its_cause(text, cause):
    with pytest.raises(EvidenceError, match=cause):
        read(text)


def test_a_damaged_result_is_read_or_refused():
    dice, refused = random.Random(1), 0
    odd = [None, "", "x", -1, 0, 0.5, 1e400, float("nan"), 10**400, [], {}, True, "\ud800"]
    for _ in range(500):
        try:
            (run,) = read(
                json.dumps(RESULT | {dice.choice(list(RESULT)): dice.choice(odd) for _ in range(2)})
            )
        except EvidenceError:
            refused += 1
        else:
            assert min(run.tokens_per_s, run.input_tokens) > 0
    assert 0 < refused < 500
