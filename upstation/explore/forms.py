"""The questions of "What can this hardware run?"."""

import json
from typing import Any, get_args
from urllib.parse import urlencode

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.files import MAX_TOTAL_SIZE, parsed, read_model
from sizing.engine.models.config.shortening import shorten
from sizing.engine.models.config.text import MAX_BYTES
from sizing.engine.values import Precision
from sizing.readers.numbers import BILLIONS, NumberError, Unit, counting, read_number, write_number

GPU_COUNTS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
_TOKENS = counting("tokens")
_MOST_TOKENS = 16_000_000
_SOURCE_FIELDS = {
    "catalog": ("model",),
    "size": ("params_b", "active_params_b"),
    "config": ("config", "upload", "quant_config", "total_size"),
}
_SERVING_FIELDS = ("concurrent_requests", "input_tokens", "output_tokens", "kv_precision")
_JOB_FIELDS = ("sequence_tokens",)


class NumberField(forms.CharField):
    """An optional number, read as people type it."""

    def __init__(self, label: str, help_text: str, unit: Unit, least: float, most: float) -> None:
        widget = forms.TextInput({"autocomplete": "off"})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)
        self.unit, self.least, self.most = unit, least, most

    def clean(self, value: str | None) -> float | None:
        if not (text := super().clean(value)):
            return None
        try:
            number = float(read_number(text, self.unit, whole=self.unit is not BILLIONS))
        except NumberError as error:
            raise forms.ValidationError(str(error)) from None
        if not self.least <= number <= self.most:
            ends = " to ".join(write_number(end, self.unit) for end in (self.least, self.most))
            raise forms.ValidationError(f"Enter a number from {ends}.")
        if self.unit is not BILLIONS and not number.is_integer():
            raise forms.ValidationError("Enter a whole number.")
        return number


