"""What the manual promises of several instances behind its nginx configuration.

The site has a PostgreSQL of its own, whatever DATABASE_URL says, so these tests need to run only once.
"""

import re
import sys
from http.client import HTTPConnection
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.deployment.site import API_LIMIT, running_site
from tests.deployment.visitor import Visitor
from tests.mailbox import link_in

OWNER = {"name": "Owner", "email": "owner@example.com", "password": "a long enough password"}
SIGN_IN = "/accounts/login/"


@pytest.fixture(scope="module")
def site(tmp_path_factory, certificate):
    with running_site(tmp_path_factory.mktemp("site"), *certificate) as running:
        yield running


@pytest.fixture
def one(site):
    return site.instances[0]


@pytest.fixture
def other(site):
    return site.instances[1]


@pytest.fixture(scope="module")
def first_run(site):
    """Opens each instance's link on the other instance, and then uses the first one's."""
    one, other = site.instances
    owner, links = Visitor(site), [one.last_printed_link(), other.last_printed_link()]
    opened = [owner.get(links[0], on=other).status, owner.get(links[1], on=one).status]
    used = owner.post(links[0], OWNER, on=other).status
    return SimpleNamespace(owner=owner, links=links, statuses=[*opened, used])


@pytest.fixture
def owner(first_run):
    return first_run.owner


@pytest.fixture
def visitor(site):
    return Visitor(site)


def mailed_reset(site, visitor, headers=None, *, on):
    before = len(site.mailbox.mails)
    visitor.post("/accounts/password/reset/", {"email": OWNER["email"]}, headers, on=on)
    return link_in(site.mailbox.wait_for(before + 1)[-1].get_content())


def hidden(page, name):
    return re.search(rf'name="{name}" value="([^"]*)"', page.text)[1]


def new_project(visitor, on=None):
    link = visitor.post("/start/?build=team-assistant", {"action": "design"}, on=on).location
    assert link.startswith("/p/")
    return link


def test_one_instances_link_creates_the_administrator_on_the_other_once(site, first_run, visitor):
    assert first_run.statuses == [200, 200, 302]
    second = {**OWNER, "email": "second@example.com"}
    for instance in site.instances:
        assert [visitor.post(link, second, on=instance).status for link in first_run.links] == [404, 404]
    assert len({(instance.folder / "data/secret-key").read_text() for instance in site.instances}) == 2


@pytest.mark.usefixtures("owner")
def test_signing_in_and_out_holds_on_both(visitor, one, other):
    token = hidden(visitor.get(SIGN_IN, on=one), "csrfmiddlewaretoken")
    form = {"login": OWNER["email"], "password": OWNER["password"], "csrfmiddlewaretoken": token}
    signed_in = visitor.post(SIGN_IN, form, on=other)
    assert signed_in.location == "/staff/projects/"
    assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]
    assert visitor.cookies["sessionid"]["secure"]
    assert [visitor.get("/staff/people/", on=each).status for each in (one, other)] == [200, 200]

    session = {"Cookie": f"sessionid={visitor.cookies['sessionid'].value}"}
    visitor.post("/accounts/logout/", {}, on=one)
    assert visitor.get("/staff/people/", headers=session, on=other).location.startswith(SIGN_IN)


def test_both_refuse_a_form_from_elsewhere(site, owner):
    path = "/staff/projects/new/"
    for instance in site.instances:
        assert owner.post(path, {"csrfmiddlewaretoken": "a" * 32}, on=instance).status == 403
        assert owner.post(path, {}, {"Origin": "https://example.org"}, on=instance).status == 403
        assert owner.post(path, {}, on=instance).status == 302


def test_a_wizard_save_on_one_is_seen_on_the_other(visitor, one, other):
    step = visitor.post("/start/", {"action": "add:llama-3.1-8b"}, on=one).location.partition("#")[0]
    page = visitor.get(step, on=other)
    assert re.findall(r'Remove<span class="visually-hidden"> ([^<]+)', page.text) == ["Llama 3.1 8B Instruct"]
    form = {name: hidden(page, name) for name in ("version", "tab", "told")}
    assert visitor.post(step, {**form, "action": "add:qwen3-32b"}, on=other).status == 302
    assert visitor.get(step, on=one).text.count('value="remove:') == 2


def test_a_catalog_file_of_nearly_10_mb_changes_the_price_on_both(owner, visitor, one, other):
    assert "345678.00" not in visitor.get("/catalog.json", on=other).text
    # The change comes last, so that it is found only if the whole file arrived.
    content = b"sku,price\n" + (b"," + b" " * 998 + b"\n") * 10_480 + b"hgx-b300,345678\n"
    file = SimpleUploadedFile("prices.csv", content)
    preview = owner.post("/staff/catalog/import/", {"file": file}, on=one).location
    plan = hidden(owner.get(preview, on=other), "plan")
    assert owner.post(preview, {"plan": plan}, on=one).location == "/staff/catalog/"
    assert "345678.00" in visitor.get("/catalog.json", on=other).text


