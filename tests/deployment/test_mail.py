"""Mail goes through a real SMTP server, with the settings that UPSTATION_EMAIL_URL gives."""

import re
import runpy
import socket
import ssl
from contextlib import ExitStack
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client

from tests.deployment.programs import ROOT, free_ports
from upstation.environment import BadSettingError
from upstation.projects.services.creating import create_project

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")

USER, PASSWORD = "mailer@example.com", "p@ss:w/rd #?%41+&"
SENDER = "Café Racks <quotes@example.com>"
NEWCOMER = {"name": "New Engineer", "email": "new@example.com", "role": "engineer"}
CONTACT = {"contact_name": "Head of IT", "contact_email": "buyer@example.com", "customer": "Example Labs"}
HEADERS = {"Content-Type", "MIME-Version", "Content-Transfer-Encoding", "Date", "Message-ID"}
RESET = "/accounts/password/reset/"
UNUSABLE = ["down", "wrong password", "unknown certificate", "no STARTTLS"]
REFUSING = ["refuses the recipient", "refuses the message"]


class Mailbox:
    def __init__(self, fault):
        self.fault, self.mails, self.recipients, self.sessions = fault, [], [], set()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.fault == "refuses the recipient":
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.fault == "refuses the message":
            return "451 Try again later"
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.sessions.add((encrypted, bool(session.authenticated)))
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, given):
        known = (given.login.decode(), given.password.decode()) == (USER, PASSWORD)
        return AuthResult(success=known and self.fault != "wrong password", handled=False)


@pytest.fixture
def read_settings(monkeypatch):
    def read(url, sender=SENDER):
        monkeypatch.setenv("UPSTATION_EMAIL_URL", url)
        monkeypatch.setenv("UPSTATION_EMAIL_FROM", sender)
        found = runpy.run_path(str(ROOT / "upstation/settings.py"))
        return {name: value for name, value in found.items() if "EMAIL" in name}

    return read


@pytest.fixture
def mail_server(certificate, monkeypatch, read_settings, settings):
    """Starts a server, and points the site at it."""

    def start(scheme="smtp+tls", fault=None):
        mailbox, (port,) = Mailbox(fault), free_ports(1)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(*certificate)
        if fault != "unknown certificate":
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
        options = {
            "smtp": {},
            "smtp+tls": {} if fault == "no STARTTLS" else {"tls_context": tls},
            # aiosmtpd counts only STARTTLS as encryption.
            "smtp+ssl": {"ssl_context": tls, "auth_require_tls": False},
        }[scheme]
        if fault == "down":
            # Bound but not listening, so that the port refuses and can't be anyone else's.
            running.enter_context(socket.socket()).bind(("127.0.0.1", port))
        else:
            server = Controller(
                mailbox, "127.0.0.1", port, ready_timeout=60, authenticator=mailbox.authenticate, **options
            )
            server.start()
            running.callback(server.stop)
        login = "" if scheme == "smtp" else f"{quote(USER, safe='')}:{quote(PASSWORD, safe='')}@"
        for name, value in read_settings(f"{scheme}://{login}127.0.0.1:{port}").items():
            setattr(settings, name, value)
        return mailbox

    with ExitStack() as running:
        yield start


def link_in(text):
    return re.search(r"http://[^\s<]+", text)[0]


def choose_password(link, password):
    """Gives the address of the person whom the link signs in."""
    client = Client()
    page = client.post(client.get(link).url, {"password1": password, "password2": password}, follow=True)
    return page.context["user"].email


def ask_for_quote(client, **contact):
    return client.post(f"/p/{create_project({'gpus': 8}).token}/quote/", CONTACT | contact, follow=True)


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtp+ssl"])
def test_every_mail_arrives_with_a_link_that_works(
    mail_server, administrator_client, client, password, scheme
):
    mailbox = mail_server(scheme)
    assert "has been sent a link" in administrator_client.post("/staff/people/", NEWCOMER, follow=True).text
    assert choose_password(link_in(mailbox.mails[0].get_content()), password) == NEWCOMER["email"]

    assert "Check your mail" in client.post(RESET, {"email": NEWCOMER["email"]}, follow=True).text
    assert choose_password(link_in(mailbox.mails[1].get_content()), f"{password}!") == NEWCOMER["email"]

    ask_for_quote(client)
    project = administrator_client.get(link_in(mailbox.mails[2].get_content()), follow=True)
    assert "Head of IT asked for a quote" in project.text

    newcomer = [NEWCOMER["email"]]
    assert mailbox.recipients == [
        newcomer,
        newcomer,
        ["administrator@example.com", *newcomer],
        [CONTACT["contact_email"]],
    ]
    assert mailbox.sessions == {(False, False) if scheme == "smtp" else (True, True)}
    for mail in mailbox.mails:
        assert sorted(mail.keys()) == sorted({*HEADERS, "From", "To", "Subject"})
        assert (mail["From"], mail.get_content_type()) == (SENDER, "text/plain")