class HardwareForm(forms.Form):
    """Always bound: what an address leaves out takes its default, so the page opens on an answer."""

    gpu = forms.ChoiceField(label="GPU", error_messages={"invalid_choice": "Choose a GPU from the list."})
    gpus = forms.TypedChoiceField(
        label="GPUs working as one",
        help_text="They share one copy of the model.",
        choices=[(count, count) for count in GPU_COUNTS],
        coerce=int,
    )
    work = forms.ChoiceField(
        label="Work",
        choices=[
            ("serve", "Serve it to users"),
            ("lora", "Fine-tune it with LoRA"),
            ("qlora", "Fine-tune it with QLoRA"),
            ("full", "Train all its weights"),
        ],
    )
    source = forms.ChoiceField(
        label="Model",
        choices=[("catalog", "From our list"), ("size", "By its size"), ("config", "From its config.json")],
        widget=forms.RadioSelect,
    )
    model = forms.ChoiceField(
        label="Which model",
        required=False,
        error_messages={"invalid_choice": "Choose a model from the list."},
    )
    params_b = NumberField("Parameters", "Such as 70B. A typical shape is assumed.", BILLIONS, 0.001, 100_000)
    active_params_b = NumberField(
        "Active parameters", "Only for a mixture of experts.", BILLIONS, 0.001, 100_000
    )
    config = forms.CharField(
        label="Paste the config.json",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false"}),
    )
    upload = forms.FileField(label="Or upload it", help_text="Up to 8 MB. It is not kept.", required=False)
    quant_config = forms.CharField(
        label="Its hf_quant_config.json, if it has one",
        help_text="Some FP4 and FP8 models say only there that they are quantised.",
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )
    total_size = NumberField(
        "Size of its weights, if known",
        "The “total_size” in model.safetensors.index.json, in bytes.",
        counting("bytes"),
        1,
        MAX_TOTAL_SIZE,
    )
    precision = forms.ChoiceField(
        label="Precision of the weights",
        required=False,
        choices=[("", "The usual one"), *((name, name.upper()) for name in get_args(Precision))],
    )
    concurrent_requests = NumberField(
        "Requests at once", "If left empty, as many as fit.", counting("requests", "100"), 1, 100_000_000
    )
    input_tokens = NumberField("Prompt length", "In tokens, on average.", _TOKENS, 1, _MOST_TOKENS)
    output_tokens = NumberField("Answer length", "In tokens, on average.", _TOKENS, 1, _MOST_TOKENS)
    kv_precision = forms.ChoiceField(
        label="Precision of the KV cache", required=False, choices=[("", "16-bit"), ("fp8", "FP8")]
    )
    sequence_tokens = NumberField(
        "Sequence length", "In tokens; one sequence a GPU.", _TOKENS, 1, _MOST_TOKENS
    )
    software = forms.ChoiceField(
        label="Software", choices=[("default", "Stock, as installed"), ("tuned", "Tuned for this model")]
    )

    def __init__(
        self, catalog: Catalog, data: QueryDict, files: "MultiValueDict[str, UploadedFile[bytes]]"
    ) -> None:
        gpus = [(gpu.sku, gpu.name) for gpu in catalog.gpus.values() if not gpu.retired]
        models = sorted(
            ((model.slug, model.name) for model in catalog.ai_models if not model.retired),
            key=lambda choice: choice[1].lower(),
        )
        self._answers = {
            "gpu": _preferred("h200", gpus),
            "gpus": "2",
            "work": "serve",
            "source": "catalog",
            "model": _preferred("llama-3.3-70b", models),
            "concurrent_requests": str(catalog.sizing.concurrent_requests),
            "software": "default",
            **data.dict(),
        }
        super().__init__(self._answers, files)
        for name, choices in (("gpu", sorted(gpus, key=lambda choice: choice[1])), ("model", models)):
            field = self.fields[name]
            if isinstance(field, forms.ChoiceField):
                field.choices = choices
        usual = catalog.sizing
        for name, tokens in (
            ("input_tokens", usual.chat_input_tokens),
            ("output_tokens", usual.chat_output_tokens),
            ("sequence_tokens", usual.sequence_tokens),
        ):
            self.fields[name].widget.attrs["placeholder"] = write_number(tokens)

    def clean(self) -> dict[str, Any]:
        for name in self._hidden_fields():
            self.errors.pop(name, None)
            self.cleaned_data[name] = None
        source = self.cleaned_data.get("source")
        if source == "config":
            self._read_config()
        elif source == "size":
            self._require("params_b", "Enter the model’s size, such as 70B.")
            total_b, active_b = self.cleaned_data.get("params_b"), self.cleaned_data.get("active_params_b")
            if total_b and active_b and active_b > total_b:
                self.add_error("active_params_b", "This can’t be more than all the parameters.")
        elif source == "catalog":
            self._require("model", "Choose a model from the list.")
        return self.cleaned_data

    def query(self, **changes: str) -> str:
        """The address of this question. An empty load is kept, since it differs from the default."""
        left_out = {*self._hidden_fields(), *_SOURCE_FIELDS["config"]}
        answers = {name: self._answers.get(name, "") for name in self.fields if name not in left_out}
        said = {name: text for name, text in answers.items() if text or name == "concurrent_requests"}
        return urlencode(said | changes)

    def _hidden_fields(self) -> list[str]:
        """Those that the page hides for the choices made. What they hold is ignored."""
        source, serving = self._answers["source"], self._answers["work"] == "serve"
        other_sources = [name for key, names in _SOURCE_FIELDS.items() if key != source for name in names]
        return [*other_sources, *(_JOB_FIELDS if serving else _SERVING_FIELDS)]

    def _require(self, name: str, message: str) -> None:
        if name not in self.errors and not self.cleaned_data.get(name):
            self.add_error(name, message)

    def _read_config(self) -> None:
        if self.errors.keys() & set(_SOURCE_FIELDS["config"]):
            return
        upload = self.cleaned_data["upload"]
        if not upload and not self.cleaned_data["config"].strip():
            self.add_error("config", "Paste the model’s config.json, or upload it.")
            return
        said = self.cleaned_data
        try:
            config = parsed(upload.read(MAX_BYTES + 1) if upload else said["config"])
            config, beside = shorten(config, parsed(said["quant_config"] or None, "quant_config"))
            if upload:
                # A browser forgets the file, so its text stays in the form for the next question.
                self._answers["config"] = json.dumps(config, separators=(",", ":"), ensure_ascii=False)
            if said["total_size"]:
                read_model(config, beside, int(said["total_size"]))
        except ConfigError as error:
            self.add_error("upload" if upload and error.file == "config" else error.file, str(error))
            return
        said |= {"config": config, "quant_config": beside}


def _preferred(key: str, choices: list[tuple[str, str]]) -> str:
    keys = [choice[0] for choice in choices]
    return key if key in keys or not keys else keys[0]
