"""A customer's answers while the wizard has them, before and after there is a project."""

import re
import secrets
from dataclasses import dataclass

from django.http import QueryDict

from sizing.engine.catalog.snapshot import Catalog
from upstation.catalog.models import CatalogVersion
from upstation.catalog.versions import catalog_by_digest, current_version
from upstation.projects.access import Access
from upstation.projects.answers.keys import Answers, Changes, merged
from upstation.projects.models import Revision
from upstation.projects.outcome import Outcome, outcome_of
from upstation.projects.services.creating import create_project
from upstation.projects.services.saving import Conflict, save


def _sent_version(data: QueryDict | None, name: str, latest: int) -> int:
    """0 if the form gives none that exists."""
    text = data.get(name, "") if data else ""
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) and int(text) <= latest else 0


@dataclass
class Draft:
    """`seen` are the answers at `version`, which the open page was drawn from. `tab` names that page.

    `told` is the version whose conflicting changes the customer has been shown, and may now overwrite.
    """

    access: Access | None
    prices: CatalogVersion
    seen: Answers
    version: int = 0
    tab: str = ""
    token: str = ""
    told: int = 0

    @classmethod
    def new(cls) -> "Draft":
        return cls(None, current_version(), {})

    @classmethod
    def of(cls, access: Access, data: QueryDict | None = None) -> "Draft":
        scenario = access.scenario
        version, seen = _sent_version(data, "version", scenario.version) or scenario.version, scenario.answers
        if version != scenario.version:
            earlier = scenario.revisions.filter(number=version).values_list("answers", flat=True).first()
            seen = seen if earlier is None else earlier
        tab = data.get("tab", "") if data else ""
        tab = tab[:32] if tab.isascii() and tab.isalnum() else secrets.token_hex(8)
        told = _sent_version(data, "told", scenario.version)
        return cls(access, scenario.catalog_version, seen, version, tab, access.token, told)

    @property
    def catalog(self) -> Catalog:
        return catalog_by_digest(self.prices.digest)

    @property
    def answers(self) -> Answers:
        return self.access.scenario.answers if self.access else self.seen

    def outcome(self, said: Changes | None = None) -> Outcome:
        """What the answers would give with `said` among them."""
        commercials = self.access.scenario.commercials if self.access else {}
        answers = merged(self.answers, said or {})
        state = Revision(answers=answers, commercials=commercials, catalog_version=self.prices)
        return outcome_of(state, explain=False)

    def save(self, said: Changes) -> dict[str, Conflict]:
        """Gives the answers that this page changed and somebody else had changed first."""
        if self.access is None:
            self.seen = merged(self.seen, said)
            self.token = create_project(self.seen).token
            return {}
        changes = {key: value for key, value in said.items() if value != self.answers.get(key)}
        conflicts = save(self.access.scenario, changes, base=self.version, tab=self.tab).conflicts
        # A field that was left alone here gives way silently.
        mine = {key: said[key] for key in conflicts if said[key] != self.seen.get(key)}
        if mine and self.told:
            return save(self.access.scenario, mine, base=self.told, tab=self.tab).conflicts
        return {key: conflicts[key] for key in mine}
