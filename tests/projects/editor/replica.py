"""The editor's page without a browser: the rules of saver.js, one request at a time."""

import re
from dataclasses import dataclass
from itertools import count, takewhile

from django.urls import reverse

from tests.conftest import client_of

TABS = count(1)


@dataclass(eq=False)
class Edit:
    value: str
    base: int
    was: str | None = None
    is_command: bool = False
    message: str = ""
    conflict: int = 0


class Replica:
    def __init__(self, user, scenario, pane):
        self.client, self.tab = client_of(user), f"tab{next(TABS)}"
        self.address = reverse(f"projects:live_{pane}", args=[scenario.pk])
        self.fields, self.pending, self.refused = {}, {}, {}
        self.seen, self.stamp, self.turn, self.added = 0, "", 0, 0
        self.unanswered, self.failed, self.figures, self.troubles, self.stragglers = None, False, "", [], []
        self.wait()

    def state(self):
        if self.refused or self.failed:
            return "Not saved"
        return "Saving…" if self.pending or not self.stamp else "Saved"

    def shown(self, key):
        return self.fields[key]

    def total(self):
        return self.figures

    def type(self, key, text):
        before, earlier = self.fields[key], self.pending.get(key) or self.refused.get(key)
        self.pending[key] = (
            Edit(text, earlier.base, earlier.was) if earlier else Edit(text, self.seen, before)
        )
        self.fields[key] = text
        return before

    def add_line(self):
        self.added += 1
        self.pending[f"add:quote.custom.{self.tab[3:]}a{self.added}"] = Edit(
            "support", self.seen, is_command=True
        )

    def reset(self, item):
        moot = [name for name in self.pending | self.refused if item in name]
        bases = [
            edits.pop(name).base for edits in (self.pending, self.refused) for name in moot if name in edits
        ]
        self.pending[f"remove:{item}"] = Edit("", min([self.seen, *bases]), is_command=True)
        return [text for key, text in self.fields.items() if key.startswith(item)]

    def problems(self):
        return {name: edit.message for name, edit in self.refused.items()}

    def choose(self, name, mine):
        refusal = self.refused.pop(name)
        latest = self.pending.get(name, refusal)
        if mine and refusal.conflict:
            self.pending[name] = Edit(latest.value, refusal.conflict, latest.was, latest.is_command)
        else:
            self.pending.pop(name, None)
            self.stamp = ""
            self._show(self.client.get(self.address).json())
        return refusal.message

    def wait(self):
        """One request, which meets the next trouble that is in store."""
        trouble = self.troubles.pop(0) if self.troubles else None
        self.failed = trouble in ("offline", "reply lost", "delayed")
        if self.unanswered or self.pending:
            self._send(trouble)
        elif not self.failed:
            response = self.client.get(
                self.address, {"seen": self.seen, "stamp": self.stamp, "tab": self.tab}
            )
            if response.status_code == 200:
                self._show(response.json())

    def straggle(self):
        if self.stragglers:
            self.client.post(self.address, self.stragglers.pop(0))

    def _next_save(self):
        (name, first), *others = self.pending.items()
        alike = lambda pair: not (first.is_command or pair[1].is_command) and pair[1].base == first.base  # noqa: E731
        batch, self.turn = {name: first} | dict(takewhile(alike, others)), self.turn + 1
        body = {"base": first.base, "seen": self.seen, "tab": self.tab, "turn": self.turn}
        body |= {name: edit.value for name, edit in batch.items()}
        return batch, body | {f"was:{name}": edit.was for name, edit in batch.items() if edit.was is not None}

    def _send(self, trouble):
        batch, body = self.unanswered = self.unanswered or self._next_save()
        if trouble in ("delayed", "repeated"):
            self.stragglers.append(body)
        if trouble in ("offline", "delayed"):
            return
        reply = self.client.post(self.address, body).json()
        if trouble == "reply lost":
            return
        self.unanswered = None
        for name in batch.keys() & self.pending.keys():
            edit, conflict = batch[name], reply["conflicts"].get(name)
            is_latest = self.pending[name] is edit
            self.refused.pop(name, None)
            if is_latest:
                del self.pending[name]
            if message := conflict or (is_latest and reply["errors"].get(name)):
                edit.message, edit.conflict = message, reply["judged"] if conflict else 0
                self.refused[name] = edit
        self._show(reply)

    def _show(self, reply):
        drawn = re.findall(r"<input [^>]*>", "".join(reply["regions"]))
        for attributes in (dict(re.findall(r'(\w+)="([^"]*)"', tag)) for tag in drawn):
            if (name := attributes.get("name")) not in self.pending | self.refused:
                self.fields[name] = attributes.get("value", "")
        self.seen, self.stamp, self.figures = reply["version"], reply["stamp"], reply["regions"][0]
