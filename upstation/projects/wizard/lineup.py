"""Workloads as customers think of them: a model, and what is done with it."""

from dataclasses import dataclass, field

from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.keys import MODEL_FIELDS, Answers

# The uses of one model share the start of their ids, and end in one of these.
ENDINGS = {"inference": "-i", "fine_tuning": "-j", "training": "-t"}


@dataclass
class ModelUses:
    stem: str
    model: Answers
    ids: dict[str, str] = field(default_factory=dict)

    @property
    def lead(self) -> str:
        """The workload that speaks for the model: the served one, if there is one."""
        return self.ids.get("inference") or next(iter(self.ids.values()))


def lineup(questions: Questionnaire) -> list[ModelUses]:
    """A workload that staff have given another model or kind stands alone."""
    found: dict[str, ModelUses] = {}
    for workload_id, work in questions.workloads.items():
        kind = work["kind"]
        if kind not in ENDINGS:
            continue
        model = {name: work[name] for name in MODEL_FIELDS if name in work}
        stem = workload_id.removesuffix(ENDINGS[kind])
        if stem in found and (found[stem].model != model or kind in found[stem].ids):
            stem = workload_id
        found.setdefault(stem, ModelUses(stem, model)).ids[kind] = workload_id
    return list(found.values())