@pytest.mark.parametrize("line_break", ["\r\n", "\n", "\x85", "\u2028", "=?utf-8?q?=0D=0A?="])
@pytest.mark.parametrize("name", ["Labs", "Müller 研究所"])
def test_a_customers_words_add_no_header_or_recipient(mail_server, engineer, client, name, line_break):
    mailbox = mail_server("smtp")
    message = "First\r\n.\r\nRCPT TO:<other@example.com>\r\n" + "é" * 1000
    ask_for_quote(client, customer=f"{name}{line_break}Bcc: other@example.com", message=message)
    mail, _ = mailbox.mails
    assert mailbox.recipients == [[engineer.email], [CONTACT["contact_email"]]]
    assert sorted(mail.keys()) == sorted({*HEADERS, "From", "To", "Subject"})
    assert f"from {name}" in mail["Subject"]
    assert message.split() == mail.get_content().partition("Their message:")[2].split()


@pytest.mark.parametrize("fault", UNUSABLE + REFUSING)
def test_an_invitation_or_a_quote_request_outlives_a_failure(
    mail_server, administrator_client, client, password, caplog, fault
):
    mailbox = mail_server(fault=fault)
    page = administrator_client.post("/staff/people/", NEWCOMER, follow=True).text
    assert choose_password(link_in(page.partition("No mail went out")[2]), password) == NEWCOMER["email"]

    assert "A quote was requested" in ask_for_quote(client).text
    assert "Example Labs" in administrator_client.get("/staff/projects/", {"show": "inbox"}).text
    assert mailbox.mails == []
    assert "Check UPSTATION_EMAIL_URL" in caplog.text
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("fault", UNUSABLE)
@pytest.mark.parametrize("email", ["engineer@example.com", "nobody@example.com"])
def test_a_reset_tells_everyone_alike_that_mail_is_down(mail_server, engineer, client, email, fault):
    mail_server(fault=fault)
    response = client.post(RESET, {"email": email})
    assert response.status_code == 503
    assert "No link was sent" in response.text


@pytest.mark.parametrize("fault", REFUSING)
def test_a_refused_reset_is_logged_and_does_not_give_the_account_away(
    mail_server, engineer, client, caplog, fault
):
    mail_server(fault=fault)
    known, unknown = (client.post(RESET, {"email": email}) for email in (engineer.email, "no@example.com"))
    assert known.url == unknown.url
    assert "Mail could not be sent" in caplog.text


@pytest.mark.parametrize(
    ("url", "port"),
    [
        ("smtp://mail.example.com", 25),
        ("smtp+tls://user:password@mail.example.com", 25),
        ("smtp+ssl://user:password@mail.example.com", 465),
        ("smtp+tls://mail.example.com:25/", 25),
    ],
)
def test_each_scheme_has_its_usual_port(read_settings, url, port):
    assert read_settings(url)["EMAIL_PORT"] == port


@pytest.mark.parametrize(
    "url",
    [
        "smtp://",
        "smtp+tls://user:hunter2/x@mail.example.com",
        "smtp+tls://user:2525#hunter2@mail.example.com",
        "smtp+tls://user:2525?hunter2@mail.example.com",
        "smtp+tls://user:hunter2%C3%A9@mail.example.com",
        "smtp://mail..example.com",
    ],
)
def test_a_url_that_could_never_send_is_refused_without_its_password(read_settings, url):
    with pytest.raises(BadSettingError, match="UPSTATION_EMAIL_URL") as refusal:
        read_settings(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("sender", ["Racks, Inc. <quotes@example.com>", "quotes@", "a@example.com\nBcc: b"])
def test_a_sender_that_could_never_send_is_refused(read_settings, sender):
    with pytest.raises(BadSettingError, match="UPSTATION_EMAIL_FROM"):
        read_settings("smtp://mail.example.com", sender)
