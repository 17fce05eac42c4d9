"""A whole sale in Chromium, against `upstation serve` and a real SMTP server."""

import hashlib
import re

from playwright.sync_api import expect

from tests.conftest import PASSWORD
from tests.mailbox import UNKNOWN, link_in, smtp_server
from tests.projects.wizard.test_in_a_browser import press, serve_chat

PATIENCE_MS = 120_000


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def mailed(mailbox, count):
    """The text of the last of them that went to each address."""
    return {mail["To"]: mail.get_content() for mail in mailbox.wait_for(count)}


def test_from_four_questions_to_an_accepted_proposal(browser, serving, axe):
    with smtp_server() as mailbox, serving(UPSTATION_EMAIL_URL=mailbox.url, UPSTATION_WORKERS="2") as site:
        customer, engineer, signer = (
            browser.new_page(base_url=site.url, viewport={"width": width, "height": 900})
            for width in (1280, 1280, 375)
        )
        for page in customer, engineer, signer:
            page.set_default_timeout(PATIENCE_MS)
        site.output.readline()
        engineer.goto(link_in(site.output.readline()))
        for name, text in {
            "name": "Sales Engineer",
            "email": "sales@example.com",
            "password": PASSWORD,
        }.items():
            engineer.locator(f"[name={name}]").fill(text)
        engineer.locator("[name=password]").press("Enter")
        engineer.wait_for_url("**/staff/company/")

        serve_chat(customer, "Llama 3.1 8B", "FP8", "50")
        follow(customer, "See the design")
        follow(customer, "Ask for a quote")
        fill(customer, {"Your name": "Head of IT", "Your e-mail address": "it@example.com"})
        press(customer, "Send the request")

        engineer.goto(link_in(mailed(mailbox, 2)["sales@example.com"]))
        engineer.get_by_role("link", name="Proposal", exact=True).click()
        press(engineer, "Issue the proposal")
        fill(engineer, {"To": f"cfo@example.com, {UNKNOWN}", "Copy to (optional)": "it@example.com"})
        # The page comes back while the mail server hangs, and then follows each mail by itself.
        mailbox.fault = "hangs"
        press(engineer, "Send the proposal")
        states = engineer.locator("#readers .badge")
        expect(states).to_have_text(["Waiting"] * 3, timeout=PATIENCE_MS)
        mailbox.fault = None
        expect(states).to_have_text(["Sent", "Sent", "Not sent"], timeout=PATIENCE_MS)
        expect(engineer.locator("#readers")).to_contain_text("550 No such mailbox")
        axe(engineer)
        expect(customer.locator("#offer")).to_contain_text("Your proposal is ready", timeout=PATIENCE_MS)

        signer.goto(link_in(mailed(mailbox, 4)["cfo@example.com"]))
        price = signer.locator(".offer-prices dd").inner_text()
        with signer.expect_download() as download:
            follow(signer, "Download the PDF")
        pdf_sha256 = hashlib.sha256(download.value.path().read_bytes()).hexdigest()
        follow(signer, "Ask a question")
        fill(signer, {"Your question": "Can it come in March?", "Your name": "Chief Financial Officer"})
        press(signer, "Send the question")
        assert "Can it come in March?" in mailed(mailbox, 5)["sales@example.com"]
        follow(signer, "Accept")
        fill(signer, {"Your name": "Zelda Buyer", "Your job title": "CFO", "Order number": "PO-4711"})
        signer.get_by_label("I may place this order").check()
        axe(signer)
        press(signer, "Accept the proposal")
        expect(signer.locator("#offer")).to_contain_text("Accepted on", timeout=PATIENCE_MS)
        axe(signer)

        records = mailed(mailbox, 8)
        for address in "sales@example.com", "cfo@example.com", "it@example.com":
            assert all(fact in records[address] for fact in (pdf_sha256, price, "Zelda Buyer", "PO-4711"))
        expect(customer.locator("#offer")).to_contain_text("Accepted on", timeout=PATIENCE_MS)
        engineer.reload()
        expect(engineer.locator("#readers li", has_text="cfo@")).to_contain_text("Opened")
        follow(engineer, "Projects")
        expect(engineer.locator(".pipeline .stat", has_text="Won")).to_contain_text(
            re.compile(r"\$[1-9].*1 project")
        )
        axe(engineer)
        assert len(mailbox.mails) == 8
        assert "example.com" not in site.log.read_text()
