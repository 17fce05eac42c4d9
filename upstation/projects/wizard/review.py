"""The answers in words, each with the place to change it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.urls import reverse

from sizing.engine.values import FieldError
from upstation.projects.answers.asked import Asked, Questionnaire
from upstation.projects.answers.jobs import JOBS
from upstation.projects.answers.keys import MODEL_FIELDS, split_key, workload_key
from upstation.projects.answers.load import FIGURES, LIVE, stated_load
from upstation.projects.answers.project import SECTIONS
from upstation.projects.answers.work import KINDS, SERVING, WORK_QUESTIONS
from upstation.projects.wizard.lineup import lineup
from upstation.projects.wizard.pages.details import WHY, WORK_PREFIX, BoxPage
from upstation.projects.wizard.pages.load import ASKED as ON_LOAD_PAGE
from upstation.projects.wizard.pages.split import USES, use_of

# These groups show their defaults; the others, only what was changed.
IN_VIEW = {
    "site": ("site.rack_kw", "site.voltage", "site.rack_positions", "site.racks_from"),
    "data": ("storage.dataset_tb", "storage.model_versions"),
    "storage": ("storage.fast_tier", "storage.data_kind"),
    "hardware": ("deployment", "platform", "budget_usd"),
}
CONTENTS = {
    "nodes": "Spare and management nodes, host RAM, local NVMe.",
    "network": "Redundancy, topology, InfiniBand, or a fabric of your own.",
    "floor": "Racks in a row, for a plan of the room and measured cables.",
    "extras": "Spares, support, installation and licences.",
    "parts": "A switch, storage node, drive or PDU that you have standardised on.",
    "owned": "GPU servers that should carry work before any is bought.",
    "equipment": "CPU nodes, a firewall or an appliance in the same racks.",
    "ownership": "Electricity, support and cloud prices, for owning against renting.",
    "inference": "A throughput you have measured, the longest request, the KV cache, tuned software.",
    **dict.fromkeys(
        JOBS, "Several runs, a throughput you have measured, sequence length, offload, tuned software."
    ),
}
COUNT = ("gpus", "nodes", "coupled")


class Row(NamedTuple):
    label: str
    value: str
    url: str
    assumed: bool = False
    unused: str = ""


class Group(NamedTuple):
    """`page` names the page that asks these. Saving there comes back to this group."""

    page: str
    title: str
    rows: list[Row]
    url: str = ""
    unsure: bool = False
    note: str = ""


class Review:
    """With no token there are no links, as for a build that nobody has started from yet."""

    def __init__(self, questions: Questionnaire, token: str = "") -> None:
        self.questions, self.token = questions, token

    def _url(self, page: str, key: str = "") -> str:
        if not self.token:
            return ""
        route = "projects:details" if page in WHY or page.startswith(WORK_PREFIX) else "projects:step"
        return f"{reverse(route, args=[self.token, page])}?next=check" + (f"#id_{key}" if key else "")

    def _row(self, asked: Asked, page: str) -> Row:
        assumed = asked.value is None
        value = asked.default_text if assumed else asked.say(asked.value)
        return Row(
            asked.question.label,
            value[:1].upper() + value[1:],
            self._url(page, asked.key),
            assumed,
            asked.unused,
        )

    def _rows(self, keys: Iterable[str], page: str, in_view: Iterable[str] = ()) -> list[Row]:
        """Those that were answered, and the defaults of those `in_view`."""
        asked = (self.questions[key] for key in keys)
        return [
            self._row(each, page)
            for each in asked
            if each.applies and (each.value is not None or (each.key in in_view and each.default_text))
        ]

    def _step(self, name: str, title: str, rows: list[Row]) -> Group:
        return Group(name, title, rows, self._url(name), self.questions.is_unsure(f"unsure.{name}"))

    def _models(self) -> Group:
        rows = []
        for uses in lineup(self.questions.answers):
            row = self._row(self.questions[workload_key(uses.lead, "precision")], "models")
            unused = "" if uses.ticked else "no work is ticked for it"
            rows.append(row._replace(label=self.questions.subject(uses.lead) or "A model", unused=unused))
        return self._step("models", "Models", rows + self._rows(COUNT, "models", ["coupled"]))

    def _split(self) -> Group:
        rows = []
        for each, work in self.questions.workloads.items():
            keys = [workload_key(each, name) for name in USES[use_of(work)][1] if name != "name"]
            said = [f"{row.label}: {row.value}" for row in self._rows(keys, "split") if not row.unused]
            value = " · ".join(filter(None, [self.questions.subject(each), *said])) or "Included"
            rows.append(Row(KINDS[work["kind"]], value, self._url("split")))
        return self._step("split", "Work", rows)

    def _loads(self) -> list[Group]:
        served = [each for each, work in self.questions.workloads.items() if work["kind"] == "inference"]
        groups: list[Group] = []
        for each in served:
            keys = [workload_key(each, q.name) for q in SERVING if q.name in ON_LOAD_PAGE]
            in_view = [workload_key(each, name) for name in ("preset", LIVE[0], *FIGURES[2:])]
            title = f"Load on {self.questions.subject(each)}" if len(served) > 1 else "Load"
            group = self._step("load", title, self._rows(keys, "load", in_view))
            unsure = group.unsure and not stated_load(self.questions.workloads[each])
            groups.append(group._replace(page="" if groups else group.page, unsure=unsure))
        return groups

    def _future(self) -> Group:
        if BoxPage.applies(self.questions.answers):
            return self._step("box", "The box", self._rows(BoxPage.KEYS, "box", BoxPage.KEYS[:2]))
        title, group = SECTIONS["growth"]
        keys = [question.name for question in group]
        return self._step("growth", title, self._rows(keys, "growth", ["growth.outlook", "growth.months"]))

    @property
    def main(self) -> list[Group]:
        return [self._models(), self._split(), *self._loads(), self._future()]

    def _section(self, name: str) -> Group | None:
        title, group = SECTIONS[name]
        keys = [q.name for q in group if self.questions[q.name].applies and q.name not in COUNT]
        rows = self._rows(keys, name, IN_VIEW.get(name, ()))
        return Group(name, title, rows, self._url(name), note=CONTENTS.get(name, "")) if keys else None

    def _work(self, workload_id: str) -> Group:
        kind = use_of(self.questions.workloads[workload_id])
        shown = {
            "kind",
            *MODEL_FIELDS,
            "precision",
            "load",
            *USES[kind][1],
            *ON_LOAD_PAGE,
        }
        keys = [workload_key(workload_id, name) for name in WORK_QUESTIONS if name not in shown]
        page = WORK_PREFIX + workload_id
        note = CONTENTS.get(kind, "")
        return Group(
            page, self.questions.title(workload_id), self._rows(keys, page), self._url(page), note=note
        )

    @property
    def optional(self) -> list[Group]:
        sections = filter(None, map(self._section, dict.fromkeys([*IN_VIEW, *WHY])))
        return [*sections, *map(self._work, self.questions.workloads)]

    def _page_of(self, key: str) -> str:
        workload_id, name = split_key(key)
        if workload_id:
            return "models" if name in ("kind", "model") else WORK_PREFIX + workload_id
        homes = [section for section, (_, group) in SECTIONS.items() if key in [q.name for q in group]]
        return homes[0] if homes else "models"

    def faults(self, errors: Iterable[FieldError]) -> list[Row]:
        """What stands between these answers and a design."""
        known = {asked.key for asked in self.questions}
        return [
            Row(
                self.questions.label(key) if (key := error["field"]) in known else "",
                error["message"],
                self._url(self._page_of(key), key if key in known else ""),
            )
            for error in errors
        ]
