"""The real server's workers are killed outright, as an out-of-memory killer or a power cut would."""

import json
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from threading import Event
from urllib.parse import urlencode

import pytest

from sizing.documents.pdf.renderer import PROCESSORS

CSRF = "a" * 32
PATIENCE_S = 240

SET_UP = """
from django.test import Client
from upstation.accounts.models import User
from upstation.projects.services.creating import create_project
engineer = User.objects.create_user("engineer@example.com")
create_project({"gpus": 8}, owner=engineer)
client = Client()
client.force_login(engineer)
print(client.cookies["sessionid"].value)
"""

READ_BACK = """
import json
from upstation.projects.models import Project
from upstation.projects.proposals.content import content_of
project = Project.objects.get()
print(json.dumps({
    "status": project.status,
    "version": project.scenario.version,
    "fields": project.scenario.fields,
    "revisions": [[r.number, r.fields] for r in project.scenario.revisions.order_by("number")],
    "proposals": [
        [p.revision, bytes(p.pdf).strip().endswith(b"%%EOF"), content_of(p).quote.total == project.total]
        for p in project.proposals.all()
    ],
}))
"""

DIE_INSIDE_THE_COMMIT = """
import os, signal
from django.db.models.signals import post_save
from upstation.projects.models import Project, Proposal
from upstation.projects.services.issuing import issue
post_save.connect(lambda **_: os.kill(os.getpid(), signal.SIGKILL), Proposal, weak=False)
project = Project.objects.get()
issue(project.scenario, project.owner)
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "The server never got there"
        time.sleep(0.05)
    return result


def children_of(pid):
    return [
        int(each)
        for each in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False).stdout.split()
    ]


class Site:
    def __init__(self, server, upstation):
        self.server, self.upstation = server, upstation
        self.session = self.run(SET_UP).stdout.strip()

    def run(self, script):
        return self.upstation("shell", "--verbosity", "0", "--command", script)

    def stored(self):
        return json.loads(self.run(READ_BACK).stdout)

    def post(self, path, form):
        """The status and the body, or None if the worker died first."""
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": f"sessionid={self.session}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
        }
        connection = HTTPConnection(self.server.url.removeprefix("http://"), timeout=PATIENCE_S)
        try:
            connection.request("POST", f"/staff/scenarios/1/{path}", urlencode(form), headers)
            response = connection.getresponse()
            return response.status, response.read()
        except (OSError, HTTPException):
            return None
        finally:
            connection.close()

    def kill_workers(self):
        for pid in children_of(self.server.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


@pytest.fixture
def site(serving, upstation):
    with serving() as server:
        yield Site(server, upstation)


def test_every_acknowledged_save_outlives_its_worker(site):
    acknowledged, cut_off, enough = [], [], Event()

    def keep_saving(writer):
        key, quantity = f"quote.lines.compute:part{writer}.quantity", 0
        while not enough.is_set():
            quantity += 1
            answer = site.post("design/live/", {key: quantity, "base": 1, "seen": 1, "tab": writer})
            if answer is None:
                cut_off.append(key)
                continue
            reply = json.loads(answer[1])
            assert (reply["errors"], reply["conflicts"]) == ({}, {})
            acknowledged.append((reply["version"], key, quantity))

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(keep_saving, writer) for writer in range(4)]
        try:
            for _ in range(3):
                wanted = len(acknowledged) + 12
                until(lambda wanted=wanted: len(acknowledged) >= wanted or any(w.done() for w in writers))
                site.kill_workers()
        finally:
            enough.set()
    for writer in writers:
        writer.result()

    stored = site.stored()
    revisions = dict(stored["revisions"])
    assert cut_off
    assert list(revisions) == list(range(1, stored["version"] + 1))
    assert stored["fields"] == revisions[stored["version"]]
    for version, key, quantity in acknowledged:
        assert revisions[version][key] == quantity
        assert stored["fields"][key] >= quantity


def test_no_proposal_is_half_made(site):
    nothing, whole = ("draft", []), ("issued", [[1, True, True]])

    def standing():
        stored = site.stored()
        return stored["status"], stored["proposals"]

    assert site.run(DIE_INSIDE_THE_COMMIT).returncode == -signal.SIGKILL
    assert standing() == nothing

    regions = json.loads(site.post("proposal/live/", {"base": 1, "seen": 1, "tab": "a"})[1])["regions"]
    shown = {"shown": re.search(r'name="shown" value="(\w+)"', regions[1])[1], "revision": 1}
    with ThreadPoolExecutor(1) as pool:
        for delay_s in (0.1, 0.5, 1.5):
            pressed = pool.submit(site.post, "proposal/issue/", shown)
            time.sleep(delay_s)
            site.kill_workers()
            assert standing() in ([whole] if pressed.result() else [nothing, whole])

    assert until(lambda: site.post("proposal/issue/", shown))[0] == 302
    site.kill_workers()
    assert standing() == whole


@pytest.mark.skipif(len(PROCESSORS) < 2, reason="Takes Linux, and two processors")
def test_workers_keep_to_processors_of_their_own_and_so_does_a_replacement(serving):
    def settled(server, gone=None):
        """A worker starts its renderer once it has taken its place."""
        workers = children_of(server.pid)
        return len(workers) == 2 and gone not in workers and all(map(children_of, workers)) and workers

    with serving(UPSTATION_WORKERS="2") as server:
        kept, killed = until(lambda: settled(server))
        os.kill(killed, signal.SIGKILL)
        workers = until(lambda: settled(server, gone=killed))
        first, second = map(os.sched_getaffinity, workers)
        assert (first & second, first | second) == (set(), PROCESSORS)
        until(lambda: os.sched_getaffinity(children_of(kept)[0]) == PROCESSORS)
