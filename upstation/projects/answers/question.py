"""What a question is. Its type and limits come from the request's schema, so the two can't disagree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel

from sizing.engine.catalog.snapshot import Catalog
from sizing.readers.numbers import PLAIN, Unit
from upstation.projects.answers.keys import Answers

Choices = Mapping[Any, str]
YES_NO: Choices = {True: "Yes", False: "No"}
SUPPLIERS: Choices = {"upstation": "Include it in the estimate", "customer": "We supply our own"}


@dataclass(frozen=True)
class Setting:
    """What a question's default, choices and relevance may depend on."""

    answers: Answers
    work: Answers
    catalog: Catalog

    @property
    def is_box(self) -> bool:
        return self.answers.get("deployment") == "workstation"


def always(_: Setting) -> bool:
    return True


def for_clusters(setting: Setting) -> bool:
    return not setting.is_box


def for_boxes(setting: Setting) -> bool:
    return setting.is_box


@dataclass(frozen=True)
class Question:
    """`default` is a value, or a function giving one; `otherwise` says in words what happens without either.

    An answer whose `when` is false is kept but not used, so that changing one's mind loses nothing.
    `unused` does the same for an answer that stays in view, and gives the reason to show beside it.
    `reshapes` marks the answers that other questions' `when` or defaults read.
    """

    name: str
    label: str
    help: str = ""
    unit: Unit = PLAIN
    choices: Choices | Callable[[Setting], Choices] | None = None
    default: object = None
    otherwise: str = ""
    when: Callable[[Setting], bool] = always
    unused: Callable[[Setting], str] = lambda _: ""
    reshapes: bool = False
    required: bool = False
    in_request: bool = True


def convention(name: str) -> Callable[[Setting], object]:
    """A default that staff set in the catalog."""
    return lambda setting: getattr(setting.catalog.sizing, name)


@cache
def schema_of(owner: type[BaseModel]) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each plain field, by dotted path, without its "or null".

    A list of set words is a yes or no for each of them, as in `options.extras.spares`.
    """
    found: dict[str, dict[str, Any]] = {}
    for name, schema in owner.model_json_schema()["properties"].items():
        inner = owner.model_fields[name].annotation
        if isinstance(inner, type) and issubclass(inner, BaseModel):
            found |= {f"{name}.{path}": rules for path, rules in schema_of(inner).items()}
        elif words := schema.get("items", {}).get("enum"):
            found |= {f"{name}.{word}": {"type": "boolean", "default": False} for word in words}
        else:
            found[name] = {**schema, **schema.get("anyOf", [{}])[0]}
    return found


def only_for_clusters(*questions: Question) -> tuple[Question, ...]:
    return tuple(replace(question, when=for_clusters) for question in questions)
