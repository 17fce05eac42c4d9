"""Walks every URL of the site in six roles. A new URL fails here until it has a line in `routes`."""

from copy import deepcopy
from dataclasses import dataclass, field

from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from sizing.documents.pdf import Pdf
from tests.catalog.edits import edit_part
from upstation.accounts.first_run import setup_path
from upstation.catalog.models import AiModel, Part
from upstation.projects.services.creating import create_project
from upstation.projects.services.issuing import issue
from upstation.projects.services.lifecycle import change
from upstation.projects.services.links import ensure_link

NOBODY = set()
ADMINISTRATOR = {"administrator"}
STAFF = {"engineer", *ADMINISTRATOR}
EDIT_LINK = {"edit link"}
REPLYING = {"link to accept", *EDIT_LINK}
ANY_LINK = {"read-only link", *REPLYING}
EVERYONE = {"visitor", *ANY_LINK, *STAFF}

# Stands for the role's own link. A visitor, and staff, hold only a made-up one.
TOKEN = object()
COST, NOTE = "271828", "They would pay more"


@dataclass
class Route:
    who: set
    args: list = field(default_factory=list)
    method: str = "GET"
    # What those who may open it get. A POST carries an empty form, so it may well be turned down.
    gives: tuple = (200,)
    data: dict = field(default_factory=dict)
    path: str = ""


def each(namespace, names, *args, **kwargs):
    return {namespace + name: Route(*args, **kwargs) for name in names.split()}


def routes(project, user, version):
    own, scenario = [project.pk], [project.scenario.pk]
    posted, page_or_redirect = {"method": "POST", "gives": (302,)}, {"gives": (200, 302)}
    part, model = Part.objects.first().pk, AiModel.objects.first().pk
    return {
        **each("", "home robots", EVERYONE),
        **each("explore:", "accuracy hardware", EVERYONE),
        **each("api:", "docs openapi", EVERYONE),
        **each("api:", "size predict pdf", EVERYONE, method="POST", gives=(400, 415, 422)),
        # Signing in
        **each("account_", "login logout inactive reset_password", EVERYONE, **page_or_redirect),
        **each("account_reset_password_", "done from_key_done", EVERYONE),
        "account_reset_password_from_key": Route(EVERYONE, ["1", "made-up"]),
        "account_change_password": Route(STAFF),
        "accounts:setup": Route(NOBODY, path=setup_path()),
        "accounts:logo": Route(EVERYONE, gives=(404,)),
        **each("accounts:", "people company mail", ADMINISTRATOR),
        "accounts:person": Route(ADMINISTRATOR, [user.pk]),
        "accounts:invite": Route(ADMINISTRATOR, [user.pk], **posted),
        # The catalog
        **each("catalog:", "index json index_md sizing sizing_md builds llms", EVERYONE),
        "catalog:kind": Route(EVERYONE, ["gpu"]),
        **each("catalog:", "manage export history", STAFF),
        "catalog:version": Route(STAFF, [version.pk]),
        "catalog:import": Route(ADMINISTRATOR),
        "catalog:preview": Route(ADMINISTRATOR, [1], gives=(302,)),
        "catalog:undo": Route(ADMINISTRATOR, [version.pk], **posted),
        **each("catalog:", "admin admin_login admin_catalog", ADMINISTRATOR, gives=(302,)),
        **each("catalog:", "parts add_part ai_models add_ai_model conventions", ADMINISTRATOR),
        "catalog:part": Route(ADMINISTRATOR, [part]),
        "catalog:ai_model": Route(ADMINISTRATOR, [model]),
        # Customers
        "projects:start": Route(EVERYONE),
        **each("projects:", "result version compare", ANY_LINK, [TOKEN]),
        "projects:file": Route(ANY_LINK, [TOKEN, "bill.csv"]),
        "projects:proposal": Route(ANY_LINK, [TOKEN, 1]),
        "projects:proposal_file": Route(ANY_LINK, [TOKEN, 1, "proposal.pdf"]),
        **each("projects:", "ask share check", EDIT_LINK, [TOKEN]),
        **each("projects:", "question decline accept", REPLYING, [TOKEN, 1]),
        "projects:step": Route(EDIT_LINK, [TOKEN, "models"]),
        "projects:details": Route(EDIT_LINK, [TOKEN, "site"]),
        "projects:evidence": Route(EDIT_LINK, [TOKEN, "0001"], **page_or_redirect),
        "projects:design_part": Route(ANY_LINK, [TOKEN, "bill"]),
        **each("projects:", "adopt undo", EDIT_LINK, [TOKEN], **posted),
        "projects:answer": Route(EDIT_LINK, [TOKEN], data={"version": 1}, **posted),
        # The workspace
        **each("projects:", "list export", STAFF),
        "projects:send": Route(STAFF, [*own, 1], gives=(302,)),
        "projects:new": Route(STAFF, **posted),
        "projects:open": Route(STAFF, own, gives=(302,)),
        **each("projects:", "about staff_compare", STAFF, own),
        "projects:act": Route(STAFF, own, data={"action": "archive"}, **posted),
        "projects:erase": Route(ADMINISTRATOR, own),
        "projects:staff_proposal": Route(STAFF, [*own, 1]),
        "projects:staff_proposal_file": Route(STAFF, [*own, 1, "proposal.pdf"]),
        **each("projects:edit_", "design pricing proposal", STAFF, scenario),
        **each("projects:live_", "design pricing proposal", STAFF, scenario),
        **each("projects:", "full_design choices scenarios history reprice", STAFF, scenario),
        "projects:pin_choices": Route(STAFF, [*scenario, "pdu"]),
        "projects:staff_file": Route(STAFF, [*scenario, "bill.csv"]),
        "projects:staff_evidence": Route(STAFF, [*scenario, "0001"], **page_or_redirect),
        "projects:issue": Route(STAFF, scenario, method="POST", gives=(409,)),
        "projects:scenario_act": Route(STAFF, scenario, data={"action": "copy"}, **posted),
        "projects:restore": Route(STAFF, [*scenario, 1], **posted),
    }


