"""A question as it stands for one key of one set of answers: its choices, its default and its reading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import GpuHours, Hpc, Inference, ModelConfig, ModelSize, Other, Training
from sizing.readers.numbers import NumberError, read_number, say_number, write_number
from sizing.readers.traffic.summary import Traffic
from upstation.projects.answers.keys import (
    BY_CONFIG,
    Answers,
    Value,
    all_workloads,
    split_key,
    workload_key,
    workloads_of,
)
from upstation.projects.answers.models import model_of, stored_files
from upstation.projects.answers.overrides import LISTS, ROW_SCHEMA
from upstation.projects.answers.project import PROJECT_QUESTIONS, UNSURE
from upstation.projects.answers.question import YES_NO, Choices, Question, Setting, schema_of
from upstation.projects.answers.work import KINDS, WORK_QUESTIONS

NOT_SURE = ("?", "not sure", "unsure", "unknown", "don't know", "don’t know", "n/a", "tbd")

WORK_SCHEMA: dict[str, dict[str, Any]] = {
    **schema_of(ModelSize),
    **schema_of(ModelConfig),
    **schema_of(Inference),
    **schema_of(GpuHours),
    **schema_of(Training),
    **schema_of(Hpc),
    **schema_of(Other),
    "config": {"type": "string"},
    "quant_config": {"type": "string"},
    "load": {"type": "string"},
    # Nobody can type it.
    "traffic": {"type": "string", "maxLength": 0},
    "left_out": {"type": "boolean"},
}
PROJECT_SCHEMA: dict[str, dict[str, Any]] = {
    **{name: rules for name, rules in schema_of(Requirement).items() if name not in LISTS},
    **ROW_SCHEMA,
    **{question.name: {"type": "boolean", "default": False} for question in UNSURE},
}


class AnswerError(ValueError):
    """Its text is fit to show beside the field."""


def choice_text(value: object) -> str:
    """A choice as a form sends it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Asked:
    key: str
    question: Question
    schema: dict[str, Any]
    setting: Setting

    @property
    def applies(self) -> bool:
        return self.question.when(self.setting)

    @property
    def is_file(self) -> bool:
        return self.question.name in ("config", "quant_config")

    @property
    def value(self) -> Any:
        return self.setting.answers.get(self.key)

    @property
    def unused(self) -> str:
        """Why its answer has no part in the design, if so."""
        return "" if self.value is None else self.question.unused(self.setting)

    @property
    def choices(self) -> Choices | None:
        choices = self.question.choices
        if choices is None and self.schema.get("type") == "boolean":
            return YES_NO
        return choices(self.setting) if callable(choices) else choices

    @property
    def default(self) -> Any:
        default = self.question.default
        if default is None:
            return self.schema.get("default")
        return default(self.setting) if callable(default) else default

    @property
    def default_text(self) -> str:
        """What is taken when nothing is said."""
        default = self.default
        return self.question.otherwise if default is None else self.say(default)

    def optional(self) -> "Asked":
        return replace(self, question=replace(self.question, required=False))

    def write(self, value: Value | None) -> str:
        """As it goes in the field."""
        if value is None:
            return ""
        if isinstance(value, str) or self.choices is not None:
            return choice_text(value)
        return write_number(value, self.question.unit)

    def say(self, value: Value | None) -> str:
        """As it goes in a sentence."""
        if value is None:
            return "not said"
        if self.question.name == "traffic":
            return Traffic.model_validate_json(str(value)).headline
        if self.question.name == "config":
            model = model_of({"model": BY_CONFIG, "config": value}, self.setting.catalog)
            return model.name if model else "a config.json"
        if self.question.name == "quant_config":
            return "an hf_quant_config.json"
        if (choices := self.choices) is not None:
            return choices.get(value, str(value))
        return value if isinstance(value, str) else say_number(value, self.question.unit)

    def read(self, text: str) -> Value | None:
        """What was typed or chosen, or None for nothing. Raises `AnswerError`."""
        typed = text.strip()
        is_number = self.schema.get("type") in ("integer", "number")
        if not typed or (is_number and typed.lower() in NOT_SURE):
            if self.question.required:
                raise AnswerError("This is needed.")
            return None
        if (choices := self.choices) is not None:
            return self._choice(typed, choices)
        try:
            if self.is_file:
                return self._file(text)
            return self._number(typed) if is_number else self._words(typed)
        except (NumberError, ConfigError) as error:
            raise AnswerError(str(error)) from None

    def _file(self, text: str) -> str:
        name = self.question.name
        files: dict[str, Any] = {"config": self.setting.work.get("config"), name: text}
        if files["config"] is None:
            raise AnswerError("Give the model’s config.json first.")
        return str(stored_files(**files).get(name, "{}"))

    def _choice(self, typed: str, choices: Choices) -> Value:
        for value in choices:
            if choice_text(value) == typed:
                return value  # type: ignore[no-any-return]
        raise AnswerError("Choose one from the list.")

    def _words(self, typed: str) -> str:
        words, most = " ".join(typed.split()), self.schema["maxLength"]
        if len(words) > most:
            raise AnswerError(f"Use at most {most} characters; this has {len(words):,}.")
        if any(char < " " or "\ud800" <= char <= "\udfff" for char in words):
            raise AnswerError("Remove the character that can’t be printed.")
        return words

    def _number(self, typed: str) -> int | float:
        unit, low, high = self.question.unit, self.schema["minimum"], self.schema["maximum"]
        amount = read_number(typed, unit, whole=self.schema["type"] == "integer")
        if not low <= float(amount) <= high:
            raise AnswerError(f"Enter from {say_number(low, unit)} to {say_number(high, unit)}.")
        if amount == amount.to_integral_value():
            return int(amount)
        if self.schema["type"] == "integer":
            raise AnswerError("Enter a whole number.")
        return float(amount)


