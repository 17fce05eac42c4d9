from typing import Any

from django import forms

from sizing.readers.benchmark import read_runs
from sizing.readers.evidence import EvidenceError
from sizing.readers.traffic.clock import UNIT_NAMES, UnitError
from sizing.readers.traffic.reading import read_traffic
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import workload_key
from upstation.projects.evidence.offers import Offer, from_benchmark, from_log

FILE_ERRORS = {"required": "Choose a file.", "empty": "This file is empty."}


class EvidenceForm(forms.Form):
    use_required_attribute = False

    def __init__(self, questions: Questionnaire, workload_id: str, *sent: Any) -> None:
        super().__init__(*sent)
        self.questions, self.workload_id = questions, workload_id

    def read(self) -> Offer:
        raise NotImplementedError

    def offer(self) -> Offer | None:
        """None if there is a fault, which the form then shows."""
        try:
            return self.read() if self.is_valid() else None
        except UnitError as error:
            self.add_error("unit", f"{error} Say which, and choose the file again.")
        except EvidenceError as error:
            self.add_error("file", str(error))
        return None


class LogForm(EvidenceForm):
    prefix = "log"
    file = forms.FileField(
        label="Request log",
        help_text="CSV or JSON Lines, up to 100 MB, with each request’s time and its tokens in and out.",
        error_messages=FILE_ERRORS,
    )
    unit = forms.ChoiceField(
        label="Times that are bare numbers count",
        choices=[("", "Work it out"), *((unit, name.capitalize()) for unit, name in UNIT_NAMES.items())],
        required=False,
    )

    def read(self) -> Offer:
        traffic = read_traffic(self.cleaned_data["file"].file, self.cleaned_data["unit"] or None)
        return from_log(traffic, self.questions, self.workload_id)


class BenchmarkForm(EvidenceForm):
    prefix = "benchmark"
    file = forms.FileField(
        label="Benchmark result",
        help_text="The JSON file that vllm bench serve --save-result writes.",
        error_messages=FILE_ERRORS,
    )
    gpu = forms.ChoiceField(label="The GPU it ran on", error_messages={"required": "Choose the GPU."})
    gpus = forms.IntegerField(
        label="How many of them",
        min_value=1,
        max_value=65_536,
        error_messages={"required": "The file doesn’t say, so enter the number."},
    )

    def __init__(self, questions: Questionnaire, workload_id: str, *sent: Any) -> None:
        super().__init__(questions, workload_id, *sent)
        gpus = questions[workload_key(workload_id, "measured_on")].choices or {}
        self.fields["gpu"].choices = [("", "Choose one"), *gpus.items()]  # type: ignore[attr-defined]

    def read(self) -> Offer:
        said = self.cleaned_data
        runs = read_runs(said["file"].file)
        return from_benchmark(runs, said["gpu"], said["gpus"], self.questions, self.workload_id)