def url_names(patterns, namespace=""):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            inner = f"{namespace}{pattern.namespace}:" if pattern.namespace else namespace
            yield from url_names(pattern.url_patterns, inner)
        else:
            yield namespace + (pattern.name or str(pattern.pattern))


def is_refusal(response):
    to_sign_in = response.status_code == 302 and "/login/" in response.url
    return to_sign_in or response.status_code in (403, 404, 405)


def send(client, method, path, data):
    """One request, which leaves the database and the session as it found them."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = client.post(path, data) if method == "POST" else client.get(path)
        body = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies = cookies
    return response, body


def faults_at(name, route, role, client, token, secrets):
    path = route.path or reverse(name, args=[token if arg is TOKEN else arg for arg in route.args])
    allowed = role in route.who
    for method in [route.method] if allowed else ["GET", "POST"]:
        response, body = send(client, method, path, route.data)
        if not (response.status_code in route.gives if allowed else is_refusal(response)):
            yield f"{role}: {method} {name} gave {response.status_code} {response.get('Location', '')}"
        yield from (f"{role}: {name} shows {secret}" for secret in secrets if secret in body)


def test_every_url_is_known_and_opens_only_for_its_roles(
    engineer, engineer_client, administrator_client, monkeypatch
):
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_pdf", lambda *_: Pdf(b"%PDF", 1))
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_docx", lambda *_: b"Word")
    link = create_project({"gpus": 16, "platform": "h200"})
    version = edit_part("hgx-h200", None, cost=COST)
    project = link.project
    project.notes.create(author=engineer, text=NOTE)
    issue(project.scenario, engineer)
    mailed = project.links.create(kind="sign", recipient="buyer@example.com")
    # Handed back, so that the edit link edits.
    change(project, owner=None)

    known = routes(project, engineer, version)
    assert sorted(url_names(get_resolver().url_patterns)) == sorted(known)

    for_staff_only = [COST, f"{int(COST):,}", NOTE]
    roles = {
        "visitor": (Client(), "made-up", [*for_staff_only, link.token]),
        "read-only link": (
            Client(),
            ensure_link(project, "view").token,
            [*for_staff_only, link.token, mailed.token],
        ),
        "link to accept": (Client(), mailed.token, [*for_staff_only, link.token]),
        "edit link": (Client(), link.token, [*for_staff_only, mailed.token]),
        "engineer": (engineer_client, "made-up", []),
        "administrator": (administrator_client, "made-up", []),
    }
    faults = [
        fault
        for name, route in known.items()
        for role, holder in roles.items()
        for fault in faults_at(name, route, role, *holder)
    ]
    assert faults == [], "\n".join(faults)
