"""A model that is given by its files: uploaded, or fetched by its Hugging Face name."""

from collections.abc import Mapping
from typing import Any

from django import forms

from sizing.engine.models.config.errors import ConfigError, ModelFile
from sizing.engine.models.config.files import INDEX_END_BYTES, parsed, read_total_size
from sizing.engine.models.config.text import MAX_BYTES, TOO_LARGE
from upstation.projects.answers.models import stored_files
from upstation.projects.hub.names import Repository

UPLOADS: dict[ModelFile, str] = {
    "config": "config_file",
    "quant_config": "quant_file",
    "total_size": "index_file",
}


def upload_fields() -> dict[str, forms.Field]:
    def field(label: str, help_text: str, attrs: Mapping[str, object]) -> forms.Field:
        widget = forms.FileInput({"accept": ".json,application/json", **attrs})
        return forms.Field(label=label, help_text=help_text, required=False, widget=widget)

    limited = {"data-max-bytes": MAX_BYTES, "data-too-large": TOO_LARGE}
    return {
        "config_file": field("Or choose the file", "", limited),
        "quant_file": field(
            "Its hf_quant_config.json, if it has one",
            "Some FP4 and FP8 models say only there that they are quantised.",
            limited,
        ),
        "index_file": field(
            "Its model.safetensors.index.json, if it has one",
            "It gives the true size of the weights.",
            {"data-end-bytes": INDEX_END_BYTES},
        ),
    }


def uploaded_model(form: forms.Form, files: Mapping[str, Any]) -> dict[str, Any] | None:
    """The answers for the model that was pasted or chosen, if any was. Faults are added to the form."""
    sent = {file: files[name].read() for file, name in UPLOADS.items() if name in files}
    config = sent.get("config", form.cleaned_data.get("config"))
    if config is None:
        if sent and "config" not in form.errors:
            form.add_error("config", "Give its config.json too, and choose the other files again.")
        return None
    try:
        total_size = read_total_size(sent["total_size"]) if "total_size" in sent else None
        return stored_files(config, sent.get("quant_config"), total_size)
    except ConfigError as error:
        # A browser forgets them all, and the config alone would give another size.
        again = " Then choose all its files again." if len(sent) > 1 else ""
        form.add_error(UPLOADS[error.file], f"{error}{again}")
        return None


def fetched_model(form: forms.Form, repository: Repository) -> dict[str, Any] | None:
    """The same, for a model on Hugging Face. A fault is added to the search box."""
    # Imported on first use, which saves every worker that never fetches its time and memory.
    from upstation.projects.hub.fetching import HubError, fetch  # noqa: PLC0415

    try:
        config, quant_config, total_size = fetch(repository)
        return stored_files(parsed(config) | {"_name_or_path": repository.name}, quant_config, total_size)
    except HubError as error:
        form.add_error("q", f"{error} Upload its config.json below, or give its size.")
    except ConfigError as error:
        form.add_error("q", f"The files of “{repository.name}” can’t be used. {error}")
    return None
