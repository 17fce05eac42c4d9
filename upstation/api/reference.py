"""The OpenAPI schemas as tables that a person can read."""

import json
import re
from dataclasses import dataclass

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from sizing.engine.common.words import number
from upstation.api.openapi import Json

TYPE_WORDS = {"integer": "whole number", "string": "text", "boolean": "true or false"}


@dataclass(frozen=True)
class Row:
    name: str
    values: SafeString
    note: SafeString


@dataclass(frozen=True)
class Table:
    name: str
    description: SafeString
    forms: SafeString
    rows: list[Row]


def prose(text: str) -> SafeString:
    """Escapes a description, and sets what is in backticks as code."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))  # noqa: S308


def _values(schema: Json) -> SafeString:
    if "$ref" in schema:
        return format_html('<a href="#schema-{0}">{0}</a>', schema["$ref"].rpartition("/")[2])
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        return format_html_join(" or ", "{}", ([_values(f)] for f in forms if f.get("type") != "null"))
    if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return format_html_join(" ", "<code>{}</code>", ([choice] for choice in choices))
    if isinstance(schema.get("items"), dict):
        most = f"up to {schema['maxItems']} " if "maxItems" in schema else ""
        return format_html("list of {}{}", most, _values(schema["items"]))
    if isinstance(schema.get("additionalProperties"), dict):
        return format_html("object of {}", _values(schema["additionalProperties"]))
    kind: str = schema.get("type", "anything")
    words = TYPE_WORDS.get(kind, kind)
    if "minimum" in schema and "maximum" in schema:
        words += f", {number(schema['minimum'])} to {number(schema['maximum'])}"
    return escape(words)


def _note(schema: Json, *, required: bool) -> SafeString:
    notes = ["Required"] if required else []
    if "description" in schema:
        notes.append(schema["description"].removesuffix("."))
    if isinstance(schema.get("default"), str | int | float) and "const" not in schema:
        notes.append(f"Default `{json.dumps(schema['default'])}`")
    return prose("".join(f"{note}. " for note in notes))


def _table(name: str, schema: Json, *, is_request: bool) -> Table:
    required = schema.get("required", ())
    rows = [
        Row(field, _values(spec), _note(spec, required=field in required))
        if is_request
        else Row(field, _values(spec), prose(spec.get("description", "")))
        for field, spec in schema.get("properties", {}).items()
    ]
    return Table(name, prose(schema.get("description", "")), escape("") if rows else _values(schema), rows)


def tables(schemas: Json, first: tuple[str, ...], *, is_request: bool) -> list[Table]:
    """A table for each schema: those named in `first`, then the rest by name."""
    return [_table(name, schemas[name], is_request=is_request) for name in dict.fromkeys([*first, *schemas])]