def test_the_logo_is_served_by_the_other(owner, visitor, one, other):
    assert visitor.get("/logo.png", on=other).status == 404
    picture = BytesIO()
    Image.new("RGB", (60, 20), "red").save(picture, "PNG")
    logo = SimpleUploadedFile("logo.png", picture.getvalue())
    form = {"name": "Example Racks", "region": "Canada", "validity_days": 14, "new_logo": logo}
    assert owner.post("/staff/company/", form, on=one).status == 302
    served = Image.open(BytesIO(visitor.get("/logo.png", on=other).content))
    assert served.convert("RGB").getcolors() == [(60 * 20, (255, 0, 0))]


def test_an_issued_pdf_is_the_same_file_on_the_other(owner, one, other):
    editor = owner.post("/staff/projects/new/", {}, on=one).location
    scenario = re.match(r"/staff/scenarios/\d+/", editor)[0]
    owner.post(f"{scenario}design/live/", {"gpus": 8, "base": 1, "seen": 1, "tab": "a"}, on=other)
    shown = {"shown": hidden(owner.get(f"{scenario}proposal/", on=other), "shown"), "revision": 1}
    proposal = owner.post(f"{scenario}proposal/issue/", shown, on=one).location
    pdf = owner.get(f"{proposal}proposal.pdf", on=other).content
    assert pdf.startswith(b"%PDF")
    assert pdf == owner.get(f"{proposal}proposal.pdf", on=one).content


@pytest.mark.usefixtures("owner")
@pytest.mark.parametrize("host", [None, "localhost"])
def test_a_mailed_link_has_the_public_address_and_works_on_the_other(site, visitor, one, other, host):
    link = mailed_reset(site, visitor, host and {"Host": host}, on=one)
    assert link.startswith(f"{site.url}/accounts/password/reset/key/")
    assert 'name="password1"' in visitor.get(visitor.get(link, on=other).location, on=one).text


def test_both_instances_send_mail_and_none_goes_twice(site, owner):
    """The server is slow, so that both instances find mail waiting while one is sending."""
    people, before = [f"person{number}@example.com" for number in range(8)], len(site.mailbox.mails)
    site.mailbox.fault = "is slow"
    for number, email in enumerate(people):
        form = {"name": "New", "email": email, "role": "engineer"}
        assert owner.post("/staff/people/", form, on=site.instances[number % 2]).status == 302
    site.mailbox.wait_for(before + len(people))
    site.mailbox.fault = None
    mailed_reset(site, Visitor(site), on=site.instances[0])
    assert site.mailbox.recipients[before:] == [[email] for email in (*people, OWNER["email"])]


def test_a_limit_is_shared_and_a_forged_address_does_not_dodge_it(site, visitor):
    def ask(client, number):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        return client.request("POST", "/api/v1/size", '{"gpus": 8}', forged, on=site.instances[number % 2])

    answers = [ask(visitor, number) for number in range(API_LIMIT + 2)]
    assert [answer.status for answer in answers] == [200] * API_LIMIT + [429, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 3600
    # Only Linux has a second loopback address without being asked.
    if sys.platform == "linux":
        assert ask(Visitor(site, "127.0.0.2"), 0).status == 200


def test_wrong_passwords_are_counted_together_whatever_the_client_claims(site, visitor):
    def guess(number, host):
        form = {"login": "guessed@example.com", "password": "wrong"}
        forged = {"X-Forwarded-For": f"192.0.2.{number}", "Host": host}
        return visitor.post(SIGN_IN, form, forged, on=site.instances[number % 2]).status

    hosts = ["quotes.example.com", "localhost", "127.0.0.1"] * 2
    assert [guess(number, host) for number, host in enumerate(hosts)] == [200] * 5 + [429]


def test_the_site_answers_while_one_is_stopped_and_no_log_holds_a_link(site, first_run, visitor, one, other):
    owner, project = first_run.owner, new_project(visitor, on=one)
    reset = mailed_reset(site, visitor, on=other)
    links = [project, reset, *first_run.links]
    for link in links:
        visitor.get(link)
        visitor.get(f"{SIGN_IN}?next={link}", headers={"Referer": link})

    # nginx refuses these two by itself, and the second before it has chosen a location.
    assert visitor.request("POST", project, headers={"Content-Length": str(102 * 2**20)}).status == 413
    unencrypted = HTTPConnection("127.0.0.1", site.nginx.port)
    unencrypted.request("GET", project)
    assert unencrypted.getresponse().status == 400
    unencrypted.close()

    with site.without(one):
        contact = {"contact_name": "Buyer", "contact_email": "buyer@example.com"}
        saves = [visitor.post(f"{project}quote/", contact) for _ in site.instances]
        assert [save.location for save in saves] == [project, project]
        assert [one.address, other.address] in [save.tried for save in saves]
        assert [visitor.get(project).status for _ in range(3)] == [200] * 3
        assert owner.get("/staff/people/").status == 200
    assert "A quote was requested" in visitor.get(project, on=one).text
    assert owner.get("/staff/people/", on=one).status == 200

    logs = site.nginx.logs() + one.log.read_text() + other.log.read_text()
    assert "GET /p/[private]/ 200" in logs
    assert f"{one.address}, {other.address}" in logs, "nginx's log should still show the failure"
    secrets = [link.split("/")[-2] for link in links]
    assert [line for line in logs.splitlines() if any(secret in line for secret in secrets)] == []
    assert "Traceback" not in logs
