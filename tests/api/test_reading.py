import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sizing.engine.values import RequestError
from upstation.api.reading import decode, read_request, split_requests

FIRST, SECOND = {"gpus": 8, "workloads": [{"name": "Zürich\u2028"}]}, {"gpus": 16}
LINES = f"{json.dumps(FIRST, ensure_ascii=False)}\n{json.dumps(SECOND)}\n"


def read(data):
    """Each request of a file, or the message that it gets."""
    results = []
    for line, text in split_requests(decode(data if isinstance(data, bytes) else data.encode())):
        try:
            results.append(read_request(text, line))
        except RequestError as error:
            results.append(str(error))
    return results


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\n", " \n ", "\n\ufeff"])
def test_json_lines_are_read_however_they_were_saved(encoding, newline):
    assert read(LINES.replace("\n", newline).encode(encoding)) == [FIRST, SECOND]


@pytest.mark.parametrize("indent", [0, 2, "\t"])
def test_one_object_may_span_lines(indent):
    assert read(json.dumps(FIRST, indent=indent)) == [FIRST]


def test_indented_objects_may_follow_each_other_as_jq_prints_them():
    assert read(f"{json.dumps(FIRST, indent=2)}\n{json.dumps(SECOND, indent=2)}") == [FIRST, SECOND]


@pytest.mark.parametrize("bad", ['{"gpus": ', "not json", "[" * 100_000, "{"], ids=lambda text: text[:9])
def test_a_bad_line_costs_only_its_own_answer(bad):
    results = read(f"{bad}\n{LINES}{bad}\n")
    assert [type(result) for result in results] == [str, dict, dict, str]


def test_a_mistake_in_an_indented_object_is_one_error_with_its_place():
    (message,) = read('{\n  "workloads": [\n    {"kind": "hpc"}\n  ]\n  "gpus": 8\n}')
    assert message.startswith("Not valid JSON at line 5, column 3")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (" \n", "empty"),
        ('[{"gpus": 8}]', "not a list"),
        ('{"site": {"rack_kw": 8, "rack_kw": 40}}', "site.rack_kw: This field is given twice"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested more than 32"),
        ('{"gpus": ' + "9" * 5000 + "}", "too many digits"),
        ('{"a": "' + "x" * 2**20 + '"}', "1 MB"),
        ('{"name": "Zürich"}'.encode("cp1252"), "Line 1 isn't UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_its_cause(data, message):
    (result,) = read(data)
    assert message in result


@given(st.one_of(st.binary(), st.text('{}[]":,\n\r \ufeff0e-aN\\u').map(str.encode)))
def test_any_bytes_get_an_answer_or_a_refusal(data):
    try:
        assert read(data)
    except RequestError as error:
        assert "isn't text" in str(error)  # noqa: PT017
