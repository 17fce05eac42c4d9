"""Mail goes through a real SMTP server, with the settings that UPSTATION_EMAIL_URL gives."""

import runpy
import socket
import ssl
from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from django.test import Client
from django.utils import timezone

from tests.deployment.programs import ROOT, free_ports
from tests.forms import button
from tests.mailbox import PASSWORD, USER, Mailbox, link_in
from upstation.core.mail import courier
from upstation.environment import BadSettingError
from upstation.projects.services.creating import create_project

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")

SENDER = "Café Racks <quotes@example.com>"
NEWCOMER = {"name": "New Engineer", "email": "new@example.com", "role": "engineer"}
CONTACT = {"contact_name": "Head of IT", "contact_email": "buyer@example.com", "customer": "Example Labs"}
HEADERS = {"Content-Type", "MIME-Version", "Content-Transfer-Encoding", "Date", "Message-ID"}
RESET = "/accounts/password/reset/"
UNUSABLE = ["down", "wrong password", "unknown certificate", "no STARTTLS"]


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
    assert "is on its way" in administrator_client.post("/staff/people/", NEWCOMER, follow=True).text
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
        ["administrator@example.com"],
        newcomer,
        [CONTACT["contact_email"]],
    ]
    assert mailbox.sessions == {(False, False) if scheme == "smtp" else (True, True)}
    for mail in mailbox.mails:
        assert set(mail.keys()) - {"Reply-To"} == {*HEADERS, "From", "To", "Subject"}
        assert (mail["From"], mail.get_content_type()) == (SENDER, "text/plain")


@pytest.mark.parametrize("line_break", ["\r\n", "\n", "\x85", "\u2028", "=?utf-8?q?=0D=0A?="])
@pytest.mark.parametrize("name", ["Labs", "Müller 研究所"])
def test_a_customers_words_add_no_header_or_recipient(mail_server, engineer, client, name, line_break):
    mailbox = mail_server("smtp")
    message = "First\r\n.\r\nRCPT TO:<other@example.com>\r\n" + "é" * 1000
    ask_for_quote(client, customer=f"{name}{line_break}Bcc: other@example.com", message=message)
    mail, _ = mailbox.mails
    assert mailbox.recipients == [[engineer.email], [CONTACT["contact_email"]]]
    assert sorted(mail.keys()) == sorted({*HEADERS, "From", "To", "Reply-To", "Subject"})
    assert f"from {name}" in mail["Subject"]
    assert message.split() == mail.get_content().partition("Their message:")[2].split()


@pytest.mark.parametrize("fault", [*UNUSABLE, "is busy", "greylists"])
def test_mail_outlives_a_failure_and_goes_once_the_server_is_back(
    mail_server, administrator_client, client, caplog, monkeypatch, fault
):
    mail_server(fault=fault)
    assert "A quote was requested" in ask_for_quote(client).text
    assert "2 mails are not getting through" in administrator_client.get("/staff/projects/").text
    assert administrator_client.get("/staff/mail/").text.count(">Delayed<") == 2
    assert "Check UPSTATION_EMAIL_URL" in caplog.text
    assert PASSWORD not in caplog.text
    # pytest also hears django-post-office's logger, which the site silences.
    ours = [record.getMessage() for record in caplog.records if record.name != "post_office"]
    assert CONTACT["contact_email"] not in str(ours)

    mailbox, later = mail_server(), timezone.now() + timedelta(minutes=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    for _ in range(2):
        courier.send_waiting()
    assert mailbox.recipients == [["administrator@example.com"], [CONTACT["contact_email"]]]
    assert "No mail is waiting" in administrator_client.get("/staff/mail/").text


@pytest.mark.parametrize(
    ("fault", "words"),
    [("refuses the recipient", "550 No such mailbox"), ("refuses the message", "554 Spam")],
)
def test_a_refusal_for_good_is_shown_at_once_and_can_be_tried_again(
    mail_server, administrator_client, fault, words
):
    mailbox = mail_server(fault=fault)
    administrator_client.post("/staff/people/", NEWCOMER)
    page = administrator_client.get("/staff/mail/")
    assert ">Not sent<" in page.text
    assert f"The mail server answered: {words}<" in page.text
    assert "/key/" not in page.text
    mailbox.fault = None
    button(page, "Try new@example.com again").press(administrator_client)
    assert mailbox.recipients == [[NEWCOMER["email"]]]


@pytest.mark.parametrize("fault", ["down", "refuses the recipient"])
def test_a_failed_reset_does_not_give_the_account_away(mail_server, engineer, client, fault):
    mail_server(fault=fault)
    known, unknown = (client.post(RESET, {"email": email}) for email in (engineer.email, "no@example.com"))
    assert known.url == unknown.url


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
