import json

import pytest

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.text import MAX_BYTES, parse_config

CONFIG = {"_name_or_path": "modèle // not a comment, }", "hidden_size": 4096}
TEXT = json.dumps(CONFIG, indent=2, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_reads_every_unicode_encoding(encoding):
    assert parse_config(TEXT.encode(encoding)) == CONFIG


def test_reads_pasted_text_with_a_byte_order_mark():
    assert parse_config("\ufeff" + TEXT) == CONFIG


def test_reads_a_config_copied_with_its_code_fence():
    assert parse_config(f"```json\n{TEXT}\n```\n") == CONFIG


def test_a_name_in_a_legacy_encoding_does_not_stop_the_numbers():
    assert parse_config(TEXT.encode("cp1252"))["hidden_size"] == 4096


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_comments_and_trailing_commas(newline):
    text = '// mine\n{"a": [1, 2,], /* two\nlines */ "b": "http://x/*y*/", // last\n}'
    assert parse_config(text.replace("\n", newline)) == {"a": [1, 2], "b": "http://x/*y*/"}


def test_what_is_read_can_be_stored_as_strict_json():
    config = parse_config(r'{"limit": [0.0, Infinity, NaN, 1e999], "name": "a\u0000b\ud800"}')
    assert "\0" not in config["name"]
    assert json.dumps(config, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ('/* one\ntwo */ {\n"a": 1\n"b": 2}', "line 4, column 1: Expecting ','"),
        ('{"a": 1,', "cut short"),
        (" \n", "empty"),
        ("[1]", "one JSON object"),
        ("<!doctype html>", "web page"),
        ("version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        ("https://example.com/config.json", "a link"),
        ("{'a': 1}", "single quotes"),
        (b"GGUF\x03\x00\x00\x00\xff", "binary file"),
        ('{"a": 1, "a": 2}', "“a” is given twice"),
        pytest.param('{"a": ' + "9" * 5000 + "}", "digits", id="huge number"),
        pytest.param("[" * 100_000, "nested", id="deep"),
        pytest.param(b" " * (MAX_BYTES + 1), "over 8 MB", id="large"),
        pytest.param("é" * (MAX_BYTES // 2 + 1), "over 8 MB", id="large once encoded"),
    ],
)
def test_refuses_with_the_cause(raw, cause):
    with pytest.raises(ConfigError, match=cause):
        parse_config(raw)
