"""A customer in the wizard and an engineer in the editor, sending what their browsers would."""

import json
import secrets
from dataclasses import dataclass, field
from itertools import count

import django.test

from tools.benchmark.requirements import Request, with_serving
from tools.benchmark.servers import Client, WrongReplyError
from upstation.accounts.models import User
from upstation.projects.answers.requirement import answers_from
from upstation.projects.models import Link, Revision
from upstation.projects.services.creating import create_project

LOAD, PROMPT = "workloads.0001.concurrent_requests", "workloads.0001.input_tokens"
_serial, _prompt_tokens = count(1), count(1500)


def new_project(request: Request) -> Link:
    return create_project(answers_from(request))


def typical_projects(how_many: int) -> list[Link]:
    """No two in a run have the same answers, even after the same edit."""
    requests = list(with_serving().values())
    return [
        new_project(requests[index % len(requests)] | {"ownership": {"pue": 1.3 + next(_serial) / 10_000}})
        for index in range(how_many)
    ]


def staff_client(port: int) -> Client:
    user, _ = User.objects.get_or_create(email="engineer@example.com")
    browser = django.test.Client()
    browser.force_login(user)
    return Client(port, {name: cookie.value for name, cookie in browser.cookies.items()})


def _download(client: Client, path: str) -> None:
    if not client.ask(path).body.startswith(b"%PDF"):
        raise WrongReplyError(f"{path} is no PDF")


def download_estimate(client: Client, link: Link) -> None:
    _download(client, f"/p/{link.token}/files/estimate.pdf")


def preview_proposal(staff: Client, link: Link) -> None:
    _download(staff, f"/staff/scenarios/{link.project.main_id}/files/preview.pdf")


@dataclass
class Person:
    """Changes one answer again and again, never to a value that it had before."""

    client: Client
    link: Link
    key: str = LOAD
    version: int = 1
    tab: str = field(default_factory=lambda: secrets.token_hex(8))
    acknowledged: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.answers, self.scenario_id = self.link.project.scenario.answers, self.link.project.main_id
        self._values = _prompt_tokens if self.key == PROMPT else count(self.answers.get(self.key, 0) + 3, 3)

    def lost_edits(self) -> int:
        """Values that the server accepted and the history lacks, and the last one if it does not stand."""
        revisions = Revision.objects.filter(scenario=self.scenario_id).order_by("number")
        stored = [revision.answers.get(self.key) for revision in revisions]
        lost = set(self.acknowledged) - set(stored)
        return len(lost | (set(self.acknowledged[-1:]) - set(stored[-1:])))


class Customer(Person):
    def _send_load(self, *, typing: bool) -> str:
        value = next(self._values)
        said = {key: said for key, said in self.answers.items() if key.endswith(("requests", "preset"))}
        form = said | {self.key: value, "version": self.version, "tab": self.tab, "action": "continue"}
        path = f"/p/{self.link.token}/questions/load/"
        reply = self.client.ask(path, form, expect=[200 if typing else 302], htmx=typing)
        self.acknowledged.append(value)
        self.version += 1
        return reply.location

    def type(self) -> None:
        """The running estimate that follows a keystroke."""
        self._send_load(typing=True)

    def step(self) -> None:
        """From pressing Continue to having the next question: two requests."""
        self.client.ask(self._send_load(typing=False))

    def read_design(self) -> None:
        self.client.ask(f"/p/{self.link.token}/")


class Engineer(Person):
    stamp = ""

    @property
    def _path(self) -> str:
        return f"/staff/scenarios/{self.scenario_id}/design/live/"

    def edit(self) -> None:
        value = next(self._values)
        form = {self.key: value, "base": self.version, "seen": self.version, "tab": self.tab}
        reply = json.loads(self.client.ask(self._path, form | {"turn": len(self.acknowledged) + 1}).body)
        if refused := reply["errors"] or reply["conflicts"]:
            raise WrongReplyError(f"An edit was refused: {refused}")
        self.acknowledged.append(value)
        self.version, self.stamp = reply["version"], reply["stamp"]

    def poll(self) -> None:
        """An open editor asks each second whether anyone else has saved."""
        address = f"{self._path}?seen={self.version}&tab={self.tab}&stamp={self.stamp}"
        if body := self.client.ask(address, expect=[200, 204]).body:
            reply = json.loads(body)
            self.version, self.stamp = reply["version"], reply["stamp"]
