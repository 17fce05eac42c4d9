"""Each log is made with a known load: 2 requests a second for ten minutes, and 5 in the fourth minute."""

import gzip
import io
import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from sizing.engine.request.workloads import Inference
from sizing.engine.values import parse
from sizing.readers.evidence import EvidenceError
from sizing.readers.traffic import reuse
from sizing.readers.traffic.clock import UnitError
from sizing.readers.traffic.reading import MAX_BYTES, read_traffic

# The busy minute starts at half past, where minutes of the clock would cut it in two.
SECONDS = [second for second in range(600) for _ in range(5 if 210 <= second < 270 else 2)]
REQUESTS = [(second, 1000 + 1000 * (n % 2), 100 + 200 * (n % 2)) for n, second in enumerate(SECONDS)]
LOAD = {"requests_per_s": 5, "input_tokens": 1500, "output_tokens": 200, "max_context_tokens": 2300}
START = datetime(2025, 2, 1, 23, 55, tzinfo=UTC)


def at(second):
    return START + timedelta(seconds=second)


def read(text, unit=None):
    return read_traffic(io.BytesIO(text if isinstance(text, bytes) else text.encode()), unit)


def table(header, row, requests=REQUESTS):
    return "\n".join([header, *(row(*request) for request in requests)]) + "\n"


def lines(record, requests=REQUESTS):
    return "".join(json.dumps(record(*request)) + "\n" for request in requests)


AZURE = table("TIMESTAMP,ContextTokens,GeneratedTokens", lambda t, i, o: f"{at(t):%F %T}.0000000,{i},{o}")
AGENT = {"block_size": 64, "requests": [{"t": t, "in": i, "out": o, "api_time": 9} for t, i, o in REQUESTS]}
LOGS = {
    "Azure": AZURE,
    "BurstGPT, with failures": table(
        "Timestamp,Session ID,Elapsed time,Model,Request tokens,Response tokens,Total tokens,Log Type",
        lambda t, i, o: f"{t + 90_000},,3,GPT-4,{i},{o},{i + o},API log",
        [*REQUESTS, (5, 9000, 0)],
    ),
    "Mooncake": lines(
        lambda t, i, o: {"timestamp": t * 1000, "input_length": i, "output_length": o, "hash_ids": []}
    ),
    "Bailian": lines(
        lambda t, i, o: {
            "chat_id": 1,
            "timestamp": t,
            "input_length": i,
            "output_length": o,
            "turn": 1,
            "hash_ids": [],
        }
    ),
    "RAGPulse": lines(
        lambda t, i, o: {
            "timestamp": str(t),
            "input_length": i,
            "output_length": o,
            "hash_ids": {},
            "session_id": "a",
        }
    ),
    "an agent's session": json.dumps(AGENT),
    "the same, indented": json.dumps(AGENT, indent=1),
    "a list": json.dumps([{"time_ms": t * 1000, "tokens_in": i, "tokens_out": o} for t, i, o in REQUESTS]),
    "an API's replies, cut short": lines(
        lambda t, i, o: {"created": at(t).timestamp(), "usage": {"prompt_tokens": i, "completion_tokens": o}}
    )
    + '{"created": 17',
    "nanoseconds": table("ts,isl,osl", lambda t, i, o: f"{at(t).timestamp():.0f}000000000,{i},{o}"),
    "newest first": table("time,input_tokens,output_tokens", lambda t, i, o: f"{t},{i},{o}", REQUESTS[::-1]),
    "German Excel": table(
        "Bericht;;\nZeit;Input tokens;Output tokens",
        lambda t, i, o: f"{at(t):%d.%m.%Y %H:%M:%S};{i // 1000}.000;{o},0",
    )
    + "Summe;5;5\n;;\n",
    "American Excel": table(
        "Time,Prompt tokens,Completion tokens", lambda t, i, o: f'{at(t):%x %r},"{i:,}",{o}'
    ),
    "day first": table("Date\tTime\tin\tout", lambda t, i, o: f"{at(t):%d/%m/%Y\t%T}\t{i}\t{o}"),
    "past midnight with no date": table("time,in,out", lambda t, i, o: f"{at(t):%T},{i},{o}"),
    "a web server's clock": table("time|in|out", lambda t, i, o: f"[{at(t):%d/%b/%Y:%T} +0100]|{i}|{o}"),
    "two files joined": AZURE + AZURE.partition("\n")[0],
    "UTF-16": AZURE.replace("\n", "\r\n").encode("utf-16"),
    "a byte order mark": AZURE.encode("utf-8-sig"),
}


@pytest.mark.parametrize("name", LOGS)
def test_every_layout_gives_the_load_that_was_put_in(name):
    traffic = read(LOGS[name])
    assert traffic.load() == LOAD
    assert (traffic.requests, traffic.span_s, max(traffic.chart_per_s)) == (1380, 599, 5)


def test_a_whole_day_also_says_how_busy_it_is_on_average():
    quiet, busy = range(0, 86_400, 60), range(3601, 3660, 20)
    traffic = read(table("time_s,in,out", lambda t: f"{t},10,10", [(t,) for t in (*quiet, *busy)]))
    assert traffic.load()["utilization"] == pytest.approx(1 / 4, abs=0.002)
    assert not any("less than a day" in note for note in traffic.notes)


def test_a_log_of_under_a_minute_is_not_spread_over_one():
    assert read(table("time,in,out", lambda n: f"{n / 10},5,5", [(n,) for n in range(101)])).peak_per_s == 10


