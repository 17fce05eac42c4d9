"""Workloads as customers think of them: a model, and what is done with it."""

from dataclasses import dataclass, field

from upstation.projects.answers.keys import BY_HOURS, MODEL_FIELDS, Answers, all_workloads

# The uses of one model share the start of their ids, and end in one of these.
ENDINGS = {"inference": "-i", "fine_tuning": "-j", "training": "-t"}


@dataclass
class ModelUses:
    """`ids` names its workloads by their kind, and `ticked` lists those that are not left out."""

    stem: str
    model: Answers
    ids: dict[str, str] = field(default_factory=dict)
    ticked: list[str] = field(default_factory=list)

    @property
    def lead(self) -> str:
        """The workload that speaks for the model: the served one, if there is one."""
        ids = self.ticked or list(self.ids.values())
        return self.ids["inference"] if self.ids.get("inference") in ids else ids[0]


def lineup(answers: Answers) -> list[ModelUses]:
    """A workload that staff have given another model or kind stands alone."""
    found: dict[str, ModelUses] = {}
    for workload_id, work in all_workloads(answers).items():
        kind = work["kind"]
        if kind not in ENDINGS or work.get("model") == BY_HOURS:
            continue
        model = {name: work[name] for name in MODEL_FIELDS if name in work}
        stem = workload_id.removesuffix(ENDINGS[kind])
        if stem in found and (found[stem].model != model or kind in found[stem].ids):
            stem = workload_id
        uses = found.setdefault(stem, ModelUses(stem, model))
        uses.ids[kind] = workload_id
        if not work.get("left_out"):
            uses.ticked.append(workload_id)
    return list(found.values())
