"""A real SMTP server on loopback, and what it was given."""

import asyncio
import re
import time
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.deployment.programs import PATIENCE_S, free_ports

USER, PASSWORD = "mailer@example.com", "p@ss:w/rd #?%41+&"
UNKNOWN = "nobody@example.com"


class Mailbox:
    def __init__(self, fault=None):
        self.fault, self.mails, self.recipients, self.sessions = fault, [], [], set()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.fault == "refuses the recipient" or address == UNKNOWN:
            return "550 No such mailbox"
        if self.fault == "greylists":
            return f"450 <{address}> is greylisted"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.fault == "is slow":
            await asyncio.sleep(0.5)
        while self.fault == "hangs":
            await asyncio.sleep(0.05)
        if refusal := {"is busy": "451 Try again later", "refuses the message": "554 Spam"}.get(self.fault):
            return refusal
        self.recipients.append(envelope.rcpt_tos)
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.sessions.add((encrypted, bool(session.authenticated)))
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, given):
        known = (given.login.decode(), given.password.decode()) == (USER, PASSWORD)
        return AuthResult(success=known and self.fault != "wrong password", handled=False)

    def wait_for(self, count):
        deadline = time.monotonic() + PATIENCE_S
        while len(self.mails) < count:
            assert time.monotonic() < deadline, f"Only these came: {self.recipients}"
            time.sleep(0.05)
        return self.mails


@contextmanager
def smtp_server():
    mailbox, (port,) = Mailbox(), free_ports(1)
    mailbox.url = f"smtp://127.0.0.1:{port}"
    server = Controller(mailbox, "127.0.0.1", port, ready_timeout=60)
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()


def link_in(text):
    return re.search(r"https?://[^\s<]+", text)[0]