def blocks(*requests):
    names = "timestamp", "input_length", "hash_ids"
    return lines(lambda *values: dict(zip(names, values, strict=True), output_length=1), requests)


def test_reuse_is_the_tokens_of_a_prefix_seen_within_the_hour():
    traffic = read(
        blocks(
            (0, 1100, [1, 2, 3]),
            (30_000, 1500, [1, 2, 4]),  # 1,024 tokens, after 30 s
            (40_000, 1000, [5, 2]),  # none: block 2 follows another block
            (5_000_000, 1400, [1, 2, 6]),  # none: too late
        )
    )
    assert (traffic.cached_share, traffic.cache_pause_s) == (round(1024 / 5000, 3), 30)
    parse(Inference, {"model": "llama-3.1-8b", **traffic.load()})


def test_reuse_among_more_blocks_than_are_kept_is_sampled(monkeypatch):
    monkeypatch.setattr(reuse, "MAX_BLOCKS", 2000)
    own = [[0] * 10 + list(range(100 * n + 1, 100 * n + 31)) for n in range(2000)]
    traffic = read(blocks(*((n * 100, 512 * 40, ids) for n, ids in enumerate(own))))
    assert traffic.cached_share == pytest.approx(0.25, abs=0.04)


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 1000, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 800}},
        {
            "input_tokens": 50,
            "output_tokens": 5,
            "cache_read_input_tokens": 800,
            "cache_creation_input_tokens": 150,
        },
    ],
)
def test_the_servers_own_count_of_cached_tokens_is_taken_as_measured(usage):
    traffic = read(lines(lambda t, *_: {"timestamp": at(t).isoformat(), "message": {"usage": usage}}))
    assert (traffic.input_tokens, traffic.cached_share, traffic.cache_pause_s) == (1000, 0.8, None)


def test_times_that_could_be_seconds_or_milliseconds_are_asked_about():
    log = table("timestamp,in,out", lambda t, i, o: f"{t * 1000},{i},{o}")
    with pytest.raises(UnitError, match="seconds or milliseconds"):
        read(log)
    assert read(log, "ms").load() == LOAD


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("", "no requests"),
        ("time,in,out\n", "no requests"),
        ("time,tokens\n1,2\n", "No column holds the prompt’s tokens. Name it input_tokens"),
        ("time,input_tokens,prompt_tokens,out\n", "Several columns could be the prompt’s"),
        ("time,in,out\n1,5,5\n2,-5,5\n", "Line 3: “-5” under “in” is no count"),
        ("time,in,out\n1,5,5\n2,5.5,5\n", "Line 3: “5.5” under"),
        ("time,in,out\n1,5,5\n2,5.000,5\n", "two ways"),
        ("time;in;out\n999;5;5\n1.004;5;5\n", "times, such as 1.250, could be read two ways"),
        ("time,in,out\n1,5,5\n2,1,500,5\n", "Line 3 has more cells"),
        ("time,in,out\n1,5,5\nsoon,5,5\n", "Line 3: “soon” is not a time"),
        ("time,in,out\n1,5,5\n1,5,5\n", "the same one"),
        ("time,in,out\n2025-01-02,5,5\n", "no time of day"),
        ("time,in,out\n15:46.7,5,5\n", "is not a time"),
        ("time,in,out\n" + "2025-01-02 10:00,5,5\n2025-01-02 11:00,5,5\n" * 2, "rounded to 60 minutes"),
        ("time,in,out\n1970-01-01 10:00,5,5\n2025-01-02 11:00,5,5\n", "more than 400 days"),
        ("time,in,out\n13/01/2025 10:00,5,5\n01/14/2025 11:00,5,5\n", "now the day first, now the month"),
        ('{"ts": 1, "in": 1, "out": 1}\n{"ts":\n', "Line 2 isn’t JSON"),
        ('{"requests": [{"t": 1, ', "neither one whole JSON document"),
        (gzip.compress(b"time,in,out", mtime=0), "compressed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "isn’t text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_log_is_refused_with_its_cause(log, cause):
    with pytest.raises(EvidenceError, match=cause):
        read(log)


def test_past_the_limit_nothing_is_read(tmp_path):
    with (tmp_path / "log").open("wb") as unreadable:
        unreadable.truncate(MAX_BYTES + 1)
        with pytest.raises(EvidenceError, match="up to 100 MB"):
            read_traffic(unreadable)


def test_a_damaged_log_is_read_or_refused():
    dice = random.Random(1)
    pieces = [b'"', b",", b"\n", b"{", b"[", b"-", b":", b"e999", b"9" * 30, b"\xff", b"NaN", b"\\ud800", b""]
    starts = [log if isinstance(log, bytes) else log.encode() for log in LOGS.values()]
    starts.append(blocks((0, 9, [1, "a"]), (5, 9, {"a": [1, [2]]}), (9, 1, "[1, 2]")).encode())
    outcomes = set()
    for _ in range(1500):
        log = bytearray(dice.choice(starts)[:600])
        for _ in range(dice.randint(1, 3)):
            place = dice.randrange(len(log))
            log[place : place + dice.randint(0, 2)] = dice.choice(pieces)
        try:
            outcomes.add(read(bytes(log)).peak_per_s > 0)
        except EvidenceError as error:
            outcomes.add(bool(str(error).encode()) and "refused")
    assert outcomes == {True, "refused"}
