"""A customer's answers while the wizard has them, before and after there is a project."""

import re
import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from django.http import QueryDict

from sizing.engine.catalog.snapshot import Catalog
from upstation.catalog.models import CatalogVersion
from upstation.catalog.versions import catalog_by_digest, current_version
from upstation.projects.access import Access
from upstation.projects.answers.keys import (
    Answers,
    Changes,
    all_workloads,
    merged,
    split_key,
    workload_key,
)
from upstation.projects.forms import whole_number
from upstation.projects.models import Revision, Scenario
from upstation.projects.outcome import Outcome, outcome_of
from upstation.projects.services.creating import create_project
from upstation.projects.services.saving import save, written_by_others


class Told(NamedTuple):
    """The conflicts that a page has shown, as of one version. Sending the page again overwrites those."""

    scenario: int = 0
    version: int = 0
    keys: frozenset[str] = frozenset()

    @classmethod
    def read(cls, text: str) -> "Told":
        scenario, version, *keys = [*text.split(), "", ""]
        return cls(whole_number(scenario), whole_number(version), frozenset(filter(None, keys)))

    def __str__(self) -> str:
        return " ".join([str(self.scenario), str(self.version), *sorted(self.keys)])


@dataclass
class Draft:
    """`seen` are the answers that the open page was drawn from: those of one `version` of one `scenario`.

    `tab` names that page, and `turn` counts its saves. If what it was drawn from has been deleted, it is not
    `is_known`, and what was edited on it can't be told from what wasn't.
    """

    access: Access | None
    prices: CatalogVersion
    seen: Answers
    scenario: int = 0
    version: int = 0
    token: str = ""
    tab: str = field(default_factory=lambda: secrets.token_hex(8))
    turn: int = 0
    told: Told = field(default_factory=Told)
    is_known: bool = True

    @classmethod
    def new(cls) -> "Draft":
        return cls(None, current_version(), {})

    @classmethod
    def of(cls, access: Access, data: QueryDict | None = None) -> "Draft":
        main, data = access.scenario, data or QueryDict()
        scenario = whole_number(data.get("scenario")) or main.pk
        version = whole_number(data.get("version")) or main.version
        draft = cls(access, main.catalog_version, main.answers, scenario, version, access.token)
        if (scenario, version) != (main.pk, main.version):
            own = Revision.objects.filter(scenario__project=access.project, scenario=scenario)
            earlier = own.filter(number=version).values_list("answers", flat=True).first()
            draft.seen, draft.is_known = earlier or {}, earlier is not None
        if re.fullmatch(r"[0-9A-Za-z]{1,32}", tab := data.get("tab", "")):
            draft.tab, draft.turn = tab, whole_number(data.get("turn"))
        if (told := Told.read(data.get("told", ""))).scenario == main.pk:
            draft.told = told
        return draft

    @property
    def catalog(self) -> Catalog:
        return catalog_by_digest(self.prices.digest)

    @property
    def answers(self) -> Answers:
        return self.access.scenario.answers if self.access else self.seen

    @property
    def is_closed(self) -> bool:
        return self.access is not None and not self.access.can_edit

    @property
    def has_moved(self) -> bool:
        """Whether another scenario has become the main one since the page was drawn."""
        return self.access is not None and self.scenario != self.access.scenario.pk

    def edits(self, said: Changes) -> Changes:
        """Those that the person at this page made."""
        return {key: value for key, value in said.items() if value != self.seen.get(key)}

    def outcome(self, said: Changes | None = None) -> Outcome:
        """What the answers would give with the edits among `said`."""
        commercials = self.access.scenario.commercials if self.access else {}
        answers = merged(self.answers, self.edits(said or {}))
        state = Revision(answers=answers, commercials=commercials, catalog_version=self.prices)
        return outcome_of(state, explain=False)

    def _changed_by_others(self, main: Scenario, said: Changes) -> tuple[set[str], set[str]]:
        """The keys that are no longer as this page shows them, and the workloads that were removed."""
        # None of another scenario's answers has been seen on this page.
        keys = {*said, *self.seen} if self.has_moved else set(written_by_others(main, self.version, self.tab))
        missing = all_workloads(self.seen).keys() - all_workloads(main.answers).keys()
        removed = {each for each in missing if workload_key(each, "kind") in keys}
        return keys | {key for key in said if split_key(key)[0] in removed}, removed

    def save(self, said: Changes, *, is_sent: bool = True) -> set[str]:
        """Gives the keys that this page edited and somebody else had changed first, and leaves those alone.

        A workload that they removed is given by its kind. Once the person has been told, a page that
        `is_sent` overwrites them all; a save made while typing never does.
        """
        if self.access is None:
            self.seen = merged(self.seen, said)
            self.token = create_project(self.seen).token
            return set()
        main, edits = self.access.scenario, self.edits(said)
        theirs, removed = self._changed_by_others(main, said)
        # A field that was left alone here gives way silently.
        mine = {key: value for key, value in said.items() if key in edits or key not in theirs}
        changes = {key: value for key, value in mine.items() if value != main.answers.get(key)}
        wanted = removed & {split_key(key)[0] for key in changes}
        contested = {key for key in changes.keys() & theirs if split_key(key)[0] not in removed}
        contested |= {workload_key(each, "kind") for each in wanted}
        base = main.version
        if contested and is_sent and contested <= self.told.keys:
            restored = {key: value for key, value in self.seen.items() if split_key(key)[0] in wanted}
            changes, contested, base = restored | changes, set(), self.told.version
        elif contested:
            # Sending a page can add a model, which must not happen again when it is sent a second time.
            changes = {} if is_sent else {key: changes[key] for key in changes.keys() - theirs}
        saved = save(main, changes, base=base, tab=self.tab, turn=self.turn, together=True)
        contested |= saved.conflicts.keys()
        self.told = Told(main.pk, main.version, frozenset(contested))
        return contested
