from itertools import count

import pytest
from django.urls import reverse

from sizing.documents.pdf import Pdf
from upstation.projects.models import Link, Scenario
from upstation.projects.services.creating import create_project
from upstation.projects.services.issuing import issue
from upstation.projects.services.links import ensure_link
from upstation.projects.services.mailing import proposal_url, send_proposal
from upstation.projects.services.saving import save


@pytest.fixture
def edit_link(db):
    """A customer's project for two H200 servers, which list at $323,685 each."""
    return create_project({"gpus": 16, "platform": "h200", "coupled": True})


@pytest.fixture
def project(edit_link):
    return edit_link.project


@pytest.fixture
def view_link(project):
    return ensure_link(project, Link.Kind.VIEW)


@pytest.fixture
def scenario(project):
    return project.scenario


@pytest.fixture
def stored(scenario):
    """Reads the scenario's answers and commercials afresh."""
    return lambda: Scenario.objects.get(pk=scenario.pk).fields


@pytest.fixture
def edit(scenario, engineer):
    """Saves changes as an engineer who has seen the latest version."""

    def apply(changes):
        scenario.refresh_from_db()
        return save(scenario, changes, base=scenario.version, author=engineer)

    return apply


@pytest.fixture
def at(scenario):
    """The address of one of the scenario's staff pages."""
    return lambda name, *args: reverse(f"projects:{name}", args=[scenario.pk, *args])


@pytest.fixture
def post_live(engineer_client, scenario, at):
    """Posts to a pane of the editor as its script does, and gives the reply."""

    def post(fields, pane="design", client=engineer_client, base=None, tab="first"):
        scenario.refresh_from_db()
        base = base or scenario.version
        response = client.post(at(f"live_{pane}"), {"base": base, "seen": base, "tab": tab, **fields})
        assert response.status_code == 200
        return response.json()

    return post


@pytest.fixture
def renders(monkeypatch):
    """Stands in for the slow PDF renderer, never giving the same bytes twice. Lists what it was given."""
    calls, serial = [], count(1)

    def render(*arguments):
        calls.append(arguments)
        return Pdf(content=b"%%PDF %d" % next(serial), pages=1)

    monkeypatch.setattr("upstation.projects.proposals.content.proposal_pdf", render)
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_docx", lambda *_: b"Word")
    monkeypatch.setattr("upstation.projects.downloads.estimate_pdf", render)
    return calls


@pytest.fixture
def issued(scenario, engineer, renders):
    return issue(scenario, engineer).proposal


@pytest.fixture
def send(issued, engineer):
    """Mails the latest proposal, and gives the address of its page for that recipient."""

    def mail(recipient="buyer@example.com", kind=Link.Kind.SIGN):
        latest = issued.project.proposals.first()
        send_proposal(latest, {recipient: kind}, "Here it is.", engineer, "http://testserver")
        return proposal_url("", Link.objects.get(recipient=recipient, revoked_at=None), latest)

    return mail


@pytest.fixture
def accept(client):
    signed = {"name": "Zelda Buyer", "title": "CFO", "order_number": "PO-4711", "agreed": "on"}
    return lambda url, **typed: client.post(f"{url}accept/", signed | typed)
