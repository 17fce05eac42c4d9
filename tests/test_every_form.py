"""Finds every form on every page, and sends it twice, as a double click or a lost reply would.

A new form fails here until `typed` has what it needs to go through.
"""

import re
from copy import deepcopy
from datetime import timedelta
from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse
from django.utils.timezone import now
from post_office.models import STATUS, Email

from sizing.documents.pdf import Pdf
from tests.catalog.edits import edit_part
from tests.conftest import PASSWORD, client_of
from tests.forms import buttons
from tests.test_every_url import ADMINISTRATOR, TOKEN, routes
from upstation.accounts.first_run import setup_path
from upstation.accounts.invitations import password_link
from upstation.accounts.models import User
from upstation.catalog.models import Upload
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project
from upstation.projects.services.expiry import keep
from upstation.projects.services.issuing import issue
from upstation.projects.services.mailing import send_proposal
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario

NEW_PASSWORD = "another long password"
PRICES = b"sku,price\nhgx-b300,100\n"
REPLY = {"name": "Buyer", "email": "buyer@example.com", "text": "Why?"}
BERT = {
    "slug": "new",
    "name": "New",
    "params_b": 0.11,
    "active_params_b": 0.11,
    "vocab": 30522,
    "max_context": 512,
}
BERT |= {
    "layers": 12,
    "full_attention_layers": 12,
    "hidden_size": 768,
    "attention_heads": 12,
    "kv_heads": 12,
    "head_dim": 64,
}
# They work something out, and store nothing.
CALCULATORS = {"api:size", "api:predict", "api:pdf"}
WRITE = re.compile(r'(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
COUNTS = {"core_operation", "core_ratewindow", "core_cacheentry", "django_session"}


def typed(route):
    new_password = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    log = {"log-file": SimpleUploadedFile("log.csv", b"time,in,out\n1,50,5\n2,50,5\n")}
    return {
        "account_login": {"login": "engineer@example.com", "password": PASSWORD},
        "account_change_password": {"oldpassword": PASSWORD, **new_password},
        "account_reset_password": {"email": "engineer@example.com"},
        "account_reset_password_from_key": new_password,
        "accounts:setup": {"name": "First", "email": "first@example.com", "password": NEW_PASSWORD},
        "accounts:people": {"name": "New", "email": "new@example.com"},
        "accounts:company": {"name": "Seller"},
        "catalog:add_ai_model": BERT,
        "catalog:import": {"file": SimpleUploadedFile("prices.csv", PRICES)},
        "projects:about": {"customer": "Acme", "text": "Call back"},
        "projects:ask": {"contact_name": "Buyer", "contact_email": "buyer@example.com"},
        "projects:evidence": log,
        "projects:staff_evidence": log,
        "projects:send": {"to": "buyer@example.com"},
        "projects:question": REPLY,
        "projects:decline": REPLY,
        "projects:accept": REPLY | {"title": "CFO", "order_number": "PO-1", "agreed": "on"},
        "projects:erase": {"extent": "everything", "sure": "on"},
    }.get(route, {})


def send(button, route, cookies):
    """The response, what a browser acts on in it, and the tables that were written."""
    browser = Client(enforce_csrf_checks=True)
    browser.cookies = deepcopy(cookies)
    with CaptureQueriesContext(connection) as queries:
        response = button.press(browser, typed(route))
    written = {match[1] for query in queries if (match := WRITE.match(query["sql"]))}
    reply = response.status_code, response.get("Location"), response.cookies.output()
    return response, reply, written - COUNTS


class Walk:
    def __init__(self, outbox):
        self.outbox, self.tried, self.went_through = outbox, set(), set()

    def page(self, client, address):
        self.forms_of(client, client.get(address, follow=True))

    def forms_of(self, client, response):
        for button in buttons(response) if response.get("Content-Type", "").startswith("text/html") else ():
            route = resolve(urlsplit(button.address).path).view_name
            if (which := (route, button.data.get("action"))) not in self.tried:
                self.tried.add(which)
                with transaction.atomic():
                    self.send_twice(button, route, client)
                    transaction.set_rollback(True)

    def send_twice(self, button, route, client):
        response, first, written = send(button, route, client.cookies)
        if first[1] is None:
            assert not written, f"{route}: “{button.label}” changed something, so it must redirect"
            # Such as a preview, with the button that saves it.
            self.forms_of(client, response)
            return
        self.went_through.add(route)
        mailed = len(self.outbox)
        assert send(button, route, client.cookies)[1:] == (first, set()), f"{route}: “{button.label}”"
        assert len(self.outbox) == mailed, f"{route} mailed twice"
        if route == "projects:adopt":
            # It now offers to undo that.
            self.page(client, first[1])


def test_every_form_is_safe_to_send_twice(engineer, rf, mailoutbox, monkeypatch):
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_pdf", lambda *_: Pdf(b"%PDF", 1))
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_docx", lambda *_: b"Word")
    walk = Walk(mailoutbox)
    walk.page(Client(), setup_path())

    administrator = User.objects.create_superuser("administrator@example.com", PASSWORD)
    invited = User.objects.create_user("invited@example.com")
    link = create_project(answers_from({"workloads": [{"model": "llama-3.1-8b"}], "deployment": "cluster"}))
    save(link.project.scenario, {"site.rack_kw": 30}, base=1)
    # Or the first form that staff send would record that they have touched it.
    keep(link.project)
    copy_scenario(link.project.scenario, "Side", engineer)
    known = routes(link.project, invited, edit_part("hgx-h200", None, price="1000"))
    upload = Upload.objects.create(author=administrator, name="prices.csv", content=PRICES)

    staff, visitor = client_of(administrator), Client()
    walk.page(Client(), password_link(rf.get("/"), invited))
    walk.page(staff, reverse("catalog:preview", args=[upload.pk]))
    for name, route in known.items():
        if route.method == "GET" and route.who and not name.endswith(("file", "export")):
            address = reverse(name, args=[link.token if arg is TOKEN else arg for arg in route.args])
            walk.page(
                staff if route.who >= ADMINISTRATOR and "visitor" not in route.who else visitor, address
            )

    proposal = issue(link.project.scenario, engineer).proposal
    sent = {"buyer@example.com": "sign"}
    send_proposal(proposal, sent, "Here it is.", engineer, "http://testserver")
    Email.objects.update(status=STATUS.requeued, message="Words", scheduled_time=now() + timedelta(days=1))
    walk.page(staff, reverse("accounts:mail"))
    walk.page(staff, reverse("projects:staff_proposal", args=[link.project.pk, 1]))
    for name in "question", "decline", "accept":
        walk.page(visitor, reverse(f"projects:{name}", args=[link.token, 1]))

    only_posted = {name for name, route in known.items() if route.method == "POST"}
    assert walk.went_through == ({route for route, _ in walk.tried} | only_posted) - CALCULATORS
