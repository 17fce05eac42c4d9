"""Question 1: which models, and at what precision."""

from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.template.loader import render_to_string

from sizing.engine.common.words import number
from sizing.engine.compute.memory import planning_gb
from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.request.requirement import MAX_WORKLOADS
from sizing.engine.values import Precision
from sizing.readers.numbers import BILLIONS, say_number
from upstation.projects.answers.asked import AnswerError, Asked, Questionnaire
from upstation.projects.answers.forms import AnswerField, AnswersForm
from upstation.projects.answers.keys import (
    BY_SIZE,
    MODEL_FIELDS,
    Changes,
    add_workload,
    all_workloads,
    merged,
    new_workload_id,
    remove_workload,
    workload_key,
)
from upstation.projects.answers.models import model_of, well_known
from upstation.projects.answers.work import PRECISIONS
from upstation.projects.hub.names import Repository, repository_meant
from upstation.projects.wizard.lineup import ENDINGS, ModelUses, lineup
from upstation.projects.wizard.model_files import UPLOADS, fetched_model, upload_fields, uploaded_model
from upstation.projects.wizard.pages.base import Page
from upstation.projects.wizard.search import Found, find_models, model_meant

KNOWN_COUNT = ("gpus", "nodes", "platform", "coupled", "budget_usd")
UNLISTED = ("params_b", "active_params_b", "config")
LONGEST_QUERY = 300


class Card(NamedTuple):
    stem: str
    name: str
    facts: str
    doubts: str
    precision: forms.BoundField


def size_in_words(model: AiModel) -> str:
    total, active = (say_number(float(f"{b:.3g}"), BILLIONS) for b in (model.params_b, model.active_params_b))
    return f"{total} parameters" + (f", {active} active" if model.experts else "")


def _gigabytes(amount_gb: float) -> str:
    return f"{number(round(amount_gb) if amount_gb >= 10 else float(f'{amount_gb:.2g}'))} GB"


