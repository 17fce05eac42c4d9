"""Walks the wizard at random, Back included. No typed answer changes unless it was edited."""

import random

import pytest

from tests.forms import buttons
from upstation.projects.answers.forms import AnswerField
from upstation.projects.answers.keys import MODEL_FIELDS, split_key

STEPS = 45
# Some are the presets' own figures, which must stay like any other.
NUMBERS = (2, 5, 12, 50, 200, 600, 2500, 6000)
MODELS = ("llama-3.3-70b", "llama-3.1-8b", "qwen3-32b")
# What buttons, ticks and the order of the work set. All else must have been typed.
SET_BY_BUTTONS = {"kind", *MODEL_FIELDS, "left_out", "load", "preset", "deployment", "growth.outlook"}
START = {"workloads": [{"model": "llama-3.3-70b", "preset": "rag", "concurrent_requests": 200}]}


class Customer:
    """`meant` holds what each field was last given. With `scripts`, each keystroke that pauses is saved."""

    def __init__(self, open_page, seed):
        self.open_page, self.random, self.scripts = open_page, random.Random(seed), seed % 3 > 0
        self.meant, self.history = {"workloads.0001.concurrent_requests": 200}, []
        self.arrive(open_page("questions/models/", START))

    def arrive(self, page):
        if "/questions/" not in page.url and "/details/" not in page.url:
            review = page.response.context["review"]
            url = self.random.choice([group.url for group in (*review.main * 3, *review.optional)])
            page = self.open_page(url.split("/", 3)[3], page)
        self.page, self.typed, self.unsent = page, {}, {}
        self.form = page.response.context["form"]
        self.history.append(page.url.split("/", 3)[3])
        self.check_stored()
        for key, asked in self.number_fields().items():
            if not self.form.is_bound:
                assert page.values[key] == asked.write(self.meant.get(key)), f"{key} is shown wrongly"

    def check_stored(self):
        stored = {
            key: value
            for key, value in self.page.answers.items()
            if split_key(key)[1] not in SET_BY_BUTTONS and not key.startswith("unsure.")
        }
        assert stored == {key: value for key, value in self.meant.items() if value is not None}

    def number_fields(self):
        return {
            key: field.asked
            for key, field in self.form.fields.items()
            if isinstance(field, AnswerField)
            and "minimum" in field.asked.schema
            and field.asked.choices is None
            if split_key(key)[1] not in MODEL_FIELDS
        }

    def enter(self, typed):
        self.typed |= typed
        if self.scripts:
            self.page.type(self.typed)

    def type_a_number(self):
        if not (fields := self.number_fields()):
            return
        key, asked = self.random.choice(sorted(fields.items()))
        fitting = [n for n in (*NUMBERS, 0.2) if asked.schema["minimum"] <= n <= asked.schema["maximum"]]
        value = self.random.choice([*(n for n in fitting if n >= 1 or "share" in key), None])
        text = asked.write(value)
        self.enter({key: text})
        if self.random.random() < 0.25:
            # A slip after it has been saved: the field goes back to where its last edit ended.
            self.enter({key: f"{text}#", f"was:{key}": self.ended(key)})
            self.unsent[key] = self.meant.get(key) if self.scripts else asked.value
        else:
            self.typed[f"was:{key}"] = [*self.ended(key), text] if self.scripts else []
            self.unsent[key] = value
        if self.scripts:
            self.meant |= self.unsent
            self.check_stored()

    def ended(self, key):
        return self.typed.get(
            f"was:{key}", self.form.data.getlist(f"was:{key}") if self.form.is_bound else []
        )

    def choose(self):
        name = self.page.response.context["page"].name
        presets = [key for key in self.form.fields if key.endswith(".preset")]
        if name == "load":
            self.enter({self.random.choice(presets): self.random.choice(["chat", "rag", "coding", "batch"])})
        elif name == "split":
            ids = [slot.id for slot in self.page.response.context["page"].slots]
            self.enter({"use": self.random.sample(ids, self.random.randint(0, 3))})
        elif name == "growth":
            self.enter({"outlook": self.random.choice(["fixed", "proof_of_concept", "platform", "box"])})
        self.check_stored()

    def press(self):
        actions = [each.data["action"] for each in buttons(self.page.response) if "action" in each.data]
        wanted = ("continue", "back", "unsure", "go", "change", "another")
        action = self.random.choice([a for a in actions if a.partition(":")[0] in wanted] + ["continue"])
        if "replacing" in self.page.values or ("q" in self.form.fields and self.random.random() < 0.2):
            action = f"add:{self.random.choice(MODELS)}"
        self.meant |= self.unsent
        self.arrive(self.page.send(action, self.typed))

    def go_back_in_the_browser(self):
        self.arrive(self.open_page(self.random.choice(self.history[-3:]), self.page))


@pytest.mark.parametrize("seed", range(3))
def test_no_typed_answer_changes_unless_it_was_edited(open_page, seed):
    customer = Customer(open_page, seed)
    moves = [customer.type_a_number, customer.choose, customer.press, customer.go_back_in_the_browser]
    for _ in range(STEPS):
        customer.random.choices(moves, [5, 3, 4, 1])[0]()
    assert len(customer.meant) > 3