class Questionnaire:
    """Every question, for one set of answers and one catalog."""

    def __init__(self, answers: Answers, catalog: Catalog) -> None:
        self.answers, self.catalog = answers, catalog
        self.workloads, self._with_left_out = workloads_of(answers), all_workloads(answers)

    def __getitem__(self, key: str) -> Asked:
        """Raises `KeyError` for a key that no question has."""
        workload_id, name = split_key(key)
        setting = Setting(self.answers, self._with_left_out.get(workload_id or "", {}), self.catalog)
        if workload_id:
            return Asked(key, WORK_QUESTIONS[name], WORK_SCHEMA[name], setting)
        return Asked(key, PROJECT_QUESTIONS[name], PROJECT_SCHEMA[name], setting)

    def __iter__(self) -> Iterator[Asked]:
        """Those that apply, workloads first."""
        for workload_id, work in self.workloads.items():
            setting = Setting(self.answers, work, self.catalog)
            for name, question in WORK_QUESTIONS.items():
                if question.when(setting):
                    yield Asked(workload_key(workload_id, name), question, WORK_SCHEMA[name], setting)
        setting = Setting(self.answers, {}, self.catalog)
        for name, question in PROJECT_QUESTIONS.items():
            if question.when(setting):
                yield Asked(name, question, PROJECT_SCHEMA[name], setting)

    def is_unsure(self, key: str) -> bool:
        """Whether "not sure" was pressed, and nothing has been said since that settles it."""
        return bool(self.answers.get(key)) and self[key].applies

    def subject(self, workload_id: str) -> str:
        """What a workload is about: its own name, or its model's. Empty if it has neither."""
        work = self._with_left_out.get(workload_id, {})
        has_model = self[workload_key(workload_id, "model")].applies
        model = model_of(work, self.catalog) if has_model else None
        return str(work.get("name") or (model.name if model else ""))

    def title(self, workload_id: str) -> str:
        """Such as "Inference: Llama 3.1 8B"."""
        kind = KINDS.get(self._with_left_out.get(workload_id, {}).get("kind", ""), "Workload")
        return f"{kind}: {self.subject(workload_id)}".removesuffix(": ")

    def label(self, key: str) -> str:
        """A question's label, with its workload's if it has one."""
        workload_id, _ = split_key(key)
        label = self[key].question.label
        return f"{label} ({self.title(workload_id)})" if workload_id else label