class ModelsPage(Page):
    name = "models"
    label = "Models"
    title = "Which models will you run?"
    why = (
        "A model’s size and precision set the GPU memory it needs, and that is the floor under every design."
    )
    template = "projects/wizard/models.html"
    unsure_label = "I’m not sure yet"

    def make_form(self) -> AnswersForm:
        self.lineup = lineup(self.answers)
        keys = [workload_key(uses.lead, "precision") for uses in self.lineup]
        count = [key for key in KNOWN_COUNT if key != "nodes" or key in self.answers]
        self.form = form = AnswersForm(self.questions, self.data, [*keys, *count])
        self.cards = [self._card(uses) for uses in self.lineup]
        self._add_picker_fields()
        if "coupled" in form.fields:
            form.fields["coupled"].help_text = ""
            self.as_radios(
                "coupled",
                [
                    ("yes", "Yes", "Training, or a model larger than one card"),
                    ("no", "No", "Each card does its own work"),
                    ("", "Not sure", "The design will say what it assumed"),
                ],
            )
        self.count_fields = form.bound(count)
        for field in self.count_fields:
            # Before there is a project, only the browser can bring these back after Back.
            field.field.widget.attrs.pop("autocomplete", None)
        return form

    def _unlisted(self, name: str) -> Asked:
        return Questionnaire({}, self.catalog)[workload_key("new", name)].optional()

    def _add_picker_fields(self) -> None:
        fields = self.form.fields
        fields["q"] = forms.CharField(
            label="Search by name, or type a size",
            help_text="A Hugging Face name or address works too." if settings.FETCH_MODELS else "",
            required=False,
            max_length=LONGEST_QUERY,
            widget=forms.SearchInput({"autocomplete": "off", "placeholder": "Llama 3.1, Qwen, 70B…"}),
        )
        # Enter in the search box reloads the page, and the matches are the next stops after it.
        fields["q"].widget.attrs["autofocus"] = bool(self.form.data.get("q") or self.replacing)
        fields |= {name: AnswerField(self._unlisted(name)) for name in UNLISTED}
        fields["config"].label = "Paste it here"
        fields["config"].help_text = ""
        fields |= upload_fields()

    def _card(self, uses: ModelUses) -> Card:
        key = workload_key(uses.lead, "precision")
        model = model_of(uses.model, self.catalog)
        if model is None:
            return Card(
                uses.stem, "A model that can’t be sized", "Remove it and add it again.", "", self.form[key]
            )

        def memory(precision: Precision) -> str:
            planned_gb = float(planning_gb(model.params_b, precision, self.catalog.sizing))
            # A checkpoint that leaves much at 16 bits outweighs the rule of thumb.
            published_gb = weigh(model, precision).total_gb if precision == model.native_precision else 0
            return _gigabytes(max(planned_gb, published_gb))

        usual = self.questions[key].default
        options = [(value, value.upper(), memory(value)) for value in PRECISIONS]
        self.as_radios(key, [("", "Not sure", f"{usual.upper()}, {memory(usual)}"), *options])
        self.form.fields[key].label = "Precision, and the GPU memory it needs"
        self.form.fields[
            key
        ].help_text = "Fewer bits need fewer GPUs, at some cost in quality. Running requests add to it."
        return Card(uses.stem, model.name, self._facts(model), model.unverified, self.form[key])

    def _facts(self, model: AiModel) -> str:
        weights = _gigabytes(weigh(model, model.native_precision).total_gb)
        facts = [size_in_words(model), f"{weights} of weights at {model.native_precision.upper()}"]
        if not model.is_encoder:
            cache_gb = cache_on_gpu(model, "bf16").kv_bytes(1000) / 1e9
            facts.append(f"{cache_gb * 1000:,.0f} MB of KV cache for 1,000 tokens")
        return " · ".join(facts)

    @property
    def replacing(self) -> Card | None:
        """The model whose "Change" was pressed. The next one chosen takes its place."""
        verb, _, stem = self.form.data.get("action", "").partition(":")
        stem = stem if verb == "change" else self.form.data.get("replacing")
        return next((card for card in self.cards if card.stem == stem), None)

    def regions(self) -> dict[str, str]:
        return {"matches": render_to_string("projects/wizard/matches.html", {"page": self})}

    @property
    def query(self) -> str:
        return str(self.form["q"].value() or "").strip()[:LONGEST_QUERY]

    @property
    def repository(self) -> Repository | None:
        """The search, if it names a model on Hugging Face that may be fetched."""
        return repository_meant(self.query) if settings.FETCH_MODELS else None

    @property
    def shows_files(self) -> bool:
        """Whether they are in use, or are the way on for a model that couldn't be fetched."""
        fields = self.form.bound(["config", *UPLOADS.values()])
        not_fetched = self.form["q"].errors and repository_meant(self.query)
        return bool(not_fetched) or any(field.value() or field.errors for field in fields)

    @property
    def found(self) -> Found:
        show_all = self.data is not None and self.data.get("action") == "all"
        return find_models(self.query, self.catalog, show_all=show_all)

    @property
    def results(self) -> list[tuple[AiModel, str]]:
        return [(model, size_in_words(model)) for model in self.found.models]

    @property
    def typed_size(self) -> str:
        """The search, if it reads as a parameter count."""
        try:
            asked = self._unlisted("params_b")
            return asked.write(asked.read(self.query))
        except AnswerError:
            return ""

    @property
    def knows_count(self) -> bool:
        return any(field.value() or field.errors for field in self.count_fields)

    @property
    def is_picking(self) -> bool:
        """Whether the picker was in use when the page was sent, and so should be open."""
        searched = self.data is not None and self.data.get("action") in ("search", "all")
        fields = self.form.bound(["q", *UPLOADS.values(), *UNLISTED])
        return searched or any(field.value() or field.errors for field in fields)

    def _picked(self, choice: str) -> dict[str, Any] | None:
        if choice in self.catalog.models and not self.catalog.models[choice].retired:
            return {"model": choice}
        if choice == BY_SIZE and self.typed_size:
            return {"model": BY_SIZE, "params_b": self._unlisted("params_b").read(self.query)}
        if choice == "~hub" and self.repository:
            return fetched_model(self.form, self.repository)
        self.form.add_error("q", "Choose a model from the list.")
        return None

    def _described(self, action: str) -> list[dict[str, Any]]:
        """Models typed in count whichever button was pressed, so that none is dropped."""
        typed, models = self.form.cleaned_data, []
        if typed.get("params_b") and (typed.get("active_params_b") or 0) > typed["params_b"]:
            self.form.add_error("active_params_b", "Active parameters can’t exceed the total.")
        elif typed.get("params_b"):
            models.append({"model": BY_SIZE, **{name: typed.get(name) for name in UNLISTED[:2]}})
        elif "params_b" in typed and (action == "size" or typed.get("active_params_b")):
            self.form.add_error("params_b", "Enter the model’s size, such as 70B.")
        if model := uploaded_model(self.form, self.files):
            models.append(model)
        elif action == "config" and not {"config", *UPLOADS.values()} & set(self.form.errors):
            self.form.add_error("config", "Paste a config.json, or choose the file.")
        return models

    def _added(self, models: list[dict[str, Any]]) -> Changes:
        if models and len(self.questions.workloads) + len(models) > MAX_WORKLOADS:
            self.form.add_error("q", f"A design holds at most {MAX_WORKLOADS} workloads. Remove one first.")
            return {}
        changes: Changes = {}
        for model in models:
            workload_id = new_workload_id({**self.answers, **changes}) + ENDINGS["inference"]
            changes |= add_workload(workload_id, {"kind": "inference", **model})
        return changes

    def _ids(self, stem: str) -> list[str]:
        return [each for uses in self.lineup if uses.stem == stem for each in uses.ids.values()]

    def _replaced(self, stem: str, model: dict[str, Any]) -> Changes:
        """Its uses, its precision and its load stay as they are."""
        return {
            workload_key(each, name): model.get(name) for each in self._ids(stem) for name in MODEL_FIELDS
        }

    def _searched(self) -> list[dict[str, Any]]:
        """A name left in the search box is added, or else asked about."""
        if model := model_meant(self.query, self.catalog):
            return [{"model": model.slug}]
        if self.repository:
            return list(filter(None, [fetched_model(self.form, self.repository)]))
        advice = "Choose a model from the list, or empty the search box."
        self.form.add_error("q", f"“{self.query}” hasn’t been added. {advice}")
        return []

    @property
    def may_fetch(self) -> bool:
        return self.repository is not None

    def typed(self) -> Changes:
        return {key: value for key, value in super().typed().items() if key not in UNLISTED}

    def pressed(self, action: str) -> Changes:
        verb, _, subject = action.partition(":")
        models, said = self._described(verb), {}
        if verb == "add":
            models += filter(None, [self._picked(subject)])
        elif verb == "remove":
            now = merged(self.answers, self.typed())
            said = {key: None for each in self._ids(subject) for key in remove_workload(now, each)}
        elif self.query and not (models or self.form.errors):
            models = self._searched()
        self.stays = bool(models) or verb == "remove"
        if models and self.replacing:
            said |= self._replaced(self.replacing.stem, models.pop())
        if self.stays:
            return said | self._added(models) | {"unsure.models": None}
        if verb == "unsure":
            stand_in = [{"model": model.slug} for model in well_known(self.catalog)[:1]]
            return self._added(stand_in) | {"unsure.models": True}
        has_count = any(self.form.cleaned_data.get(key) for key in ("gpus", "nodes", "budget_usd"))
        if verb == "continue" and not (all_workloads(self.answers) or has_count or self.form.errors):
            self.form.add_error("q", "Add a model, give a number of GPUs, or choose “I’m not sure yet”.")
        return {}
